package fsm

import (
	"slices"
	"sort"

	"github.com/maitred/maitred/fsm/booking"
)

// timersPerEntry bounds what one entry fires from each queue, so that a crowd
// of timers delays no booking. Replay depends on it: change it only behind a new Version.
const timersPerEntry = 128

// timerQueue holds the numbers of reservations by when their timer is due. Its
// order depends only on what it holds, so a restart rebuilds it exactly.
type timerQueue struct {
	groups []timerGroup // latest first
}

type timerGroup struct {
	due     int64
	numbers []uint64 // ascending
	// highest is no lower than any of them. It spares an append a wait for memory.
	highest uint64
}

func (q *timerQueue) find(due int64) (int, bool) {
	i := sort.Search(len(q.groups), func(i int) bool { return q.groups[i].due <= due })
	return i, i < len(q.groups) && q.groups[i].due == due
}

func (q *timerQueue) add(due int64, number uint64) {
	i, found := q.find(due)
	if !found {
		q.groups = slices.Insert(q.groups, i, timerGroup{due: due})
	}
	g := &q.groups[i]
	if number > g.highest {
		g.numbers, g.highest = append(g.numbers, number), number
		return
	}
	at, _ := slices.BinarySearch(g.numbers, number)
	g.numbers = slices.Insert(g.numbers, at, number)
}

func (q *timerQueue) remove(due int64, number uint64) {
	i, _ := q.find(due)
	g := &q.groups[i]
	at, _ := slices.BinarySearch(g.numbers, number)
	if g.numbers = slices.Delete(g.numbers, at, at+1); len(g.numbers) == 0 {
		q.groups = slices.Delete(q.groups, i, i+1)
	}
}

// next returns a reservation whose timer is the earliest, if that is due.
func (q *timerQueue) next(now int64) (number uint64, due bool) {
	if len(q.groups) == 0 {
		return 0, false
	}
	g := &q.groups[len(q.groups)-1]
	return g.numbers[len(g.numbers)-1], g.due <= now
}

func (s *State) queue(action booking.Action) *timerQueue {
	if action == booking.Expire || action == booking.Review {
		return &s.holds
	}
	return &s.timers
}

func (s *State) fireTimers() {
	for _, queue := range [...]*timerQueue{&s.holds, &s.timers} {
		for range timersPerEntry {
			number, due := queue.next(s.now())
			if !due {
				break
			}
			r := s.Reservation(number)
			switch action, _ := r.Timer(); action {
			case booking.Review:
				s.review(r)
			case booking.Remind:
				s.remind(r)
			default:
				s.carryOn(r, action)
			}
		}
	}
}

// carryOn carries out an action that nobody asked for.
func (s *State) carryOn(old *booking.Reservation, action booking.Action) {
	r := *old
	r.Do(action, s.now())
	s.save(old, &r, booking.Event{Action: action})
}

func (s *State) timersDue() bool {
	_, holds := s.holds.next(s.now())
	_, others := s.timers.next(s.now())
	return holds || others || s.sweep.unfinished
}
