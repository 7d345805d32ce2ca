package fsm

import (
	"fmt"
	"slices"

	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/codec"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/store"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal/reason"
)

// A hotel is stored in three tables, so that editing a night does not store the hotel again: its own record, a record
// for each page of each calendar, and its revision. In memory it is one venue.Venue.
//
// Format 1 kept the calendars in the hotel's record. The first change to such a hotel moves them out.

// SetNights replaces the rules of one room type at the basis's hotel, on the nights from From up to, not including, To.
type SetNights struct {
	Room     int
	From, To venue.Day
	Seasons  []venue.Season
	// KeepFrom is the oldest night that the calendar still needs.
	KeepFrom venue.Day
}

func (n *SetNights) Fields(c *codec.Codec) {
	codec.Int(c, 1, &n.Room)
	codec.Int(c, 2, &n.From)
	codec.Int(c, 3, &n.To)
	codec.List(c, 4, &n.Seasons)
	codec.Int(c, 5, &n.KeepFrom)
}

func (n *SetNights) malformed() bool {
	free := n.From
	for _, season := range n.Seasons {
		if season.From < free || season.To <= season.From {
			return true
		}
		free = season.To
	}
	return n.From < 0 || n.To <= n.From || n.To < free || n.To > maxListedDay
}

// On returns a hotel with the nights set. The hotel must have the room type.
func (n *SetNights) On(v *venue.Venue) *venue.Venue {
	next := v.WithOwnRooms()
	room := next.Room(n.Room)
	room.Calendar = room.Calendar.With(n.From, n.To, n.Seasons).Since(n.KeepFrom)
	return next
}

func (s *State) setNights(actor string, ledger *Ledger, set *SetNights) Result {
	room := ledger.Venue.Room(set.Room)
	if room == nil || set.malformed() {
		return refuse(reason.IncompleteCommand())
	}
	v := set.On(ledger.Venue)
	v.Version++ // That outdates the bookings that were planned with the old prices and limits.
	s.revise(ledger, v, booking.Event{Actor: actor, Nights: []booking.Nights{{RoomID: room.ID, From: set.From, To: set.To}}})
	s.budget.spend(indexWork(v))
	s.changes = append(s.changes, Change{Ledger: ledger, OnlyCalendars: true})
	return Result{Venue: v}
}

// revision is what changes in a venue's record at each of its own events. The higher of the two records counts.
type revision struct{ Version, LastEvent uint64 }

func (r *revision) Fields(c *codec.Codec) {
	codec.Uint(c, 1, &r.Version)
	codec.Uint(c, 2, &r.LastEvent)
}

// revise records an event of a venue, and stores a copy of it that differs at most in its version and its calendars.
func (s *State) revise(ledger *Ledger, v *venue.Venue, event booking.Event) {
	event.Venue, event.Version, event.Previous = v.Number, v.Version, v.LastEvent
	v.LastEvent = s.record(&event)
	if !ledger.paged {
		s.storeVenue(ledger, v)
		return
	}
	s.storeCalendars(ledger.Venue, v)
	s.store.Put(store.Revisions, uint64(v.Number), &revision{v.Version, v.LastEvent})
	ledger.Venue = v
}

// storeVenue replaces a ledger's venue.
func (s *State) storeVenue(ledger *Ledger, v *venue.Venue) {
	stored := ledger.Venue
	if !ledger.paged {
		stored = new(venue.Venue)
	}
	s.storeCalendars(stored, v)
	s.store.Put(store.Venues, uint64(v.Number), v.WithoutCalendars())
	ledger.Venue, ledger.paged = shareZone(v), true
}

// storeCalendars writes the pages in which a venue differs from what is stored.
func (s *State) storeCalendars(stored, v *venue.Venue) {
	for _, room := range stored.Rooms() {
		if v.Room(room.Number) == nil {
			s.storePages(v.Number, room.Number, room.Calendar, nil)
		}
	}
	for _, room := range v.Rooms() {
		s.storePages(v.Number, room.Number, calendarOf(stored, room.Number), room.Calendar)
	}
}

func calendarOf(v *venue.Venue, room int) venue.Calendar {
	if found := v.Room(room); found != nil {
		return found.Calendar
	}
	return nil
}

