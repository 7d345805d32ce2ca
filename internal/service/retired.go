package service

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/history"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/internal/archive"
	"github.com/maitred/maitred/internal/refusal"
)

const (
	// archiveWait bounds one reading of blocks.
	archiveWait = 4 * time.Second
	// retiredAtOnce bounds the retired reservations that one view finds, and so the blocks that one reading opens.
	retiredAtOnce = wire.MaxPageSize + 1
)

// StartHistory runs the upkeep of history, which works while the node leads.
func (s *Service) StartHistory(log *slog.Logger, registry prometheus.Registerer) (stop func()) {
	keeper := &archive.Keeper{Policy: s.history, Log: s.node, Bucket: s.bucket, Describe: func(r *booking.Reservation) (wire.Reservation, error) {
		return s.reservationDocument(fsm.Result{Venue: s.cache.At(r.Venue).Venue, Reservation: r, Contact: new(booking.Contact)}, nil)
	}}
	return keeper.Start(s.node, log, registry)
}

// sighting is a reservation as one view of the state saw it. One that has
// retired has only its contact, until it is opened outside the view.
type sighting struct {
	fsm.Result
	retired *fsm.Retired
	steps   []history.Step
}

// sight looks at a reservation that exists.
func sight(state *fsm.State, number uint64) sighting {
	if r := state.Live(number); r != nil {
		return sighting{Result: state.Describe(r)}
	}
	return sightRetired(state, state.Retired(number))
}

func sightRetired(state *fsm.State, retired *fsm.Retired) sighting {
	return sighting{Result: fsm.Result{Index: state.Applied(), Contact: retired.Contact}, retired: retired}
}

// open completes the sightings of retired reservations: all of them, or it refuses.
func (s *Service) open(sightings []sighting) error {
	var wanted []*fsm.Retired
	for i := range sightings {
		if retired := sightings[i].retired; retired != nil {
			wanted = append(wanted, retired)
		}
	}
	if wanted == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), archiveWait)
	defer cancel()
	records, err := s.archive.Read(ctx, wanted)
	if err != nil {
		s.log.Warn("history could not be read", "cause", err)
		return refusal.New(refusal.Unavailable, "this needs past reservations from the archive's bucket, which cannot be read now; retry, or tell the operator")
	}
	for i := range sightings {
		if seen := &sightings[i]; seen.retired != nil {
			r := &records[0].Reservation
			history.Rejoin(r, seen.retired.Trace)
			seen.Reservation, seen.Venue, seen.steps, records = r, s.cache.At(r.Venue).Venue, records[0].Steps, records[1:]
		}
	}
	return nil
}

// locate returns the reservation with an ID, wherever it lies. Live is called in the view that finds one live.
func (s *Service) locate(id string, live func(*fsm.State, *sighting)) (found sighting, err error) {
	var retired []sighting
	err = s.node.State().View(func(state *fsm.State) {
		if r := state.Find(id); r != nil {
			found.Result = state.Describe(r)
			live(state, &found)
			return
		}
		for _, number := range state.RetiredWithID(id) {
			if r := state.Retired(number); r != nil && (r.Trace == nil || r.Trace.ID() == id) {
				retired = append(retired, sightRetired(state, r))
			}
		}
	})
	for i := 0; i < len(retired) && err == nil && found.Reservation == nil; i++ {
		if err = s.open(retired[i : i+1]); err == nil && retired[i].Reservation.ID() == id {
			found = retired[i]
		}
	}
	if err == nil && found.Reservation == nil {
		err = noReservation()
	}
	return found, err
}

func (s *Service) sightID(id string) (sighting, error) {
	return s.locate(id, func(*fsm.State, *sighting) {})
}

// amendRetired answers as the state machine would, for an action that leaves a retired reservation as it is.
func amendRetired(call *Call, found fsm.Result, action booking.Action) (fsm.Result, error) {
	r := found.Reservation
	refused := call.matches(r.Version)
	if refused == nil && !r.Done(action) {
		if refused = r.Allows(action); refused == nil {
			refused = closedBooks()
		}
	}
	return found, refusalOrNil(refused)
}

