package booking

import (
	"slices"

	"github.com/maitred/maitred/fsm/inventory"
)

// Status is where a reservation stands in its life cycle.
type Status uint8

const (
	Reserved Status = iota + 1
	Booked
	Confirmed
	Arrived
	Completed
	Cancelled
	NoShow
	endOfStatuses
)

func (s Status) String() string {
	return [...]string{"", "reserved", "booked", "confirmed", "arrived", "completed", "cancelled", "no_show"}[s]
}

// Known reports whether this build has such a status.
func (s Status) Known() bool { return s > 0 && s < endOfStatuses }

// Active reports whether the reservation is still to come or under way.
func (s Status) Active() bool { return s != Completed && s != Cancelled && s != NoShow }

// ParseStatus is the reverse of String.
func ParseStatus(name string) (Status, bool) {
	for s := Reserved; s.Known(); s++ {
		if s.String() == name {
			return s, true
		}
	}
	return 0, false
}

// CancelReason says why a reservation was cancelled.
type CancelReason uint8

const (
	ByGuest CancelReason = iota + 1
	ByVenue
	Expired
	PaymentFailed
)

func (r CancelReason) String() string {
	return [...]string{"", "guest", "venue", "expired", "payment_failed"}[r]
}

// Action is something that happens to a reservation.
type Action uint8

const (
	Create Action = iota + 1
	CancelByGuest
	CancelByVenue
	Expire
	EndFreeCancellation
	Arrive
	Complete
	MarkNoShow
	UndoNoShow
	Change
	Confirm
	endOfActions
)

// Known reports whether this build has such an action.
func (a Action) Known() bool { return a > 0 && a < endOfActions }

type transition struct {
	verb string
	from []Status
	// to is zero where the status stays.
	to     Status
	reason CancelReason
}

// transitions is the only table of status changes.
var transitions = func() [endOfActions]transition {
	coming := []Status{Reserved, Booked, Confirmed}
	expected := []Status{Booked, Confirmed}
	return [...]transition{
		Create:              {verb: "made again"},
		CancelByGuest:       {"cancelled", coming, Cancelled, ByGuest},
		CancelByVenue:       {"cancelled", coming, Cancelled, ByVenue},
		Expire:              {"expired", []Status{Reserved}, Cancelled, Expired},
		EndFreeCancellation: {verb: "made firm", from: []Status{Booked}, to: Confirmed},
		Arrive:              {verb: "marked as arrived", from: expected, to: Arrived},
		Complete:            {verb: "completed", from: []Status{Booked, Confirmed, Arrived}, to: Completed},
		MarkNoShow:          {verb: "marked as a no-show", from: expected, to: NoShow},
		UndoNoShow:          {verb: "brought back from a no-show", from: []Status{NoShow}, to: Booked},
		Change:              {verb: "changed", from: []Status{Reserved, Booked, Confirmed, Arrived}},
		Confirm:             {verb: "confirmed", from: expected},
	}
}()

// Done reports whether the action has had its effect already, so that
// repeating it changes nothing and is no error.
func (r *Reservation) Done(action Action) bool {
	if action == Confirm {
		return r.GuestConfirmedAt != 0 && r.Status.Active()
	}
	return transitions[action].to == r.Status
}

// Allows refuses an action that the reservation's status rules out.
func (r *Reservation) Allows(action Action) *Refusal {
	if t := &transitions[action]; !slices.Contains(t.from, r.Status) {
		return Refuse(WrongStatus, "a reservation that is %s cannot be %s", r.Status, t.verb)
	}
	return nil
}

// Do carries out an action that the reservation Allows.
func (r *Reservation) Do(action Action, now int64) {
	if action == Confirm {
		r.GuestConfirmedAt = now
	}
	if t := &transitions[action]; t.to != 0 {
		r.Status, r.CancelReason = t.to, t.reason
	}
}

// Held returns the claims that count against the inventory. A completed
// reservation keeps what it used.
func (r *Reservation) Held() []inventory.Claim {
	if r.Status == Cancelled || r.Status == NoShow {
		return nil
	}
	return r.Claims
}

// Timer returns what happens to the reservation next if nobody acts, and when.
// The action is zero if nothing does.
func (r *Reservation) Timer() (Action, int64) {
	switch r.Status {
	case Reserved:
		return Expire, r.ExpiresAt
	case Booked:
		return EndFreeCancellation, r.FreeCancelUntil
	case Confirmed, Arrived:
		return Complete, r.CloseAt
	}
	return 0, 0
}
