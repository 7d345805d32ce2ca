package fsm

import "github.com/maitred/maitred/fsm/outbox"

// venueTurns is a queue of outbox entries in which one venue's backlog does not delay the others' entries.
// The entries that name no venue, such as messages, count as one venue's.
type venueTurns struct {
	byVenue map[uint32]*venueEntries
	// earliest has the first entry of each venue, and owners has that venue's entries under the same number.
	earliest timerQueue
	owners   map[uint64]*venueEntries
}

type venueEntries struct {
	queue   timerQueue
	sending int
}

func newVenueTurns() venueTurns {
	return venueTurns{byVenue: map[uint32]*venueEntries{}, owners: map[uint64]*venueEntries{}}
}

func (t *venueTurns) add(e *outbox.Entry) {
	own := t.byVenue[e.Venue]
	if own == nil {
		own = new(venueEntries)
		t.byVenue[e.Venue] = own
	}
	t.withdraw(own)
	own.queue.add(e.DueAt, e.Number)
	if e.Status == outbox.Sending {
		own.sending++
	}
	t.enter(own)
}

func (t *venueTurns) remove(e *outbox.Entry) {
	own := t.byVenue[e.Venue]
	t.withdraw(own)
	own.queue.remove(e.DueAt, e.Number)
	if e.Status == outbox.Sending {
		own.sending--
	}
	t.enter(own)
}

func (t *venueTurns) enter(own *venueEntries) {
	if due, number, ok := own.queue.first(); ok {
		t.earliest.add(due, number)
		t.owners[number] = own
	}
}

func (t *venueTurns) withdraw(own *venueEntries) {
	if due, number, ok := own.queue.first(); ok {
		t.earliest.remove(due, number)
		delete(t.owners, number)
	}
}

// next returns the first due entry of the venue that has the fewest attempts under way.
// It passes over only venues that have some, and those are few.
func (t *venueTurns) next(now int64) (number uint64, due bool) {
	fewest := 0
	for candidate := range t.earliest.due(now) {
		if sending := t.owners[candidate].sending; !due || sending < fewest {
			number, due, fewest = candidate, true, sending
		}
		if fewest == 0 {
			break
		}
	}
	return number, due
}
