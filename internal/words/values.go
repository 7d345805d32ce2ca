package words

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/bojanz/currency"

	"github.com/maitred/maitred/internal/refusal"
)

// valueForPrograms writes an argument as the API's documents would have it.
func (c *catalogue) valueForPrograms(arg refusal.Arg) any {
	switch arg.Kind {
	case refusal.KindNumber:
		return arg.Number
	case refusal.KindMoney, refusal.KindDuration:
		return strconv.FormatInt(arg.Number, 10)
	case refusal.KindQuoted:
		return strconv.Quote(arg.Text)
	case refusal.KindPhrase:
		return c.term(arg.Text)
	case refusal.KindChoices:
		return c.either(strings.Split(arg.Text, ","))
	case refusal.KindDay:
		return dateOf(arg).Format(time.DateOnly)
	case refusal.KindTime:
		return timeOf(arg).Format("2006-01-02T15:04:05-07:00")
	}
	return arg.Text
}

// valueForPeople writes an argument as a page would show it. Only a plain number stays a
// number, so that count fails on anything else.
func (c *catalogue) valueForPeople(arg refusal.Arg, formLabel func(field string) string) any {
	switch arg.Kind {
	case refusal.KindNumber:
		return arg.Number
	case refusal.KindQuoted:
		return "“" + arg.Text + "”"
	case refusal.KindField:
		return c.label(arg.Text, formLabel)
	case refusal.KindTerm, refusal.KindPhrase:
		return c.term(arg.Text)
	case refusal.KindChoices:
		terms := strings.Split(arg.Text, ",")
		for i := range terms {
			terms[i] = c.term(terms[i])
		}
		return c.either(terms)
	case refusal.KindDay:
		return dateOf(arg).Format("Mon 2 Jan 2006")
	case refusal.KindTime:
		return timeOf(arg).Format("Mon 2 Jan, 15:04")
	case refusal.KindMoney:
		return amount(arg.Number, arg.Text)
	case refusal.KindDuration:
		return c.duration(arg.Number, refusal.TimeUnit(arg.Scale))
	}
	return arg.Text
}

func dateOf(arg refusal.Arg) time.Time { return time.Unix(arg.Number*int64(refusal.Days), 0).UTC() }

func timeOf(arg refusal.Arg) time.Time {
	return time.Unix(arg.Number, 0).In(time.FixedZone("", int(arg.Scale)))
}

// label prefers the form's label to the catalogue's. A field with neither, such as guest.name, reads "name".
func (c *catalogue) label(field string, formLabel func(field string) string) string {
	if formLabel != nil {
		if label := formLabel(field); label != "" {
			return "“" + label + "”"
		}
	}
	lastPart := field[strings.LastIndexByte(field, '.')+1:]
	return cmp.Or(c.fields[field], spaced(lastPart))
}

func (c *catalogue) term(value string) string { return cmp.Or(c.terms[value], spaced(value)) }

// either lists choices as "a, b or c".
func (c *catalogue) either(choices []string) string {
	last := len(choices) - 1
	if last == 0 {
		return choices[0]
	}
	return strings.Join(choices[:last], ", ") + " " + c.term("or") + " " + choices[last]
}

func amount(minor int64, code string) string {
	money, err := currency.NewAmountFromInt64(minor, code)
	if err != nil { // The request's currency may be at fault too.
		return strings.TrimSpace(code + " " + strconv.FormatInt(minor, 10))
	}
	return currency.NewFormatter(currency.NewLocale("en")).Format(money)
}

var timeUnits = []struct {
	unit      refusal.TimeUnit
	one, many string
}{
	{refusal.Days, "day", "days"},
	{refusal.Hours, "hour", "hours"},
	{refusal.Minutes, "minute", "minutes"},
	{refusal.Seconds, "second", "seconds"},
}

// duration uses the largest unit that gives a whole number: 7200 seconds read "2 hours".
func (c *catalogue) duration(n int64, unit refusal.TimeUnit) string {
	seconds := n * int64(unit)
	for _, larger := range timeUnits {
		if seconds != 0 && seconds%int64(larger.unit) == 0 {
			return count(seconds/int64(larger.unit), c.term(larger.one), c.term(larger.many))
		}
	}
	return "0"
}
