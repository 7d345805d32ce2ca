package restaurant

import (
	"slices"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/rules"
)

const maxFeePerGuest = 100_000_000

func parseCardRule(c *rules.Check, field string, given *wire.CardRule) *venue.CardRule {
	if given == nil {
		return nil
	}
	rule := &venue.CardRule{
		FeePerGuest: c.Amount(field+".fee_per_guest", given.FeePerGuest, 1, maxFeePerGuest, given.Currency),
		Currency:    given.Currency,
		FromParty:   c.Number(field+".from_party", given.FromParty, 0, MaxParty),
		Weekdays:    c.Weekdays(field+".weekdays", given.Weekdays),
		HoldSeconds: c.OptionalDuration(field+".hold_seconds", given.HoldSeconds, 600, 1, 30*60, refusal.Seconds),
		GraceSeconds: c.OptionalDuration(field+".grace_seconds", given.GraceSeconds, 2*60*60, 1, 7*rules.DaySeconds,
			refusal.Seconds),
	}
	c.CurrencyIn(field+".currency", rule.Currency)
	rule.Dates = parseDates(c, field+".dates", given.Dates)
	if rule.FromParty == 0 && len(rule.Weekdays) == 0 && len(rule.Dates) == 0 {
		c.Note(reason.CardAsksNobody())
	}
	return rule
}

func cardRuleDocument(rule *venue.CardRule) *wire.CardRule {
	if rule == nil {
		return nil
	}
	return &wire.CardRule{
		FeePerGuest: rule.FeePerGuest, Currency: rule.Currency, FromParty: rule.FromParty,
		Weekdays: formatWeekdays(rule.Weekdays), Dates: formatDates(rule.Dates),
		HoldSeconds: new(rule.HoldSeconds), GraceSeconds: new(rule.GraceSeconds),
	}
}

func parseDates(c *rules.Check, field string, dates []string) (days []venue.Day) {
	c.Count(field, len(dates), maxDatedRules)
	for _, date := range dates {
		days = append(days, c.Day(field, date))
	}
	return days
}

func formatDates(days []venue.Day) (dates []string) {
	for _, day := range days {
		dates = append(dates, rules.FormatDay(day))
	}
	return dates
}

func formatWeekdays(weekdays []int) (names []string) {
	for _, weekday := range weekdays {
		names = append(names, rules.FormatWeekday(weekday))
	}
	return names
}

// applies reports whether a table meets any of a rule's three conditions.
func applies(terms *booking.Terms, fromParty int, weekdays []int, dates []venue.Day) bool {
	large := fromParty > 0 && terms.Party >= fromParty
	return large || slices.Contains(weekdays, int(terms.Day%7)) || slices.Contains(dates, terms.Day)
}

// Card returns what a diner must agree to for a table, or nil if it needs no card. Staff's bookings never do.
func (r *Rules) Card(terms *booking.Terms, source booking.Source) *booking.Card {
	rule := r.charges.Card
	if s := r.shiftAt(terms.Start); s != nil && s.Card != nil {
		rule = s.Card
	}
	if rule == nil || source != booking.Online || !applies(terms, rule.FromParty, rule.Weekdays, rule.Dates) {
		return nil
	}
	return &booking.Card{
		FeePerGuest: rule.FeePerGuest, Currency: rule.Currency, Party: terms.Party,
		HoldSeconds: int64(rule.HoldSeconds), GraceSeconds: int64(rule.GraceSeconds),
	}
}
