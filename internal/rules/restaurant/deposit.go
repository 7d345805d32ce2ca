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

const (
	maxMenus = 20
	// maxPerGuest is the largest deposit, or price of a menu, in minor units.
	maxPerGuest = 10_000_000_000
)

// parseDeposits checks a restaurant's deposit and its prepaid menus.
func parseDeposits(c *rules.Check, doc *wire.Restaurant) (deposit *venue.DepositRule, menus []venue.DepositRule) {
	deposit = parseDeposit(c, "deposit", doc.Deposit)
	c.Count("prepaid_menus", len(doc.PrepaidMenus), maxMenus)
	for _, given := range doc.PrepaidMenus {
		menu := parseDepositRule(c, "prepaid_menus", &given)
		menu.Name = c.Name("prepaid_menus.name", given.Name, 100)
		menus = append(menus, menu)
	}
	return deposit, menus
}

func parseDeposit(c *rules.Check, field string, given *wire.DepositRule) *venue.DepositRule {
	if given == nil {
		return nil
	}
	rule := parseDepositRule(c, field, given)
	if given.Name != "" {
		c.Note(reason.DepositHasNoName())
	}
	return &rule
}

func parseDepositRule(c *rules.Check, field string, given *wire.DepositRule) venue.DepositRule {
	c.CurrencyIn(field+".currency", given.Currency)
	rule := venue.DepositRule{
		PerGuest:     c.Amount(field+".per_guest", given.PerGuest, 1, maxPerGuest, given.Currency),
		Currency:     given.Currency,
		FromParty:    c.Number(field+".from_party", given.FromParty, 0, MaxParty),
		Weekdays:     c.Weekdays(field+".weekdays", given.Weekdays),
		Dates:        parseDates(c, field+".dates", given.Dates),
		HoldSeconds:  c.OptionalDuration(field+".hold_seconds", given.HoldSeconds, 600, 1, 30*60, refusal.Seconds),
		ByPhone:      given.ByPhone,
		Cancellation: c.Cancellation(field+".cancellation", given.Cancellation, 0),
	}
	if rule.FromParty == 0 && len(rule.Weekdays) == 0 && len(rule.Dates) == 0 {
		c.Note(reason.DepositAsksNobody(field))
	}
	return rule
}

// describeDeposits is the reverse of parseDeposits.
func describeDeposits(doc *wire.Restaurant, stored *venue.Restaurant) {
	if stored.Deposit != nil {
		doc.Deposit = new(depositRuleDocument(stored.Deposit))
	}
	for i := range stored.Menus {
		doc.PrepaidMenus = append(doc.PrepaidMenus, depositRuleDocument(&stored.Menus[i]))
	}
}

func depositRuleDocument(rule *venue.DepositRule) wire.DepositRule {
	return wire.DepositRule{
		Name: rule.Name, PerGuest: rule.PerGuest, Currency: rule.Currency,
		FromParty: rule.FromParty, Weekdays: formatWeekdays(rule.Weekdays), Dates: formatDates(rule.Dates),
		HoldSeconds: new(rule.HoldSeconds), ByPhone: rule.ByPhone,
		Cancellation: rules.CancellationDocument(rule.Cancellation),
	}
}

// ruleFor returns the menu or deposit that covers a table, or nil.
func (r *Rules) ruleFor(terms *booking.Terms) *venue.DepositRule {
	for i := range r.charges.Menus {
		if menu := &r.charges.Menus[i]; applies(terms, menu.FromParty, menu.Weekdays, menu.Dates) {
			return menu
		}
	}
	rule := r.charges.Deposit
	if s := r.shiftAt(terms.Start); s != nil && s.Deposit != nil {
		rule = s.Deposit
	}
	if rule != nil && applies(terms, rule.FromParty, rule.Weekdays, rule.Dates) {
		return rule
	}
	return nil
}

// Deposit returns the rule by which a table must be paid for before it is booked, or nil.
func (r *Rules) Deposit(terms *booking.Terms, source booking.Source) *venue.DepositRule {
	rule := r.ruleFor(terms)
	if rule == nil || source == booking.WalkIn || source == booking.Phone && !rule.ByPhone {
		return nil
	}
	return rule
}

