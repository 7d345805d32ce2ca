package service

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/access"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/searchcache/names"
)

// ReservationFilter narrows a list of reservations. What is zero does not.
type ReservationFilter struct {
	RestaurantID, HotelID string
	// Day keeps the tables of a service day, and the stays that have its night.
	Day venue.Day
	// View instead keeps the guests who come, go or stay on Day.
	View   View
	Status booking.Status
	// Text is part of a guest's name or number.
	Text string
	// Active keeps the reservations that are still to come or under way, or else those that are over.
	Active *bool

	// venue is the number of the one that is named.
	venue uint32
	now   int64
}

// View is one of the front desk's lists for a day.
type View string

const (
	Arrivals   View = "arrivals"
	Departures View = "departures"
	InHouse    View = "in_house"
)

const (
	// maxLookedAt bounds the work of one page, which may then be short or empty and still have a next.
	maxLookedAt = 4 * wire.MaxPageSize
	// reservationsPerView bounds how long apply waits for a list.
	reservationsPerView = 125
)

// fewestOpened keeps a small page from opening blocks one after another.
const fewestOpened = 64

// Reservations lists the reservations that the caller sees, in order of creation.
func (s *Service) Reservations(call *Call, filter ReservationFilter, paging Paging) (wire.Page[wire.Reservation], error) {
	return s.listReservations(&filter, paging, func(state *fsm.State, after uint64) (iter.Seq[uint64], *refusal.Refusal) {
		return filter.candidates(state, call, after)
	})
}

// candidates yields, in order, the numbers above after that a list is to look at. It may end after one more than a view takes.
type candidates func(state *fsm.State, after uint64) (iter.Seq[uint64], *refusal.Refusal)

func (s *Service) listReservations(filter *ReservationFilter, paging Paging, among candidates) (page wire.Page[wire.Reservation], err error) {
	filter.now = s.now()
	found := sieve{ReservationFilter: filter, wanted: matching(filter.Text), most: paging.Limit + 1, through: paging.After, more: true}
	for found.more && !found.full() {
		var refused *refusal.Refusal
		err = s.node.State().View(func(state *fsm.State) {
			var numbers iter.Seq[uint64]
			if numbers, refused = among(state, found.through); refused == nil {
				found.sift(state, numbers)
			}
		})
		if err = cmp.Or(err, refusalOrNil(refused)); err != nil {
			return page, err
		}
	}
	if found.more {
		page.Next = cursor(found.through)
	}
	seen := found.seen
	page.Items = make([]wire.Reservation, 0, min(len(seen), paging.Limit))
	// No more blocks are opened than it takes to fill the page.
	for some := range slices.Chunk(seen, max(paging.Limit+1, fewestOpened)) {
		if err := s.open(some); err != nil {
			return page, err
		}
		for _, item := range some {
			if !filter.keeps(item.Reservation) {
				continue
			} else if len(page.Items) == paging.Limit {
				page.Next = cursor(item.Reservation.Number - 1)
				return page, nil
			}
			doc, err := s.reservationDocument(item.Result, nil)
			if page.Items = append(page.Items, doc); err != nil {
				return page, err
			}
		}
	}
	return page, nil
}

// sieve collects up to most live reservations that a filter keeps, and the retired ones among them that it may keep.
type sieve struct {
	*ReservationFilter
	wanted func(*booking.Contact) bool
	most   int

	seen         []sighting
	looked, live int
	// through is the last number looked at, and more means that there are others.
	through uint64
	more    bool
}

func (v *sieve) full() bool {
	return v.looked == maxLookedAt || v.live == v.most || len(v.seen)-v.live == retiredAtOnce
}

// sift does one view's share of the work.
func (v *sieve) sift(state *fsm.State, numbers iter.Seq[uint64]) {
	enough := v.looked + reservationsPerView
	for number := range numbers {
		if v.looked == enough || v.full() {
			return
		}
		v.looked, v.through = v.looked+1, number
		r := state.Live(number)
		if r != nil && v.keeps(r) {
			if found := state.Describe(r); v.wanted(found.Contact) {
				v.seen, v.live = append(v.seen, sighting{Result: found}), v.live+1
			}
		} else if r == nil && v.reachesPast() {
			if retired := state.Retired(number); v.wanted(retired.Contact) && v.mayKeep(retired.Trace) {
				v.seen = append(v.seen, sightRetired(state, retired))
			}
		}
	}
	v.more = false
}

// reachesPast reports whether a retired reservation could be kept. If not, the list needs no bucket.
func (f *ReservationFilter) reachesPast() bool {
	active := f.Active != nil && *f.Active || f.Status != 0 && f.Status.Active()
	return !active && int64(f.Day)*rules.DaySeconds+fsm.SettleSeconds <= f.now
}