func closedBooks() *refusal.Refusal {
	return refusal.New(refusal.WrongStatus, "this reservation began over %d days ago, and only its payments and fee can still change", fsm.SettleSeconds/(24*60*60))
}

// needsRecall reports whether an action can change a retired reservation.
func needsRecall(r *booking.Reservation, action booking.Action) bool {
	return action == booking.NotePayment || action == booking.WaiveFee && !r.Done(action) && r.Allows(action) == nil
}

// recall brings a retired reservation back to the live state, unless another call just has.
func (s *Service) recall(found sighting) error {
	record := history.Record{Reservation: *found.Reservation, Steps: found.steps}
	if _, err := s.node.Propose(&fsm.Command{Upkeep: &fsm.Upkeep{Recall: &fsm.Recall{Block: found.retired.Block, Record: record}}}); err != nil {
		return WriteError(err)
	}
	return nil
}

// repeatRetired answers the repeat of a booking under the caller's own ID, whose key lapsed when it retired.
func (s *Service) repeatRetired(o *order, result fsm.Result, refused error) (fsm.Result, error) {
	if no, ok := errors.AsType[*refusal.Refusal](refused); !ok || no.Passing() || no.Code == refusal.Unauthorized {
		return result, refused
	}
	var trace *booking.Reservation
	err := s.node.State().View(func(state *fsm.State) { trace = state.FindOutline(o.book.OwnID) })
	switch {
	case err != nil, trace == nil, trace.Request.Key != booking.Key{}, trace.Request.Digest == 0, trace.Request.Principal != o.request.Principal:
		return result, refused
	case trace.Request.Digest != o.request.Digest:
		return result, refusal.New(refusal.KeyReused, "this key was used for a different request; use a new key")
	}
	return s.find(o.book.OwnID)
}

// freeOfOldIDs refuses an own ID that was generated for a reservation so old that only its block knows it.
func (s *Service) freeOfOldIDs(id string) error {
	if !booking.LooksGenerated(id) {
		return nil
	}
	found, err := s.sightID(id)
	if err == nil && found.retired != nil && found.Reservation.OwnID == "" {
		return refusal.New(refusal.Exists, "a reservation has this ID already; choose another")
	} else if hasCode(err, refusal.NotFound) {
		return nil
	}
	return err
}

// retiredOn returns, in order, the numbers of a venue's reservations on some days that are not live.
func retiredOn(state *fsm.State, ledger *fsm.Ledger, days fsm.Days) []uint64 {
	return slices.DeleteFunc(state.RetiredAt(ledger, 0, days, math.MaxInt), ledger.Lists)
}

// openAll returns reservations that retiredOn found.
func (s *Service) openAll(numbers []uint64) (all []fsm.Result, err error) {
	for some := range slices.Chunk(numbers, retiredAtOnce) {
		sightings := make([]sighting, len(some))
		err = s.node.State().View(func(state *fsm.State) {
			for i, number := range some {
				sightings[i] = sight(state, number)
			}
		})
		if err == nil {
			err = s.open(sightings)
		}
		if err != nil {
			return nil, err
		}
		for _, seen := range sightings {
			all = append(all, seen.Result)
		}
	}
	return all, nil
}

// countersOn returns a copy of a venue's counters that is right for some days, though their reservations may have retired.
func (s *Service) countersOn(venueID string, days fsm.Days) (counters *inventory.Counters, err error) {
	var numbers []uint64
	err = s.node.State().View(func(state *fsm.State) {
		ledger := state.Ledger(venueID)
		counters, numbers = ledger.Counters.Clone(), retiredOn(state, ledger, days)
	})
	if err != nil {
		return nil, err
	}
	retired, err := s.openAll(numbers)
	for _, found := range retired {
		counters.Swap(nil, found.Reservation.Held())
	}
	return counters, err
}
