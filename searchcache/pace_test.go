package searchcache_test

import (
	"slices"
	"testing"
	"time"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/totals"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/rules/hotel"
)

func TestHotelsEnterAPeriodAFewAtATimeAndAsARestartWouldHaveIt(t *testing.T) {
	const hotels, daySeconds = 30, 24 * 3600
	w := newWorld(t, 1)
	today := venue.Day(w.Clock.Unix() / daySeconds)
	for range hotels {
		v := w.hotel()
		v.Hotel.Rooms, v.HorizonDays = nil, 500
		w.refuseNothing(hotel.AddRoom(v, "a", venue.Room{Active: true, Sleeps: 2, Quantity: 10, PriceMin: 50, PriceMax: 100}))
		w.add(v, false)
		// Each period has fewer rooms sold than the one before, so each gives another pace.
		for periods := range venue.Day(5) {
			place := w.cache.Place(w.ids[len(w.ids)-1])
			nights := hotel.Nights{From: today + 2, To: today + (periods+1)*totals.PeriodDays}
			terms, refused := place.Hotel.Plan("a", place.Counters(), hotel.Request{Nights: nights, Qty: 1}, w.Clock.Unix(), nil)
			w.refuseNothing(refused)
			w.Do(&fsm.Command{Basis: w.Basis(place.Venue.ID), Book: &fsm.Book{Status: booking.Confirmed, Options: []booking.Terms{terms}}})
		}
	}
	paces := func() (all []totals.Curve) {
		for _, id := range w.ids {
			all = append(all, *w.cache.Place(id).Hotel.Usual.Load())
		}
		return all
	}
	begins := time.Unix(int64(totals.PeriodStart(today)+4*totals.PeriodDays)*daySeconds, 0)
	w.Advance(begins.Add(-time.Second))
	old := paces()
	for _, early := range []int{25, 24, 11, 0} {
		w.Advance(begins.Add(-time.Duration(early) * time.Millisecond))
		got := paces()
		for i, pace := range got {
			if number := i + 1; (pace != old[i]) != (number >= early) {
				t.Fatalf("%d ms before the period, hotel %d has the pace %v, and had %v", early, number, pace, old[i])
			}
		}
		w.Restart()
		if !slices.Equal(got, paces()) {
			t.Fatalf("%d ms before the period, a restart changes the paces", early)
		}
	}
}