func (f *ReservationFilter) mayKeep(trace *booking.Reservation) bool {
	return trace == nil || cmp.Or(f.venue, trace.Venue) == trace.Venue && cmp.Or(f.Status, trace.Status) == trace.Status
}

// candidates yields only reservations that the caller sees, and reads no others.
func (f *ReservationFilter) candidates(state *fsm.State, call *Call, after uint64) (iter.Seq[uint64], *refusal.Refusal) {
	k, id, venues := restaurants, f.RestaurantID, call.venues
	if f.HotelID != "" {
		k, id = hotels, f.HotelID
	}
	if id != "" {
		if !call.reaches(id) {
			return nil, call.may(seeAsStaff, id)
		}
		ledger := state.Ledger(id)
		if ledger == nil || kindOf(ledger.Venue) != k {
			return nil, usable(nil, k)
		}
		f.venue, venues = ledger.Venue.Number, []string{id}
	}
	var lists []iter.Seq[uint64]
	switch {
	case call.Role == access.Partner:
		if lists = append(lists, state.ReservationsBy(call.Principal, after)); f.reachesPast() {
			lists = append(lists, slices.Values(state.RetiredBy(call.Principal, after, reservationsPerView+1)))
		}
		return merged(lists), nil
	case call.Role == access.Guest:
		return person{address: call.address}.reservations(state, after), nil
	case call.Role == access.Link:
		return between(max(after+1, call.secret.Number), call.secret.Number), nil
	case call.Role == access.Admin && id == "":
		return between(after+1, state.LastReservation()), nil
	}
	days := fsm.DaysFrom(0)
	if f.Day != 0 {
		days = fsm.Days{First: f.Day, Last: f.Day}
	}
	for _, id := range venues {
		if ledger := state.Ledger(id); ledger != nil && call.can(seeAsStaff, id) {
			if lists = append(lists, ledger.Reservations(after, days)); f.reachesPast() {
				lists = append(lists, slices.Values(state.RetiredAt(ledger, after, days, reservationsPerView+1)))
			}
		}
	}
	return merged(lists), nil
}

func between(first, last uint64) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for number := first; number <= last && yield(number); number++ {
		}
	}
}

// merged yields the numbers of ascending lists in order, each once. It reads a list only as far as it must.
func merged(lists []iter.Seq[uint64]) iter.Seq[uint64] {
	if len(lists) == 0 {
		return between(1, 0)
	} else if len(lists) == 1 {
		return lists[0]
	}
	return func(yield func(uint64) bool) {
		next, stop := iter.Pull(merged(lists[len(lists)/2:]))
		defer stop()
		other, more := next()
		for number := range merged(lists[:len(lists)/2]) {
			for ; more && other <= number; other, more = next() {
				if other < number && !yield(other) {
					return
				}
			}
			if !yield(number) {
				return
			}
		}
		for more && yield(other) {
			other, more = next()
		}
	}
}

func firstOf(list iter.Seq[uint64], most int) (numbers []uint64) {
	for number := range list {
		if numbers = append(numbers, number); len(numbers) == most {
			break
		}
	}
	return numbers
}

func (f *ReservationFilter) keeps(r *booking.Reservation) bool {
	switch {
	case f.venue != 0 && r.Venue != f.venue, f.Active != nil && r.Status.Active() != *f.Active:
		return false
	case f.Status != 0 && r.Status != f.Status, f.Status == 0 && f.View != "" && r.Held() == nil:
		return false
	case f.View == Arrivals:
		return r.Day == f.Day
	case f.View == Departures:
		return r.Departure() == f.Day
	case f.View == InHouse:
		return r.Day <= f.Day && f.Day < r.Departure()
	}
	return f.Day == 0 || r.Day == f.Day || r.Day < f.Day && f.Day < r.Departure()
}

// matching returns a test for the guests whose name has each word of a text,
// whatever the case and accents, or whose number has its digits.
func matching(text string) func(*booking.Contact) bool {
	words := strings.Fields(names.Fold(text))
	// A trunk prefix is left out, so that 020 7946 finds +44 20 7946.
	digits := cmp.Or(strings.TrimLeft(rules.Digits(text), "0"), rules.Digits(text))
	if strings.ContainsFunc(text, unicode.IsLetter) {
		digits = ""
	}
	return func(contact *booking.Contact) bool {
		if digits != "" && strings.Contains(rules.Digits(contact.Phone), digits) {
			return true
		}
		for _, word := range words {
			if !strings.Contains(names.Fold(contact.Name), word) {
				return false
			}
		}
		return true
	}
}
