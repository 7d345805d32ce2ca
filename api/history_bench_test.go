package api

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/venue"
	operate "github.com/maitred/maitred/internal/service/cluster"
)

// BenchmarkBookingsWhileHistoryRetires times 200 bookings a second on three nodes: first alone, and then beside a backlog that is retiring.
func BenchmarkBookingsWhileHistoryRetires(b *testing.B) {
	const venues, backlog = 1000, 100_000
	cluster, err := startCluster(b.TempDir(), 3)
	c := caller{TB: b, cluster: cluster, token: adminToken}
	c.check(err)
	defer cluster.stop()
	c, _ = c.roles()
	ids, leader := make([]string, venues), cluster.members[c.node]
	for i := range ids {
		ids[i] = c.restaurant(fourTops(100)).id
	}
	c.fill(ids, backlog)
	c.wait(10)
	c.wait(15)
	bookers, err := client.New([]string{leader.url}, adminToken)
	c.check(err)
	measure := func(name string) {
		var took []time.Duration
		var mu sync.Mutex
		var running sync.WaitGroup
		began, before := time.Now(), leader.node.State().Past().Retired
		for i := range 1600 {
			due, start := began.Add(time.Duration(i)*5*time.Millisecond), cluster.now().AddDate(0, 0, 1+i%20).Format(time.DateOnly)+"T20:00"
			time.Sleep(time.Until(due))
			running.Go(func() {
				if _, err := bookers.Book(b.Context(), wire.Booking{RestaurantID: ids[i%venues], Start: start, Party: 4, Guest: wire.Guest{Name: "Ana"}}); err != nil {
					b.Error(err)
				}
				mu.Lock()
				defer mu.Unlock()
				took = append(took, time.Since(due))
			})
		}
		running.Wait()
		slices.Sort(took)
		b.Logf("%s: p50 %v, p99 %v; %d retired in %v", name, took[len(took)/2], took[len(took)*99/100], leader.node.State().Past().Retired-before, time.Since(began))
	}
	measure("alone")
	defer operate.StartHistory(leader.server.service, prometheus.NewRegistry())()
	measure("retiring")
}

// fill books tables for tomorrow, straight into the log.
func (c caller) fill(venueIDs []string, count int) {
	const writers = 500
	start := (c.cluster.now().Unix()/900 + 96) * 900
	terms := booking.Terms{Day: venue.Day(start / 86400), Start: start, End: start + 5400, Party: 4, FreeCancelUntil: start, CloseAt: start + 9000}
	terms.Claims = []inventory.Claim{{Class: 4, From: inventory.Unit(start / 900), To: inventory.Unit(start/900 + 6), Quantity: 1, Limit: inventory.NoLimit}}
	var running sync.WaitGroup
	for range writers {
		running.Go(func() {
			for range count / writers {
				book := &fsm.Book{Nonce: rand.Uint64(), Status: booking.Booked, Options: []booking.Terms{terms}, Contact: booking.Contact{Name: "Ben"}}
				command := &fsm.Command{Basis: fsm.Basis{VenueID: venueIDs[rand.IntN(len(venueIDs))], VenueVersion: 1}, Book: book}
				command.Request = booking.Request{Principal: "admin", Key: booking.NewKey(fmt.Sprint(book.Nonce))}
				if result, err := c.cluster.members[c.node].node.Propose(command); err != nil || result.Reservation == nil {
					c.Errorf("a booking came to %+v, %v", result, err)
				}
			}
		})
	}
	running.Wait()
}
