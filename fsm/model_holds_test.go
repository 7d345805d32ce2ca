package fsm_test

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
)

// This is the model's part for holds, payments and the waitlist.

func (m *model) after(seconds int64) int64 { return m.now.Add(time.Second-1).Unix() + seconds }

// lapsesAt returns when a hold, a wait or one of its offers runs out.
func (e *entry) lapsesAt() int64 {
	if e.is(booking.Reserved) {
		return e.lapses
	}
	if len(e.wait.Offers) == 0 {
		return e.wait.Latest + 1
	}
	return slices.MinFunc(e.wait.Offers, func(a, b booking.Offer) int { return cmp.Compare(a.Until, b.Until) }).Until
}

// nextToLapse returns the earliest that is due and, of equals, the newest.
func (m *model) nextToLapse() (next *entry) {
	by := m.now.Unix()
	for _, e := range m.entries {
		if e.is(booking.Reserved, booking.Waiting) && e.lapsesAt() <= by {
			next, by = e, e.lapsesAt()
		}
	}
	return next
}

// serveWaitlist tries every party after every change, so no table that one could take stays free.
func (m *model) serveWaitlist() {
	for _, e := range m.entries {
		for _, offer := range e.wait.Offers {
			open := e.is(booking.Waiting) && e.wait.VenueVersion == m.versions[e.venue] && m.now.Unix() < offer.Until
			if open && m.sell(e, []booking.Terms{offer.Terms}) {
				e.become(booking.Reserved, 0)
				e.lapses = m.after(e.wait.HoldSeconds)
			}
		}
	}
}

func (m *model) outdated(venue string) (waiting []*entry) {
	for _, e := range m.entries {
		if e.venue == venue && e.is(booking.Waiting) && e.wait.VenueVersion != m.versions[venue] {
			waiting = append(waiting, e)
		}
	}
	return waiting
}

func (m *model) rewait(venue string, rewaits []fsm.Rewait) {
	for _, planned := range rewaits {
		if waiting := m.outdated(venue); len(waiting) > 0 && waiting[0].number == planned.Reservation {
			waiting[0].wait.Offers, waiting[0].wait.VenueVersion = planned.Offers, m.versions[venue]
		}
	}
}

func (m *model) pay(e *entry, notice booking.Payment, options []booking.Terms) outcome {
	before, seen := e.payments[notice.Reference]
	if seen && !(notice.Status == booking.Paid && before == booking.Failed) && !(notice.Status == booking.Refunded && before != booking.Refunded) {
		return outcome{entry: e}
	}
	status, reason := e.status, e.reason
	switch success := notice.Status == booking.Paid; {
	case notice.Status == booking.Failed && e.is(booking.Reserved):
		status, reason = booking.Cancelled, booking.PaymentFailed
	case success && (e.is(booking.Reserved) || e.reason == booking.Expired && m.sell(e, options)):
		status, reason = booking.Booked, 0
	case success && (!e.holds() || slices.Contains(slices.Collect(maps.Values(e.payments)), booking.Paid)):
		notice.Status = booking.RefundDue
	}
	e.payments[notice.Reference] = notice.Status
	e.become(status, reason)
	return outcome{entry: e}
}
