package feed

import (
	"iter"
	"slices"

	"github.com/maitred/maitred/fsm"
)

// tracer finds a few venues' events, or a partner's, without reading the others'. Each
// venue and reservation names its newest event, and each event the one before it.
type tracer struct {
	// It wants the first limit events above after, up to last.
	after, last uint64
	limit       int
	// budget is the records that it may yet read. Reading the feed itself would take no more.
	budget int

	// What is still to read: the next event of each chain that it has begun, and reservations in order.
	chains, reservations []uint64
	found                []uint64
	// created counts the reservations whose first events it has found.
	created int
}

// trace is read for a reader who has few reservations among many events. For any other it is not done.
func (f *Feed) trace(filter *Filter, after uint64, limit int) (page Page, done bool, err error) {
	if len(filter.Venues) == 0 && filter.Maker == "" {
		return page, false, nil
	}
	t := tracer{after: after, limit: limit}
	err = f.view(after, func(state *fsm.State) { t.begin(state, filter) })
	for err == nil && t.budget > 0 && !t.finished() {
		err = f.view(after, t.advance)
	}
	if err != nil || !t.finished() {
		return page, false, err
	}
	slices.Sort(t.found)
	if page.Through = t.last; len(t.found) > limit {
		t.found = t.found[:limit]
		page.Through, page.More = t.found[limit-1], true
	}
	for some := range slices.Chunk(t.found, eventsPerView) {
		err := f.view(after, func(state *fsm.State) {
			for _, seq := range some {
				page.offer(state, filter, seq, state.Event(seq))
			}
		})
		if err != nil {
			return Page{}, false, err
		}
	}
	return page, true, nil
}

func (t *tracer) begin(state *fsm.State, filter *Filter) {
	t.last = state.FeedSpan().Last
	t.budget = int(min(t.last-t.after, maxLookedAt))
	if filter.Maker != "" {
		t.take(state.MaybeBy(filter.Maker))
		return
	}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(filter.Venues))) {
		if ledger := state.Ledger(id); ledger != nil {
			t.follow(ledger.Venue.LastEvent)
			t.take(ledger.Reservations(0, fsm.DaysFrom(0)))
		}
	}
	slices.Sort(t.reservations)
}

// take gives up unless there is budget for each reservation and an event of it.
func (t *tracer) take(reservations iter.Seq[uint64]) {
	for number := range reservations {
		if t.reservations = append(t.reservations, number); 2*len(t.reservations) > t.budget {
			t.budget = 0
			return
		}
	}
}

func (t *tracer) follow(seq uint64) {
	if seq > t.after {
		t.chains = append(t.chains, seq)
	}
}

// finished need not wait for every reservation: a later one has no event before an earlier one's first.
func (t *tracer) finished() bool {
	return len(t.chains) == 0 && (len(t.reservations) == 0 || t.created > t.limit)
}

// advance does one view's share of the work.
func (t *tracer) advance(state *fsm.State) {
	for enough := max(t.budget-eventsPerView, 0); t.budget > enough && !t.finished(); t.budget-- {
		if len(t.chains) == 0 {
			// One that has retired has no events in the feed.
			if r := state.Live(t.reservations[0]); r != nil {
				t.follow(r.LastEvent)
			}
			t.reservations = t.reservations[1:]
			continue
		}
		seq := t.chains[0]
		event := state.Event(seq)
		if t.chains = t.chains[1:]; seq <= t.last {
			t.found = append(t.found, seq)
		}
		if t.follow(event.Previous); event.Previous == 0 && event.Reservation != 0 {
			t.created++
		}
	}
}
