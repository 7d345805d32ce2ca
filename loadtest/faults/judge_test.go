package faults

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/maitred/maitred/api/wire"
)

// story writes a history by hand, at a restaurant whose one small table everybody wants.
type story struct{ *venue }

var wanted = turn(0, 0)

func (s story) book(from, to time.Duration, a answer) *booking { return s.ask(booked, from, to, a) }

func (s story) hold(from, to, expires time.Duration) {
	a := granted("a", reserved)
	a.reservation.ExpiresAt = time.Unix(0, int64(expires)).Format(time.RFC3339Nano)
	s.ask(reserved, from, to, a)
}

func (s story) seeExpired(from, to time.Duration) {
	s.do(s.bookings[0].lookUp(), from, to, answer{reservation: wire.Reservation{ID: "a", Status: cancelled, CancelReason: expired, Version: 2}})
	if expiry, possible := s.bookings[0].expiry(time.Unix(0, 0), 0); possible {
		s.history = append(s.history, expiry)
	}
}

func (s story) ask(status string, from, to time.Duration, a answer) *booking {
	r := s.newBooking(rand.New(rand.NewPCG(1, 1)), "book", wire.Booking{}, entry{status: status, claim: wanted})
	s.do(r, from, to, a)
	return r.about
}

func (s story) do(r *request, from, to time.Duration, a answer) {
	r.called = from
	s.record(r, a, from, to)
}

func (s story) cancel(from, to time.Duration) {
	s.do(cancellation().of(s.bookings[0]), from, to, granted("a", wire.StatusCancelled))
}

func granted(id, status string) answer {
	return answer{reservation: wire.Reservation{ID: id, Status: status, Version: 1}}
}

func taken(tables int8) (a answer) {
	for unit := wanted.from; unit < wanted.to; unit++ {
		a.numbers[0][unit] = tables
	}
	return a
}

func TestHistories(t *testing.T) {
	a, b, soldOut := granted("a", wire.StatusBooked), granted("b", wire.StatusBooked), answer{refusal: wire.CodeSoldOut}
	const fine, illegal, tooOld = "", "not linearizable", "older than it said"
	for name, c := range map[string]struct {
		want string
		tell func(s story)
	}{
		"one wins a race":       {fine, func(s story) { s.book(1, 4, soldOut); s.book(2, 3, a) }},
		"sold twice":            {illegal, func(s story) { s.book(1, 4, a); s.book(2, 3, b) }},
		"refused with room":     {illegal, func(s story) { s.book(1, 2, soldOut); s.book(3, 4, a) }},
		"resold after a cancel": {fine, func(s story) { s.book(1, 2, a); s.cancel(3, 9); s.book(4, 5, b) }},
		"freed twice":           {illegal, func(s story) { s.book(1, 2, a); s.cancel(3, 4); s.do(drawPlan(s.venue, nil), 5, 6, taken(-1)) }},
		"an old strong read":    {illegal, func(s story) { s.book(1, 2, a); s.do(drawPlan(s.venue, nil), 3, 4, taken(0)) }},
		"a key books again":     {illegal, func(s story) { s.do(s.book(1, 2, a).repeat(), 3, 4, b) }},
		"a no turns into a yes": {illegal, func(s story) {
			s.book(1, 2, a)
			no := s.book(3, 4, soldOut)
			s.cancel(5, 6)
			s.do(no.repeat(), 7, 8, b)
		}},
		"a hold lapses":       {fine, func(s story) { s.hold(1, 2, 5); s.book(6, 7, b); s.seeExpired(8, 9) }},
		"a hold lapses early": {illegal, func(s story) { s.hold(1, 2, 5); s.book(3, 4, b); s.seeExpired(8, 9) }},
		"a queue is jumped": {illegal, func(s story) {
			s.book(1, 2, a)
			s.ask(waiting, 3, 4, granted("b", waiting))
			s.cancel(5, 6)
			s.book(7, 8, granted("c", booked))
		}},
		"a queue is served": {fine, func(s story) {
			s.book(1, 2, a)
			s.ask(waiting, 3, 4, granted("b", waiting))
			s.cancel(5, 6)
			s.book(7, 8, soldOut)
		}},
		"stale within bounds": {fine, func(s story) { s.book(2, 3, a); s.recordStale(drawPlan(s.venue, nil), taken(0), "n1", 1, 9) }},
		"staler than stated":  {tooOld, func(s story) { s.book(2, 3, a); s.recordStale(drawPlan(s.venue, nil), taken(0), "n1", 4, 9) }},
	} {
		s := story{&venue{limits: [classes]int8{1, 1}}}
		c.tell(s)
		expect(t, name, s.checkHistory(), c.want)
	}
}

func TestOutcomes(t *testing.T) {
	stored := func(id, guest string, version uint64) wire.Reservation {
		return wire.Reservation{ID: id, Version: version, Booking: wire.Booking{Guest: wire.Guest{Name: guest}}}
	}
	kept := stored("a", "Guest 0", 1)
	for want, final := range map[string][]wire.Reservation{
		"":                    {kept},
		"booking is missing":  {},
		"change is missing":   {stored("a", "Guest 0", 0)},
		"made 2 reservations": {kept, stored("b", "Guest 0", 1)},
		"that was refused":    {kept, stored("b", "Guest 1", 1)},
		"never asked for":     {kept, stored("b", "Guest 2", 1)},
	} {
		s := story{&venue{final: final}}
		s.book(1, 2, granted("a", wire.StatusBooked))
		s.book(3, 4, answer{refusal: wire.CodeSoldOut})
		expect(t, want, s.checkOutcomes(), want)
	}
}

func expect(t *testing.T, name string, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("%s: got %v, want %q", name, err, want)
	}
}
