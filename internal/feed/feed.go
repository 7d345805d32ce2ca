// Package feed reads one node's copy of the ordered events, in pages and live.
//
// An event reads the same on every node and for every caller, so it is encoded
// once for all the live readers. A reader is only ever a cursor and a filter:
// one that falls behind reads from the state again, and holds nothing up.
package feed

import (
	"slices"
	"sync"
	"time"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/internal/refusal"
)

const (
	// maxLookedAt bounds the work of one page, which may then be short or empty and still have a next.
	maxLookedAt = 10_000
	// eventsPerView bounds how long apply waits for a reader.
	eventsPerView = 125
	// scansAtOnce leaves processors to bookings when many readers are behind.
	scansAtOnce = 2
)

// Filter is the events that a reader gets. The zero value is all of them.
type Filter struct {
	// Venues, if any, are the only ones.
	Venues []string
	// Maker, if set, keeps only the events of that partner's reservations.
	Maker string
}

func (f *Filter) keepsVenue(id string) bool {
	return len(f.Venues) == 0 || slices.Contains(f.Venues, id)
}

func (f *Filter) keepsMaker(item *Item) bool { return f.Maker == "" || f.Maker == item.maker }

// Item is an event as readers get it.
type Item struct {
	wire.Event
	maker string
	// frame is set before the item is shared, and otherwise when it is needed.
	frame []byte
}

// Page is a run of the feed.
type Page struct {
	Items []*Item
	// Through is the cursor to go on from.
	Through uint64
	// More means that the feed goes on beyond Through.
	More bool
}

// Feed is one node's reader of the events.
type Feed struct {
	state *fsm.Machine
	scans chan struct{}

	mu sync.Mutex
	// audience is nil while nobody follows the feed.
	audience *audience
	streams  int
	byCaller map[string]int
}

// New returns the feed of a state. It does no work until somebody reads.
func New(state *fsm.Machine) *Feed {
	return &Feed{state: state, scans: make(chan struct{}, scansAtOnce), byCaller: map[string]int{}}
}

// Read returns up to limit events after a cursor. One that the feed does not take gets a refusal.
func (f *Feed) Read(filter Filter, after uint64, limit int) (Page, error) {
	f.scans <- struct{}{}
	defer func() { <-f.scans }()
	if page, done, err := f.trace(&filter, after, limit); done || err != nil {
		return page, err
	}
	return f.read(filter, after, limit)
}

// view holds the state still, unless the feed does not take a cursor.
func (f *Feed) view(cursor uint64, read func(*fsm.State)) error {
	var refused *refusal.Refusal
	err := f.state.View(func(state *fsm.State) {
		if refused = state.FeedSpan().Refuses(cursor); refused == nil {
			read(state)
		}
	})
	if err == nil && refused != nil {
		return refused
	}
	return err
}

func (f *Feed) read(filter Filter, after uint64, limit int) (Page, error) {
	page := Page{Through: after, More: true}
	for looked := 0; page.More && looked < maxLookedAt && len(page.Items) < limit; looked += eventsPerView {
		if err := f.view(page.Through, func(state *fsm.State) { page.extend(state, &filter, limit) }); err != nil {
			return Page{}, err
		}
	}
	return page, nil
}

func (p *Page) extend(state *fsm.State, filter *Filter, limit int) {
	looked := 0
	for seq, event := range state.EventsAfter(p.Through) {
		if looked++; looked > eventsPerView || len(p.Items) == limit {
			return
		}
		p.offer(state, filter, seq, event)
		p.Through = seq
	}
	p.Through, p.More = state.FeedSpan().Last, false
}

func (p *Page) offer(state *fsm.State, filter *Filter, seq uint64, event *booking.Event) {
	if venueID := state.LedgerAt(event.Venue).Venue.ID; filter.keepsVenue(venueID) {
		if item := newItem(state, seq, event, venueID); filter.keepsMaker(item) {
			p.Items = append(p.Items, item)
		}
	}
}

// newItem gives the time in UTC: a venue's zone may change, and nodes' zone data may differ.
func newItem(state *fsm.State, seq uint64, event *booking.Event, venueID string) *Item {
	item := &Item{Event: wire.Event{
		Seq: seq, Type: event.Type(), At: time.Unix(event.At, 0).UTC().Format("2006-01-02T15:04:05-07:00"),
		VenueID: venueID, Status: event.Status.String(), Version: event.Version,
	}}
	if event.Reservation != 0 {
		r := state.Reservation(event.Reservation)
		item.ReservationID, item.Test, item.maker = r.ID(), r.Test, r.Request.Principal
	}
	return item
}
