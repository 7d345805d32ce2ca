package venue

import "github.com/maitred/maitred/fsm/codec"

// Share is a part of a booking's price: a percentage, or the price of a stay's first nights.
// At most one of its fields is set.
type Share struct {
	Percent int
	Nights  int
}

func (s *Share) Fields(c *codec.Codec) {
	codec.Int(c, 1, &s.Percent)
	codec.Int(c, 2, &s.Nights)
}

// CancelStep is what a venue keeps when a guest cancels with at most Hours to go.
type CancelStep struct {
	Hours int
	Keep  Share
}

func (s *CancelStep) Fields(c *codec.Codec) {
	codec.Int(c, 1, &s.Hours)
	codec.Nested(c, 2, &s.Keep)
}

// DepositRule says which tables a restaurant sells only against a payment for each guest.
type DepositRule struct {
	// Name is a prepaid menu's. A deposit has none.
	Name     string
	PerGuest int64
	Currency string
	// The rule applies if any of these three does, as a CardRule's do.
	FromParty int
	Weekdays  []int
	Dates     []Day

	HoldSeconds int
	// ByPhone means that the rule applies to phone bookings too.
	ByPhone bool
	// Cancellation has the earliest step first. Without steps, a table is free to cancel until it starts.
	Cancellation []CancelStep
}

func (r *DepositRule) Fields(c *codec.Codec) {
	codec.String(c, 1, &r.Name)
	codec.Int(c, 2, &r.PerGuest)
	codec.String(c, 3, &r.Currency)
	codec.Int(c, 4, &r.FromParty)
	codec.Ints(c, 5, &r.Weekdays)
	codec.Ints(c, 6, &r.Dates)
	codec.Int(c, 7, &r.HoldSeconds)
	codec.Bool(c, 8, &r.ByPhone)
	codec.List(c, 9, &r.Cancellation)
}
