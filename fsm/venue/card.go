package venue

import "github.com/maitred/maitred/fsm/codec"

// CardRule is when a restaurant asks for a card, and what a no-show then costs.
type CardRule struct {
	FeePerGuest int64
	Currency    string
	// A card is needed if any of these three applies. Weekdays count from Thursday, as days since 1970 do.
	FromParty int
	Weekdays  []int
	Dates     []Day

	HoldSeconds, GraceSeconds int
}

func (r *CardRule) Fields(c *codec.Codec) {
	codec.Int(c, 1, &r.FeePerGuest)
	codec.String(c, 2, &r.Currency)
	codec.Int(c, 3, &r.FromParty)
	codec.Ints(c, 4, &r.Weekdays)
	codec.Ints(c, 5, &r.Dates)
	codec.Int(c, 6, &r.HoldSeconds)
	codec.Int(c, 7, &r.GraceSeconds)
}
