package service

import (
	"context"
	"time"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/history"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
)

const (
	// archiveWait bounds one reading of history blocks.
	archiveWait = 4 * time.Second
	// RetiredAtOnce bounds the retired reservations that one view collects, and so the blocks that one Open reads.
	RetiredAtOnce = wire.MaxPageSize + 1
	// MaxLookedAt bounds the work of one page of a list, which may then be short or empty and still have a next.
	MaxLookedAt = 4 * wire.MaxPageSize
)

// Found is a reservation as one view of the state had it. A retired one has only its Contact
// until Open reads its history block, which is too slow to do while apply waits.
type Found struct {
	fsm.Result
	// Retired is nil for a live reservation.
	Retired *fsm.Retired
	// Steps are its history. A live one has them only from LocateWithSteps.
	Steps []history.Step
}

// Look finds the reservation with a number, which must exist.
func Look(state *fsm.State, number uint64) Found {
	if r := state.Live(number); r != nil {
		return Found{Result: state.Describe(r)}
	}
	return LookAtRetired(state, state.Retired(number))
}

// LookAtRetired is Look for a reservation that is known to have retired.
func LookAtRetired(state *fsm.State, retired *fsm.Retired) Found {
	return Found{Result: fsm.Result{Index: state.Applied(), Contact: retired.Contact}, Retired: retired}
}

// Open completes the retired reservations in a list from their history blocks: all of them, or it refuses.
func (call *Call) Open(list []Found) error {
	var wanted []*fsm.Retired
	for i := range list {
		if retired := list[i].Retired; retired != nil {
			wanted = append(wanted, retired)
		}
	}
	if wanted == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), archiveWait)
	defer cancel()
	records, err := call.archive.Read(ctx, wanted)
	if err != nil {
		call.Log.Warn("history could not be read", "cause", err)
		return reason.ArchiveUnreadable()
	}
	for i := range list {
		if found := &list[i]; found.Retired != nil {
			r := &records[0].Reservation
			history.Rejoin(r, found.Retired.Trace)
			found.Reservation, found.Venue, found.Steps = r, call.Registry().At(r.Venue).Venue, records[0].Steps
			records = records[1:]
		}
	}
	return nil
}

// Find returns the reservation with an ID, live or retired.
func (call *Call) Find(id string) (fsm.Result, error) {
	found, err := call.Locate(id)
	return found.Result, err
}

// Locate is Find for a caller that must know whether the reservation has retired.
func (call *Call) Locate(id string) (Found, error) { return call.locate(id, false) }

// LocateWithSteps is Locate with the reservation's history.
func (call *Call) LocateWithSteps(id string) (Found, error) { return call.locate(id, true) }

func (call *Call) locate(id string, withSteps bool) (found Found, err error) {
	var retired []Found
	err = call.View(func(state *fsm.State) {
		if r := state.Find(id); r != nil {
			found.Result = state.Describe(r)
			return
		}
		for _, number := range state.RetiredWithID(id) {
			if r := state.Retired(number); r != nil && (r.Trace == nil || r.Trace.ID() == id) {
				retired = append(retired, LookAtRetired(state, r))
			}
		}
	})
	if err == nil && found.Reservation != nil && withSteps {
		found.Steps, err = call.Node.State().Steps(found.Reservation)
		if err == nil && found.Steps == nil {
			return call.locate(id, withSteps) // It has retired meanwhile.
		}
	}
	if err != nil || found.Reservation != nil {
		return found, err
	}
	for i := range retired {
		if err := call.Open(retired[i : i+1]); err != nil {
			return found, err
		}
		if retired[i].Reservation.ID() == id {
			return retired[i], nil
		}
	}
	return found, NoReservation()
}

// Behind refuses a write that this node's state is too old to plan.
func Behind() *refusal.Refusal {
	return reason.NodeBehind()
}

// NoReservation refuses an ID that no reservation has, or none that the caller sees.
func NoReservation() *refusal.Refusal {
	return reason.NoSuchReservation()
}