// Priced returns a table's terms with a rule's price and cancellation steps.
func Priced(terms booking.Terms, rule *venue.DepositRule) booking.Terms {
	price := booking.Price{
		Currency: rule.Currency, Unit: rules.PriceStep(rule.Currency),
		Cancellation: booking.Schedule(rule.Cancellation, terms.Start),
	}
	return withPrice(terms, price.With(lineOf(rule, terms.Party)))
}

func withPrice(terms booking.Terms, price *booking.Price) booking.Terms {
	terms.Price = price
	for _, step := range price.Cancellation {
		terms.FreeCancelUntil = min(terms.FreeCancelUntil, step.From)
	}
	return terms
}

func lineOf(rule *venue.DepositRule, party int) booking.Line {
	line := booking.Line{Kind: booking.DepositLine, Name: rule.Name, Amount: rule.PerGuest * int64(party), Quantity: party}
	if rule.Name != "" {
		line.Kind = booking.MenuLine
	}
	return line
}

func isPerGuest(line booking.Line) bool {
	return line.Kind == booking.DepositLine || line.Kind == booking.MenuLine
}

// soldBy returns the name and the price for each guest at which a table was sold, or nil if it has lost its price.
func soldBy(price *booking.Price) *venue.DepositRule {
	i := slices.IndexFunc(price.Lines, isPerGuest)
	if i < 0 {
		return nil
	}
	line := price.Lines[i]
	return &venue.DepositRule{Name: line.Name, PerGuest: line.Amount / int64(line.Quantity), Currency: price.Currency}
}

// reprice gives the new terms of a table that has a price their own. Once the party is seated, the price stands.
func (r *Rules) reprice(old *booking.Reservation, terms booking.Terms, seated bool, now int64) booking.Terms {
	if old.FreeCancelUntil <= now {
		terms.FreeCancelUntil = old.FreeCancelUntil // A diner who is late cannot move the table and then cancel for free.
	}
	if seated {
		return withPrice(terms, old.Price)
	}
	price := *old.Price
	price.Lines = slices.DeleteFunc(slices.Clone(price.Lines), isPerGuest)
	price.Cancellation = booking.Reschedule(price.Cancellation, terms.Start, now)
	rule, current := r.ruleAfterChange(old, &terms)
	if rule == nil {
		return withPrice(terms, &price)
	}
	if current && now < old.FreeCancelUntil {
		price.Cancellation = booking.Schedule(rule.Cancellation, terms.Start)
	}
	price.Lines = slices.Insert(price.Lines, 0, lineOf(rule, terms.Party))
	return withPrice(terms, &price)
}

// ruleAfterChange returns the rule that prices a changed table, and whether that is one of the restaurant's current
// rules. A table keeps its own price for each guest, unless another day, another shift or a larger party puts it under
// another rule. On a day or in a shift for which no rule covers it, it has none.
func (r *Rules) ruleAfterChange(old *booking.Reservation, terms *booking.Terms) (_ *venue.DepositRule, current bool) {
	own, rule := soldBy(old.Price), r.ruleFor(terms)
	// Deposits have no names, so only the shift tells lunch's from dinner's.
	otherShiftsRule := r.shiftAt(old.Start) != r.shiftAt(terms.Start) && r.ruleFor(&old.Terms) != rule
	switch {
	case r.SameService(&old.Terms, terms) && (rule == nil || terms.Party <= old.Party):
		return own, false
	case rule == nil:
		return nil, false
	case rule.Currency != old.Price.Currency, own != nil && own.Name == rule.Name && !otherShiftsRule:
		return own, false
	}
	return rule, true
}

// Revive returns the terms on which a table's lapsed hold can be booked at the price that it had.
// There are none if its time can no longer be sold.
func (r *Rules) Revive(held *booking.Reservation, now int64) []booking.Terms {
	options, _ := r.Plan(Request{Start: held.Start, Party: held.Party, Source: held.Source, Area: r.ChosenArea(held)}, now)
	for i := range options {
		options[i] = withPrice(options[i], held.Price)
	}
	return options
}
