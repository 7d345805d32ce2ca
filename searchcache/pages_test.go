package searchcache_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/internal/rules/restaurant"
	"github.com/maitred/maitred/searchcache"
)

// elaborate is a restaurant that keeps pages, and takes nearly the most work to do so.
func elaborate(doc *wire.Restaurant) {
	doc.Hours, doc.TimeZone, doc.HorizonDays, doc.TurnMinutes = "24/7", "UTC", nil, new(420)
	doc.LargerSizes, doc.MinNoticeMinutes, doc.CoversPerSlot = 4, 0, 0
	doc.Tables = nil
	for seats := range 5 {
		doc.Tables = append(doc.Tables, wire.TableSize{Seats: seats + 1, Count: 1000})
	}
}

func TestARestaurantThatGoesWithoutItsPagesAnswersAlikeAndGetsThemBack(t *testing.T) {
	const restaurants = 20
	w := newWorld(t, 0)
	slot := restaurant.SlotFrom(w.Clock.Unix()) + 4
	check := func(wantLeft int32) (pageless int) {
		t.Helper()
		if work := w.cache.LastWork(); work > searchcache.UpdateWork+searchcache.PagesWork {
			t.Fatalf("an entry took %d", work)
		}
		for i := range restaurants {
			place := w.cache.Place(fmt.Sprint("r", i))
			got := w.cache.Times(place, restaurant.Ask{Party: 5, Now: w.Clock.Unix()}, restaurant.Slots{From: slot, To: slot + 1})
			if !slices.Equal(got, []restaurant.Time{{Slot: slot, Left: wantLeft}}) {
				t.Fatalf("restaurant %d offers %v, want %d left", i, got, wantLeft)
			}
			if place.Page(slot) == nil {
				pageless++
			}
		}
		return pageless
	}
	recovers := func(wantLeft int32) {
		t.Helper()
		if check(wantLeft) == 0 {
			t.Fatal("every restaurant has its pages, so the entry was too light to show anything")
		}
		for entries := 0; check(wantLeft) > 0; entries++ {
			if entries == restaurants {
				t.Fatal("some restaurants still have no pages")
			}
			w.Batch()
		}
	}

	var puts, books []*fsm.Command
	for i := range restaurants {
		put := &fsm.PutVenue{Venue: *w.restaurant(elaborate)}
		puts = append(puts, &fsm.Command{Basis: fsm.Basis{VenueID: fmt.Sprint("r", i)}, PutVenue: put})
	}
	w.Batch(puts...)
	recovers(1000)

	request := restaurant.Request{Start: restaurant.StartOf(slot), Party: 5}
	options, refused := w.cache.Place("r0").Restaurant.Plan(request, w.Clock.Unix())
	w.refuseNothing(refused)
	for i := range 10 * restaurants {
		book := &fsm.Book{Status: booking.Booked, Options: options}
		books = append(books, &fsm.Command{Basis: w.Basis(fmt.Sprint("r", i%restaurants)), Book: book})
	}
	w.Batch(books...)
	recovers(990)
}
