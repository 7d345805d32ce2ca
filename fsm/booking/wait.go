package booking

import "github.com/maitred/maitred/fsm/codec"

// Wait is what a party on the waitlist would take. Its offers are planned ahead,
// so that the state machine can make one in the same step that frees a table.
type Wait struct {
	// Latest is the latest start that the party would take. The earliest is the reservation's Start.
	Latest      int64
	HoldSeconds int64
	// Offers is in order of preference, and was planned from VenueVersion.
	Offers       []Offer
	VenueVersion uint64
}

func (w *Wait) Fields(c *codec.Codec) {
	codec.Int(c, 1, &w.Latest)
	codec.Int(c, 2, &w.HoldSeconds)
	codec.Skip(c, 3)
	codec.List(c, 3, &w.Offers)
	codec.Uint(c, 4, &w.VenueVersion)
}

// Offer is terms that may be offered from one instant up to, not including, another.
type Offer struct {
	From, Until int64
	Terms       Terms
}

func (o *Offer) Fields(c *codec.Codec) {
	codec.Int(c, 1, &o.From)
	codec.Int(c, 2, &o.Until)
	codec.Nested(c, 3, &o.Terms)
}

// reviewAt returns when the next offer runs out or, if there are none, when the wait ends.
func (w *Wait) reviewAt() int64 {
	at := w.Latest + 1
	for i, offer := range w.Offers {
		if i == 0 || offer.Until < at {
			at = offer.Until
		}
	}
	return at
}

// At returns the wait without the offers that have run out, and whether it is over.
func (w Wait) At(now int64) (left *Wait, over bool) {
	offers := w.Offers
	w.Offers = nil
	for _, offer := range offers {
		if offer.Until > now {
			w.Offers = append(w.Offers, offer)
		}
	}
	return &w, w.reviewAt() <= now
}
