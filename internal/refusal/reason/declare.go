// Package reason declares every reason to refuse a request, in one file for each topic.
//
// A declaration gives the reason's name, its code and its parameters, and yields the function that
// makes the refusal. The words are under the same name in internal/words/en, where a parameter Most
// is written {{.Most}}. A new topic is a new file in each of the two folders.
//
// Receipts store the names of a reason and of its parameters, and replicas must store the same. So
// once a reason that package fsm gives is released, change it only behind a new cluster version.
// Its words can change at any time.
package reason

import (
	"slices"
	"strings"

	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
)

// examples has one refusal for each reason. It is complete once the package is initialised.
var examples []*refusal.Refusal

// Examples returns one refusal for each reason, with made-up arguments, so that tests can check all the words.
func Examples() []*refusal.Refusal { return slices.Clone(examples) }

func build(name string, code refusal.Code, args ...refusal.Arg) *refusal.Refusal {
	return &refusal.Refusal{Code: code, Reason: name, Args: args}
}

func declare(name string, code refusal.Code) func() *refusal.Refusal {
	examples = append(examples, build(name, code))
	return func() *refusal.Refusal { return build(name, code) }
}

func declare1[A any](name string, code refusal.Code, a param[A]) func(A) *refusal.Refusal {
	refuse := func(first A) *refusal.Refusal { return build(name, code, a.arg(first)) }
	examples = append(examples, refuse(a.example))
	return refuse
}

func declare2[A, B any](name string, code refusal.Code, a param[A], b param[B]) func(A, B) *refusal.Refusal {
	refuse := func(first A, second B) *refusal.Refusal { return build(name, code, a.arg(first), b.arg(second)) }
	examples = append(examples, refuse(a.example, b.example))
	return refuse
}

func declare3[A, B, C any](
	name string, code refusal.Code, a param[A], b param[B], c param[C],
) func(A, B, C) *refusal.Refusal {
	refuse := func(first A, second B, third C) *refusal.Refusal {
		return build(name, code, a.arg(first), b.arg(second), c.arg(third))
	}
	examples = append(examples, refuse(a.example, b.example, c.example))
	return refuse
}

func declare4[A, B, C, D any](
	name string, code refusal.Code, a param[A], b param[B], c param[C], d param[D],
) func(A, B, C, D) *refusal.Refusal {
	refuse := func(first A, second B, third C, fourth D) *refusal.Refusal {
		return build(name, code, a.arg(first), b.arg(second), c.arg(third), d.arg(fourth))
	}
	examples = append(examples, refuse(a.example, b.example, c.example, d.example))
	return refuse
}

// param is a reason's parameter, which takes a T.
type param[T any] struct {
	arg     func(T) refusal.Arg
	example T
}

func number(name string) param[int] {
	return param[int]{example: 7, arg: func(n int) refusal.Arg {
		return refusal.Arg{Name: name, Kind: refusal.KindNumber, Number: int64(n)}
	}}
}

func textual(name string, kind refusal.Kind, example string) param[string] {
	return param[string]{example: example, arg: func(s string) refusal.Arg {
		return refusal.Arg{Name: name, Kind: kind, Text: s}
	}}
}

// text is shown as it is, such as an ID. It is never a guest's detail, and never a phrase.
func text(name string) param[string] { return textual(name, refusal.KindText, "K7Q2") }

// field is the API's name for a field. People read its label.
func field(name string) param[string] { return textual(name, refusal.KindField, "start_date") }

// term is one of the API's values, such as a status. People read the catalogue's word for it.
func term(name string) param[string] { return textual(name, refusal.KindTerm, "no_show") }

// phrase is a term that is no value of the API, so that programs too read the catalogue's words for it.
func phrase(name string) param[string] { return textual(name, refusal.KindPhrase, "hours_month") }

// quoted is text that the caller sent, cut to a number of characters. It is never a guest's detail.
func quoted(name string, most int) param[string] {
	return param[string]{example: "Patio", arg: func(s string) refusal.Arg {
		characters := 0
		for i := range s {
			if characters == most {
				s = s[:i]
				break
			}
			characters++
		}
		return refusal.Arg{Name: name, Kind: refusal.KindQuoted, Text: s}
	}}
}

// choices are terms, of which one must be chosen.
func choices(name string) param[[]string] {
	return param[[]string]{example: []string{"online", "phone", "walk_in"}, arg: func(terms []string) refusal.Arg {
		return refusal.Arg{Name: name, Kind: refusal.KindChoices, Text: strings.Join(terms, ",")}
	}}
}

func day(name string) param[venue.Day] {
	return param[venue.Day]{example: 20826, arg: func(d venue.Day) refusal.Arg {
		return refusal.Arg{Name: name, Kind: refusal.KindDay, Number: int64(d)}
	}}
}

func instant(name string) param[refusal.Time] {
	example := refusal.Time{Unix: 1799438400, OffsetSeconds: 3600}
	return param[refusal.Time]{example: example, arg: func(t refusal.Time) refusal.Arg {
		return refusal.Arg{Name: name, Kind: refusal.KindTime, Number: t.Unix, Scale: t.OffsetSeconds}
	}}
}

func money(name string) param[refusal.Money] {
	example := refusal.Money{Minor: 12345, Currency: "EUR"}
	return param[refusal.Money]{example: example, arg: func(m refusal.Money) refusal.Arg {
		return refusal.Arg{Name: name, Kind: refusal.KindMoney, Number: m.Minor, Text: m.Currency}
	}}
}

// duration is for a reason whose sites use different units. Programs read the bare count,
// and people a phrase such as "2 hours".
func duration(name string) param[refusal.Duration] {
	example := refusal.Duration{Count: 5400, Unit: refusal.Seconds}
	return param[refusal.Duration]{example: example, arg: func(d refusal.Duration) refusal.Arg {
		return refusal.Arg{Name: name, Kind: refusal.KindDuration, Number: int64(d.Count), Scale: int32(d.Unit)}
	}}
}

// durationIn is a duration whose unit is always the same.
func durationIn(name string, unit refusal.TimeUnit) param[int] {
	anyUnit := duration(name)
	return param[int]{example: 90, arg: func(count int) refusal.Arg {
		return anyUnit.arg(refusal.Duration{Count: count, Unit: unit})
	}}
}
