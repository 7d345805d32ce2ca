package service

import (
	"cmp"
	"slices"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/rules/restaurant"
)

// evening is what a sheet reads from the state.
type evening struct {
	// near is the reservations of the day and of those beside it, which can share its tables.
	near      []*booking.Reservation
	parties   []fsm.Result
	counters  *inventory.Counters
	quotes    map[uint64]*int
	truncated bool
	// retired is the day's other parties.
	retired []uint64
}

func readEvening(state *fsm.State, ledger *fsm.Ledger, day venue.Day, now int64) (e evening) {
	e.counters, e.quotes = ledger.Counters.Clone(), quotes(state, ledger, now)
	e.retired = retiredOn(state, ledger, fsm.Days{First: day, Last: day})
	for number := range ledger.Reservations(0, fsm.Days{First: day - 1, Last: day + 1}) {
		r := state.Reservation(number)
		if r.Status.Active() {
			e.near = append(e.near, r)
		}
		if r.Day != day || r.CancelReason == booking.Expired {
			continue
		}
		if e.truncated = len(e.parties) == maxOnSheet; e.truncated {
			break
		}
		e.parties = append(e.parties, state.Describe(r))
	}
	return e
}

func (s *Service) addRetired(e *evening) error {
	retired, err := s.openAll(e.retired[:min(len(e.retired), 2*maxOnSheet)])
	e.parties = append(e.parties, slices.DeleteFunc(retired, func(found fsm.Result) bool { return found.Reservation.CancelReason == booking.Expired })...)
	slices.SortFunc(e.parties, func(a, b fsm.Result) int { return cmp.Compare(a.Reservation.Number, b.Reservation.Number) })
	e.truncated = e.truncated || len(e.parties) > maxOnSheet || len(e.retired) > 2*maxOnSheet
	e.parties = e.parties[:min(len(e.parties), maxOnSheet)]
	return err
}

// Sheet returns a service day for the host: today's if day is zero. Text, if
// any, keeps the parties with it in their name or number.
func (s *Service) Sheet(id string, day venue.Day, text string) (sheet wire.Sheet, err error) {
	place, err := s.place(restaurants, id)
	if err != nil {
		return sheet, err
	}
	r, now := place.Restaurant, s.now()
	day = cmp.Or(day, r.Today(now))
	var e evening
	if err := s.node.State().View(func(state *fsm.State) { e = readEvening(state, state.Ledger(id), day, now) }); err != nil {
		return sheet, err
	}
	if err := s.addRetired(&e); err != nil {
		return sheet, err
	}
	sheet.Date, sheet.Truncated = rules.FormatDay(day), e.truncated
	reasons, sitting, wanted := tableJudge(r)(e.near, now), seatedAt(e.near), matching(text)
	// A party that stays on keeps its table from being suggested, though its slots have ended.
	occupied := func(name string) bool { return sitting[name] != nil && sitting[name].End <= now }
	slices.SortStableFunc(e.parties, func(a, b fsm.Result) int {
		return cmp.Compare(placeOnSheet(a.Reservation), placeOnSheet(b.Reservation))
	})
	for _, found := range e.parties {
		party, doc := found.Reservation, document(found, r.Zone)
		doc.Conflict, doc.QuotedMinutes = reasons[party.Number], e.quotes[party.Number]
		if party.Held() != nil {
			sheet.Covers += party.Party
			if party.Status.Active() && len(party.Tables) == 0 {
				doc.SuggestedTables = r.Suggest(&party.Terms, e.counters, occupied, now)
			}
		}
		switch {
		case !wanted(found.Contact):
		case party.Status == booking.Waiting:
			sheet.Waitlist = append(sheet.Waitlist, doc)
		default:
			sheet.Parties = append(sheet.Parties, doc)
		}
	}
	for name, seats := range restaurant.Names(place.Venue.Restaurant.Tables) {
		table := wire.SheetTable{Name: name, Seats: seats}
		if party := sitting[name]; party != nil && party.Day == day {
			table.ReservationID = party.ID()
		}
		sheet.Tables = append(sheet.Tables, table)
	}
	return sheet, nil
}

// placeOnSheet orders parties by start, and leaves the waitlist first come first.
func placeOnSheet(r *booking.Reservation) int64 {
	if r.Status == booking.Waiting {
		return 0
	}
	return r.Start
}

// seatedAt returns the latest party that sat down at each named table and has not left.
func seatedAt(reservations []*booking.Reservation) map[string]*booking.Reservation {
	sitting := map[string]*booking.Reservation{}
	for _, r := range reservations {
		for _, name := range r.Tables {
			if r.Status == booking.Arrived && (sitting[name] == nil || sitting[name].Start < r.Start) {
				sitting[name] = r
			}
		}
	}
	return sitting
}
