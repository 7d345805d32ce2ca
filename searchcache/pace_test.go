package searchcache_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/rules/hotel"
)

// BenchmarkNewPeriod times the entry at which 50,000 hotels take a new pace. Writes wait for it.
func BenchmarkNewPeriod(b *testing.B) {
	const hotels, periodDays = 50_000, 28
	w := newWorld(b, 1)
	today := venue.Day(w.Clock.Unix() / (24 * 3600))
	for first := 0; first < hotels; first += 500 {
		var puts, stays []*fsm.Command
		for i := first; i < first+500; i++ {
			v := w.hotel()
			v.Hotel.Rooms, v.HorizonDays, v.Lat, v.Lng = nil, 500, 60*w.random.Float64(), 60*w.random.Float64()
			for _, id := range []string{"a", "b", "c"} {
				w.refuseNothing(hotel.AddRoom(v, id, venue.Room{Active: true, Sleeps: 2, Quantity: 10, PriceMin: 50, PriceMax: 100}))
			}
			puts = append(puts, &fsm.Command{Basis: fsm.Basis{VenueID: fmt.Sprint("h", i)}, PutVenue: &fsm.PutVenue{Venue: *v}})
		}
		for _, put := range w.Batch(puts...) {
			place := w.cache.Place(put.Venue.ID)
			for _, room := range place.Venue.Hotel.Rooms {
				terms, refusal := place.Hotel.Plan(
					room.ID, place.Counters(),
					hotel.Request{Nights: hotel.Nights{From: today + 2, To: today + 182}, Qty: 1}, w.Clock.Unix(),
					nil,
				)
				w.refuseNothing(refusal)
				terms.Stay.Rates = nil
				stays = append(stays, &fsm.Command{Basis: w.Basis(put.Venue.ID), Book: &fsm.Book{Status: booking.Confirmed, Options: []booking.Terms{terms}}})
			}
		}
		w.Batch(stays...)
	}
	now := w.Clock
	for i := 0; b.Loop(); i++ {
		w.cache.Update(now.Add(time.Duration(3+i%2)*periodDays*24*time.Hour), nil)
	}
}