func (s *State) storePages(venueNumber uint32, room int, old, next venue.Calendar) {
	if shared(old, next) {
		return
	}
	for len(old) > 0 || len(next) > 0 {
		if len(next) == 0 || len(old) > 0 && old[0].Number() < next[0].Number() {
			s.budget.spend(pageWork)
			s.store.Delete(store.Calendars, pageNumber(venueNumber, room, old[0]))
			old = old[1:]
			continue
		}
		var was venue.Page
		if len(old) > 0 && old[0].Number() == next[0].Number() {
			was, old = old[0], old[1:]
		}
		if !shared(was, next[0]) && !slices.Equal(was, next[0]) {
			s.budget.spend(pageWork + len(next[0]))
			s.store.Put(store.Calendars, pageNumber(venueNumber, room, next[0]), &next[0])
		}
		next = next[1:]
	}
}

// pageWork is for writing or deleting a page, besides its seasons.
const pageWork = 4

// shared reports whether two lists are the same memory, which spares comparing them.
func shared[S ~[]E, E any](a, b S) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

// A page's record number is its venue's number, its room type's, and its own.
const roomBits, pageBits = 24, 12

func pageNumber(venueNumber uint32, room int, page venue.Page) uint64 {
	roomOfVenue := uint64(venueNumber)<<roomBits | uint64(room)%(1<<roomBits)
	return roomOfVenue<<pageBits | uint64(page.Number())%(1<<pageBits)
}

// loadVenues puts each venue together again.
func (s *State) loadVenues(file *store.Snapshot) {
	s.byID = make(map[string]*Ledger, s.head.LastVenue)
	next := &struct{ *venue.Venue }{new(venue.Venue)}
	for range file.Scan(store.Venues, next) {
		v := next.Venue
		s.addLedger(v).paged = !slices.ContainsFunc(v.Rooms(), func(room venue.Room) bool { return len(room.Calendar) > 0 })
		next.Venue = new(venue.Venue)
	}
	if len(s.ledgers) != int(s.head.LastVenue) {
		panic(fmt.Errorf("it has %d of its %d venues", len(s.ledgers), s.head.LastVenue))
	}
	var latest revision
	for number := range file.Scan(store.Revisions, &latest) {
		v := s.LedgerAt(uint32(number)).Venue
		v.Version, v.LastEvent = max(v.Version, latest.Version), max(v.LastEvent, latest.LastEvent)
	}
	var page venue.Page
	for number := range file.Scan(store.Calendars, &page) {
		v := s.LedgerAt(uint32(number >> (roomBits + pageBits))).Venue
		if room := v.Room(int(number >> pageBits % (1 << roomBits))); room != nil {
			room.Calendar = append(room.Calendar, page)
		}
		page = nil
	}
}

// keepCalendars gives each room type of a venue the calendar that it had.
func keepCalendars(old, v *venue.Venue) {
	rooms := v.Rooms()
	for i := range rooms {
		rooms[i].Calendar = calendarOf(old, rooms[i].Number)
	}
}

// roomsAffected names the room types that a change of a hotel adds, replaces or removes. If it does none
// of these, it is a change to what they all share.
func roomsAffected(old, v *venue.Venue) (affected []booking.Nights) {
	for _, room := range old.Rooms() {
		if now := v.Room(room.Number); now == nil || now.Version != room.Version {
			affected = append(affected, booking.Nights{RoomID: room.ID})
		}
	}
	for _, room := range v.Rooms() {
		if old.Room(room.Number) == nil {
			affected = append(affected, booking.Nights{RoomID: room.ID})
		}
	}
	if affected == nil {
		for _, room := range v.Rooms() {
			affected = append(affected, booking.Nights{RoomID: room.ID})
		}
	}
	return affected
}

// nightsChanged returns the nights that a stay takes or gives back. It is new if old is nil.
func (s *State) nightsChanged(old, r *booking.Reservation) []booking.Nights {
	var held []inventory.Claim
	if old != nil {
		held = old.Held()
	}
	if r.Stay == nil || slices.Equal(held, r.Held()) {
		return nil
	}
	return booking.NightsOf(s.LedgerAt(r.Venue).Venue, held, r.Held())
}
