package reservations

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/access"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/searchcache/names"
)

// Filter narrows a list of reservations. A field that is zero keeps them all.
type Filter struct {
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
	// RefundFailed keeps those with a refund that failed and is still due.
	RefundFailed bool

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
	// reservationsPerView bounds how long apply waits for a list.
	reservationsPerView = 125
	// fewestOpened keeps a small page from opening history blocks one after another.
	fewestOpened = 64
)

// List returns the reservations that the caller sees, in order of creation.
func List(call *service.Call, filter Filter, paging service.Paging) (Page, error) {
	return ListAmong(call, &filter, paging, func(state *fsm.State, after uint64) (iter.Seq[uint64], *refusal.Refusal) {
		return filter.candidates(state, call, after)
	})
}

// Candidates yields, in order, the numbers above after that a list is to look at.
// It need not yield more than reservationsPerView+1.
type Candidates func(state *fsm.State, after uint64) (iter.Seq[uint64], *refusal.Refusal)

// ListAmong is List for a caller who has worked out which reservations may be seen.
func ListAmong(call *service.Call, filter *Filter, paging service.Paging, among Candidates) (Page, error) {
	var page Page
	filter.now = call.Now()
	found := collector{Filter: filter, wanted: Matching(filter.Text), most: paging.Limit + 1, through: paging.After, more: true}
	for found.more && !found.full() {
		var refused *refusal.Refusal
		err := call.View(func(state *fsm.State) {
			var numbers iter.Seq[uint64]
			numbers, refused = among(state, found.through)
			if refused == nil {
				found.collect(state, numbers)
			}
		})
		if err := cmp.Or(err, service.AsError(refused)); err != nil {
			return page, err
		}
	}
	if found.more {
		page.Next = service.Cursor(found.through)
	}
	seen := found.seen
	page.Items = make([]Reservation, 0, min(len(seen), paging.Limit))
	// No more blocks are opened than it takes to fill the page.
	for some := range slices.Chunk(seen, max(paging.Limit+1, fewestOpened)) {
		if err := call.Open(some); err != nil {
			return page, err
		}
		for _, item := range some {
			if !filter.keeps(item.Reservation) {
				continue
			} else if len(page.Items) == paging.Limit {
				page.Next = service.Cursor(item.Reservation.Number - 1)
				return page, nil
			}
			doc, err := Describe(call, item.Result, nil)
			if err != nil {
				return page, err
			}
			page.Items = append(page.Items, doc)
		}
	}
	return page, nil
}

// collector gathers a page over several views: up to most live reservations that the filter keeps,
// and the retired ones between them that it may keep once they are opened.
type collector struct {
	*Filter
	wanted func(*booking.Contact) bool
	most   int

	seen         []service.Found
	looked, live int
	// through is the last number looked at, and more means that there are others.
	through uint64
	more    bool
}

func (c *collector) full() bool {
	return c.looked == service.MaxLookedAt || c.live == c.most || len(c.seen)-c.live == service.RetiredAtOnce
}

// collect does one view's share of the work.
func (c *collector) collect(state *fsm.State, numbers iter.Seq[uint64]) {
	enough, work := c.looked+reservationsPerView, 0
	for number := range numbers {
		if c.looked == enough || work >= fsm.PartWork || c.full() {
			return
		}
		c.looked, c.through = c.looked+1, number
		r := state.Live(number)
		if r != nil {
			work += fsm.Work(r)
		}
		if r != nil && c.keeps(r) {
			if found := state.Describe(r); c.wanted(found.Contact) {
				c.seen, c.live = append(c.seen, service.Found{Result: found}), c.live+1
			}
		} else if r == nil && c.reachesPast() {
			if retired := state.Retired(number); c.wanted(retired.Contact) && c.mayKeep(retired.Trace) {
				c.seen = append(c.seen, service.LookAtRetired(state, retired))
			}
		}
	}
	c.more = false
}

// reachesPast reports whether a retired reservation could be kept. If not, the list needs no bucket.
func (f *Filter) reachesPast() bool {
	active := f.Active != nil && *f.Active || f.Status != 0 && f.Status.Active()
	return !active && int64(f.Day)*rules.DaySeconds+fsm.SettleSeconds <= f.now
}

func (f *Filter) mayKeep(trace *booking.Reservation) bool {
	return trace == nil || cmp.Or(f.venue, trace.Venue) == trace.Venue && cmp.Or(f.Status, trace.Status) == trace.Status
}

// candidates yields only reservations that the caller sees, and reads no others.
func (f *Filter) candidates(state *fsm.State, call *service.Call, after uint64) (iter.Seq[uint64], *refusal.Refusal) {
	k, id, venues := service.Restaurants, f.RestaurantID, call.Venues
	if f.HotelID != "" {
		k, id = service.Hotels, f.HotelID
	}
	if id != "" {
		if !call.Reaches(id) {
			return nil, call.May(service.SeeAsStaff, id)
		}
		ledger := state.Ledger(id)
		if ledger == nil || service.KindOf(ledger.Venue) != k {
			return nil, service.Usable(nil, k)
		}
		f.venue, venues = ledger.Venue.Number, []string{id}
	}
	var lists []iter.Seq[uint64]
	switch {
	case call.Role == access.Partner:
		lists = append(lists, state.ReservationsBy(call.Principal, after))
		if f.reachesPast() {
			lists = append(lists, slices.Values(state.RetiredBy(call.Principal, after, reservationsPerView+1)))
		}
		return service.Merged(lists), nil
	case call.Role == access.Guest:
		return OfGuest(state, call.Address, after), nil
	case call.Role == access.Link:
		return service.Between(max(after+1, call.Secret.Number), call.Secret.Number), nil
	case call.Role == access.Admin && id == "":
		return service.Between(after+1, state.LastReservation()), nil
	}
	days := fsm.DaysFrom(0)
	if f.Day != 0 {
		days = fsm.Days{First: f.Day, Last: f.Day}
	}
	for _, id := range venues {
		if ledger := state.Ledger(id); ledger != nil && call.Can(service.SeeAsStaff, id) {
			lists = append(lists, ledger.Reservations(after, days))
			if f.reachesPast() {
				lists = append(lists, slices.Values(state.RetiredAt(ledger, after, days, reservationsPerView+1)))
			}
		}
	}
	return service.Merged(lists), nil
}

// OfGuest yields the numbers of the reservations that have an address, or that its account made.
func OfGuest(state *fsm.State, address string, after uint64) iter.Seq[uint64] {
	lists := []iter.Seq[uint64]{state.ReservationsOf(address, after)}
	if account := state.AccountAt(address); account != nil {
		lists = append(lists, state.ReservationsBy(account.Principal(), after))
	}
	return service.Merged(lists)
}

func (f *Filter) keeps(r *booking.Reservation) bool {
	switch {
	case f.venue != 0 && r.Venue != f.venue, f.Active != nil && r.Status.Active() != *f.Active:
		return false
	case f.Status != 0 && r.Status != f.Status, f.Status == 0 && f.View != "" && r.Held() == nil:
		return false
	case f.RefundFailed && r.FailedRefunds() == 0:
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

// Matching returns a test for the guests whose name has each word of a text,
// whatever the case and accents, or whose number has its digits.
func Matching(text string) func(*booking.Contact) bool {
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
