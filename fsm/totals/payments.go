package totals

import (
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/codec"
	"github.com/maitred/maitred/fsm/venue"
)

// Money is summed by the quarter hour of UTC. Apply knows no zone, and every zone's midnight begins a
// quarter hour, so a report can tell each sum's local date. Above the currency, such a key holds
// the quarter hour of its day (7 bits), the method (2), whether it was Stripe (1) and the kind of movement (2).
const (
	quarterShift, methodShift, stripeShift, kindShift = 48, 55, 57, 58
	daySeconds                                        = 24 * hourSeconds
)

// CashBook is what one reservation adds to its venue's payments.
type CashBook struct {
	Reservation uint64
	Venue       uint32
	Source      booking.Source
	Currency    string
	Movements   []booking.Movement
}

func (b *CashBook) Fields(c *codec.Codec) {
	codec.Uint(c, 1, &b.Reservation)
	codec.Uint(c, 2, &b.Venue)
	codec.Uint(c, 3, &b.Source)
	codec.String(c, 4, &b.Currency)
	codec.List(c, 5, &b.Movements)
}

// CashBookOf returns a reservation's cash book. A load test's has no movements.
func CashBookOf(r *booking.Reservation) CashBook {
	if r.Test {
		return CashBook{}
	}
	return CashBook{Reservation: r.Number, Venue: r.Venue, Source: r.Source, Currency: r.Currency(), Movements: r.CashBook()}
}

// CountPayments adds a cash book to the sums, or takes it out if sign is -1.
func (s Sums) CountPayments(book CashBook, sign int64) {
	for _, m := range book.Movements {
		key := keyOf(venue.Day(m.At/daySeconds), book.Source).in(book.Currency)
		key |= Key(m.At%daySeconds/quarterSeconds)<<quarterShift | Key(m.Method&3)<<methodShift | Key(m.Kind&3)<<kindShift
		if m.ByStripe {
			key |= 1 << stripeShift
		}
		s.add(key, Money, sign*m.Amount)
	}
}

// Payments yields sums of movements in no order, each dated by the start of its quarter hour.
// They cover the range's days in every zone, and may go beyond them.
func (r *Range) Payments(yield func(Key, booking.Movement) bool) {
	for c := range r.all {
		k := c.Key
		if k.Measure() != Money || k.Day() < r.From-1 || k.Day() > r.To {
			continue
		}
		sum := booking.Movement{
			At:   int64(k.Day())*daySeconds + int64(k>>quarterShift&127)*quarterSeconds,
			Kind: booking.MovementKind(k >> kindShift & 3), Amount: c.Amount,
			Method: booking.Method(k >> methodShift & 3), ByStripe: k>>stripeShift&1 == 1,
		}
		if !yield(k, sum) {
			return
		}
	}
}
