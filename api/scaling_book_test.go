package api

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/access"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/archive"
	"github.com/maitred/maitred/internal/devcluster/generate"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/rules/hotel"
	"github.com/maitred/maitred/internal/rules/restaurant"
	"github.com/maitred/maitred/raftnode"
	"github.com/maitred/maitred/searchcache"
)

// scaledBook is a node with a crowd of venues, among which a few subjects are asked about.
type scaledBook struct {
	caller
	venues, restaurants int

	// These are the same size in every book.
	own     testRestaurant
	inn     testHotel
	manager caller // of own and inn
	partner caller
	diner   caller
	// These grow with it.
	busy    testRestaurant
	regular caller
}

const dinerPhone, regularPhone = "+12025550143", "+12025550144"

// newScaledBook has, for each venue, one token, eight live reservations and two retired.
func newScaledBook(b *testing.B, venues int) *scaledBook {
	book := &scaledBook{caller: startMonthEarly(b), venues: venues, restaurants: venues * 9 / 10}
	book.proposeAll(venues, book.crowdVenue)
	book.proposeAll(venues, func(i int) *fsm.Command {
		token := &access.Token{Role: access.Host, Principal: fmt.Sprint("host", i), Venues: []string{book.crowdID(i)}}
		return &fsm.Command{Request: booking.Request{Principal: access.AdminPrincipal}, Issue: token}
	})
	book.own, book.busy, book.inn = book.restaurant(fourTops(100)), book.restaurant(fourTops(100)), book.hotel(100)
	book.manager, book.partner = book.asNew("manager", book.own.id, book.inn.id), book.asNew("partner")
	book.issue("host", book.own.id)

	book.bookAll(2*venues, 5)
	book.wait(10)
	book.setClock(opening)
	keeper := archive.Keeper{Log: book.member().node}
	book.check(keeper.Round(b.Context()))
	book.equal("retired", book.past().Retired, 2*venues)

	book.sending()
	book.bookAll(8*venues, 28)
	book.diner, book.regular = book.guest(object{"phone": dinerPhone}), book.guest(object{"phone": regularPhone})
	book.restart(func(*raftnode.Config) {}) // The cache would take many entries to catch up with the clock.
	return book
}

func startMonthEarly(b *testing.B) caller {
	c := caller{TB: b, cluster: new(cluster), token: adminToken}
	start, _ := time.Parse(time.RFC3339, opening)
	c.cluster.ahead.Store(int64(time.Until(start.AddDate(0, -1, 0))))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	c.check(err)
	address := listener.Addr().String()
	c.check(c.cluster.start(raftnode.Config{
		ID: "n1", Dir: filepath.Join(b.TempDir(), "n1"), Address: address, Listener: listener, Peers: map[string]string{"n1": address}, MinFreeBytes: 1,
	}))
	b.Cleanup(func() { c.check(c.cluster.stop()) })
	c.until("the node is ready", func() bool { return c.cluster.members[0].node.Ready() == nil })
	return c
}

func (b *scaledBook) member() *member { return b.cluster.members[0] }

func (b *scaledBook) cache() *searchcache.Cache {
	return b.member().config.Observer.(*searchcache.Cache)
}

// proposeAll writes straight into the log, and has a command made again until one is granted.
func (b *scaledBook) proposeAll(count int, command func(i int) *fsm.Command) {
	const writers = 500
	var group errgroup.Group
	var taken atomic.Int64
	for range writers {
		group.Go(func() error {
			for i := int(taken.Add(1)) - 1; i < count; {
				result, err := b.member().node.Propose(command(i))
				switch {
				case err != nil:
					return err
				case result.Refusal == nil && !result.Stale:
					i = int(taken.Add(1)) - 1
				case result.Stale || result.Refusal.Code != refusal.SoldOut:
					return fmt.Errorf("command %d came to %+v", i, result)
				}
			}
			return nil
		})
	}
	b.check(group.Wait())
}

func (b *scaledBook) crowdID(i int) string { return fmt.Sprint("crowd", i) }

func (b *scaledBook) crowdVenue(i int) *fsm.Command {
	var v *venue.Venue
	if i < b.restaurants {
		doc := generate.Restaurant(i)
		parsed, _ := restaurant.Parse(&doc, &b.cache().Zones)
		v = parsed.Venue
	} else {
		doc, rooms := generate.Hotel(i)
		v, _ = hotel.Parse(&doc, &b.cache().Zones)
		for _, given := range rooms {
			room, _ := hotel.ParseRoom(&given, "EUR")
			hotel.AddRoom(v, given.ID, room)
		}
	}
	return &fsm.Command{Basis: fsm.Basis{VenueID: b.crowdID(i)}, PutVenue: &fsm.PutVenue{Venue: *v}}
}

// bookAll spreads reservations over the coming days, and the subjects' evenly among the crowd's.
func (b *scaledBook) bookAll(count, days int) {
	partner := b.partner.get("/v1/me").is(200).at("principal")
	b.proposeAll(count, func(i int) *fsm.Command {
		var id, phone, maker string
		// among reports whether this is one of a share of so many, which no other share has.
		among := func(many, share int) bool { return i%(count/many) == share }
		switch {
		case among(200, 0):
			id = b.own.id
		case among(200, 1):
			id = b.inn.id
		case among(100, 2):
			maker = partner
		case among(10, 3):
			phone = dinerPhone
		case i%100 == 4:
			id = b.busy.id
		case i%500 == 5:
			phone = regularPhone
		}
		if phone == "" && (id != "" || i%5 == 1) {
			phone = fmt.Sprintf("+1303%07d", 2_000_000+i)
		}
		contact := booking.Contact{Name: generate.ProperName(i), Phone: phone}
		for {
			place := b.cache().Place(cmp.Or(id, b.crowdID(rand.IntN(b.venues))))
			if options := b.plan(place, 1+rand.IntN(days)); options != nil {
				return &fsm.Command{
					Request: booking.Request{Principal: cmp.Or(maker, access.AdminPrincipal), Key: booking.NewKey(unique())},
					Basis:   fsm.Basis{VenueID: place.Venue.ID, VenueVersion: place.Venue.Version},
					Book:    &fsm.Book{Nonce: rand.Uint64(), Status: booking.Booked, Source: booking.Online, Options: options, Contact: contact},
				}
			}
		}
	})
}

// plan returns the terms of a night or a dinner, or none if the venue is closed then.
func (b *scaledBook) plan(place *searchcache.Place, daysAhead int) []booking.Terms {
	now := b.cluster.now().Unix()
	day := venue.Day(now/rules.DaySeconds) + venue.Day(daysAhead)
	if place.Hotel == nil {
		start := place.Restaurant.Zone.At(day, 12*60+15*rand.IntN(40))
		options, _ := place.Restaurant.Plan(restaurant.Request{Start: start, Party: 4, Source: booking.Online}, now)
		return options
	}
	terms, refused := place.Hotel.Plan("double", place.Counters(), hotel.Request{Nights: hotel.Nights{From: day, To: day + 1}, Qty: 1}, now, nil)
	if refused != nil {
		return nil
	}
	return []booking.Terms{terms}
}
