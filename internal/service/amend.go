package service

import (
	"cmp"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/internal/refusal"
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
func (s *Service) amend(call *Call, id string, action booking.Action, body any, plan func(subject, *fsm.Amend) *refusal.Refusal) (fsm.Result, error) {
	var seen sighting
	err := s.caughtUpIfNeeded(call, refusal.NotFound, func() (err error) {
		seen, err = s.sightID(id)
		return err
	})
	if err == nil && seen.retired != nil {
		if !needsRecall(seen.Reservation, action) {
			return amendRetired(call, seen.Result, action)
		}
		err = s.recall(seen)
	}
	if err != nil {
		return fsm.Result{}, err
	}
	return s.write(call, call.request(action.String(), id, body), func(command *fsm.Command) *refusal.Refusal {
		found, err := s.sightID(id)
		// The cache follows the state by a moment.
		if err != nil || found.retired != nil || !s.node.State().Await(found.Index, call.Deadline) {
			return behind()
		}
		r := subject{found.Reservation, found.Contact, s.basePlan(command, found.Venue.ID), s.now()}
		command.Basis.Reservation, command.Basis.ReservationVersion = r.Number, r.Version
		// The address that let a guest or a link in may have changed. From here on, the basis guards it.
		if !s.sees(call, found.Result) {
			return noReservation()
		}
		command.Amend = &fsm.Amend{Action: action}
		refused := cmp.Or(broken(r.place), call.matches(r.Version))
		allowed := r.Allows(action) == nil || action == booking.NotePayment || (action == booking.Arrive || action == booking.Keep) && r.Done(action)
		if refused != nil || plan == nil || !allowed {
			return refused
		}
		return plan(r, command.Amend)
	})
}

func behind() *refusal.Refusal {
	return refusal.New(refusal.Unavailable, "this node is behind; retry with the same key")
}

func noReservation() *refusal.Refusal {
	return refusal.New(refusal.NotFound, "there is no reservation with this ID")
}

// find returns the reservation with an ID, live or retired.
func (s *Service) find(id string) (fsm.Result, error) {
	found, err := s.sightID(id)
	return found.Result, err
}
