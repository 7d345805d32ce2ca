package reservations

import (
	"errors"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/history"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/service"
)

// amendRetired answers as the state machine would, for an action that leaves a retired reservation as it is.
func amendRetired(call *service.Call, found fsm.Result, action booking.Action) (fsm.Result, error) {
	r := found.Reservation
	refused := call.Matches(r.Version)
	if refused == nil && !r.Done(action) {
		if refused = r.Allows(action); refused == nil {
			refused = settled()
		}
	}
	return found, service.AsError(refused)
}

func settled() *refusal.Refusal {
	return reason.Settled(fsm.SettleSeconds / (24 * 60 * 60))
}

// needsRecall reports whether an action can change a retired reservation.
func needsRecall(r *booking.Reservation, action booking.Action) bool {
	return action == booking.NotePayment || action == booking.Adjust ||
		action == booking.WaiveFee && !r.Done(action) && r.Allows(action) == nil
}

// Recall brings a retired reservation back to the live state, unless another call just has.
func Recall(call *service.Call, found service.Found) error {
	record := history.Record{Reservation: *found.Reservation, Steps: found.Steps}
	upkeep := &fsm.Upkeep{Recall: &fsm.Recall{Block: found.Retired.Block, Record: record}}
	if _, err := call.Node.Propose(&fsm.Command{Upkeep: upkeep}); err != nil {
		return service.WriteError(err)
	}
	return nil
}

// repeatRetired answers the repeat of a booking under the caller's own ID, whose key lapsed when it retired.
func repeatRetired(call *service.Call, o *order, result fsm.Result, refused error) (fsm.Result, error) {
	if no, ok := errors.AsType[*refusal.Refusal](refused); !ok || no.Passing() || no.Code == refusal.Unauthorized {
		return result, refused
	}
	var trace *booking.Reservation
	err := call.View(func(state *fsm.State) { trace = state.FindOutline(o.book.OwnID) })
	switch {
	case err != nil, trace == nil, trace.Request.Principal != o.request.Principal:
		return result, refused
	case trace.Request.Key != booking.Key{}, trace.Request.Digest == 0:
		return result, refused
	case trace.Request.Digest != o.request.Digest:
		return result, reason.KeyReused()
	}
	return call.Find(o.book.OwnID)
}

// repeatRetiredBatch is repeatRetired for an atomic batch. It returns nil unless every write repeats a booking.
func repeatRetiredBatch(call *service.Call, writes []Pending) (repeated []Reservation, err error) {
	for _, write := range writes {
		o, books := write.refusals.(*order)
		if !books || o.book.OwnID == "" {
			return nil, nil
		}
		var made *booking.Reservation
		err := call.View(func(state *fsm.State) { made = state.FindOutline(o.book.OwnID) })
		if err != nil || made == nil || made.Request.Principal != o.request.Principal || made.Request.Digest != o.request.Digest {
			return nil, err
		}
		r, err := Get(call, o.book.OwnID)
		if err != nil {
			return nil, err
		}
		repeated = append(repeated, r)
	}
	return repeated, nil
}

// freeOfOldIDs refuses an own ID that was generated for a reservation so old that only its block knows it.
func freeOfOldIDs(call *service.Call, id string) error {
	if !booking.LooksGenerated(id) {
		return nil
	}
	found, err := call.Locate(id)
	if err == nil && found.Retired != nil && found.Reservation.OwnID == "" {
		return reason.ReservationIDTaken()
	} else if service.HasCode(err, refusal.NotFound) {
		return nil
	}
	return err
}
