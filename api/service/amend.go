package service

import (
	"cmp"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/searchcache"
)

// subject is a reservation that is being amended, and what a plan needs with it.
type subject struct {
	*booking.Reservation
	contact *booking.Contact
	place   *searchcache.Place
	now     int64
}

// amend carries out an action on a reservation. Plan, unless nil, adds what the
// action needs, and is called only if the reservation's status allows the action.
func (s *Service) amend(call *Call, id string, action booking.Action, body any, plan func(subject, *fsm.Amend) *booking.Refusal) (fsm.Result, error) {
	_, err := s.find(id)
	if hasCode(err, booking.NotFound) {
		// A node that no longer leads may not have it.
		if _, err = s.Prepare(call, Freshness{Strong: true}); err == nil {
			_, err = s.find(id)
		}
	}
	if err != nil {
		return fsm.Result{}, err
	}
	return s.write(call, call.request(action.String(), id, body), func(command *fsm.Command) *booking.Refusal {
		found, err := s.find(id)
		// The cache follows the state by a moment.
		if err != nil || !s.node.State().Await(found.Index, call.Deadline) {
			return booking.Refuse(booking.Unavailable, "this node is behind; retry with the same key")
		}
		r := subject{found.Reservation, found.Contact, s.basePlan(command, found.Venue.ID), s.now()}
		command.Basis.Reservation, command.Basis.ReservationVersion = r.Number, r.Version
		command.Amend = &fsm.Amend{Action: action}
		refusal := cmp.Or(broken(r.place), call.matches(r.Version))
		allowed := r.Allows(action) == nil || action == booking.NotePayment || action == booking.Arrive && r.Done(action)
		if refusal != nil || plan == nil || !allowed {
			return refusal
		}
		return plan(r, command.Amend)
	})
}

func (s *Service) find(id string) (found fsm.Result, err error) {
	err = s.node.State().View(func(state *fsm.State) {
		if r := state.Find(id); r != nil {
			found = state.Describe(r)
		}
	})
	if err == nil && found.Reservation == nil {
		err = booking.Refuse(booking.NotFound, "there is no reservation with this ID")
	}
	return found, err
}
