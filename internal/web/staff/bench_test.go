package staff_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/devcluster/generate"
	"github.com/maitred/maitred/internal/web/webtest"
)

// BenchmarkPages times whole requests to a follower over loopback, which is more than the server's share.
func BenchmarkPages(b *testing.B) {
	site := webtest.Own(b)
	if err := (generate.Venues{Restaurants: 45_000, Hotels: 5_000}).Store(b.Context(), site.Admin); err != nil {
		b.Fatal(err)
	}
	diner, inn := restaurant(b, site, wire.Restaurant{Tables: []wire.TableSize{{Seats: 2, Count: 100}, {Seats: 4, Count: 100}}}), hotel(b, site, 501)
	var bookings errgroup.Group
	bookings.SetLimit(64)
	for i := range 500 {
		guest := wire.Guest{Name: fmt.Sprint("Guest number ", i), Phone: fmt.Sprintf("+1202555%04d", i)}
		start := fmt.Sprintf("%sT%s", diner.date(0), []string{"17:45", "19:30", "19:45", "21:15", "22:00"}[i%5])
		for _, asked := range []wire.Booking{
			{RestaurantID: diner.id, Start: start, Party: 2 + i%2*2, Guest: guest, Notes: "By the window", Source: wire.SourcePhone, Override: true},
			{HotelID: inn.id, RoomID: "double", StartDate: inn.date(0), EndDate: inn.date(2), Guest: guest},
		} {
			bookings.Go(func() error {
				_, err := site.Admin.Book(b.Context(), asked)
				return err
			})
		}
	}
	if err := bookings.Wait(); err != nil {
		b.Fatal(err)
	}
	paths := map[string]string{"venues": "/staff", "venues-search": "/staff?q=nowhere", "new-restaurant": "/staff/new-restaurant", "new-hotel": "/staff/new-hotel"}
	for name, path := range everyPage(diner.sheet().Parties[250]) {
		paths["restaurant/"+name] = diner.path + path
	}
	for name, path := range everyPage(inn.stay("Ana", 0, 1)) {
		paths["hotel/"+name] = inn.path + path
	}
	paths["restaurant/reports-year"], paths["hotel/reports-year"] = diner.path+"/reports?from="+diner.date(-365), inn.path+"/reports?from="+inn.date(-365)
	node := site.Follower(b).URL
	for _, name := range slices.Sorted(maps.Keys(paths)) {
		b.Run(name, func(b *testing.B) {
			var slowest time.Duration
			for b.Loop() {
				began := time.Now()
				if status, _ := fetch(b, node+paths[name], site.Cluster.Token, nil); status != 200 {
					b.Fatalf("it answers %d", status)
				}
				slowest = max(slowest, time.Since(began))
			}
			b.ReportMetric(slowest.Seconds()*1000, "max-ms")
		})
	}
}
