package service

import (
	"errors"
	"slices"
	"time"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/codec"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/raftnode"
)

// partBytes is the size at which a batch that is not atomic is cut, so that others' writes come in between.
const partBytes = 56 << 10

// Intent is a write that has been checked, and is still to be planned and decided.
type Intent struct {
	Request booking.Request
	Plan    Plan
}

// Outcome is what Write would return for an intent.
type Outcome struct {
	Result fsm.Result
	Err    error
}

// batch gathers planned items into a command.
type batch struct {
	call  *Call
	items []fsm.Item
	bytes int

	// These are memory for one item at a time.
	planning fsm.Command
	sizer    codec.Codec
	scratch  []byte
}

func newBatch(call *Call, items int) batch {
	return batch{call: call, items: make([]fsm.Item, 0, items)}
}

// plan returns an intent's item or, if the cluster cannot take it now, why not.
func (b *batch) plan(intent Intent) (fsm.Item, *refusal.Refusal) {
	command := &b.planning
	refused := b.call.plan(command, intent.Request, intent.Plan)
	if refused != nil && refused.Passing() {
		return fsm.Item{}, refused
	} else if refused != nil {
		*command = fsm.Command{Request: command.Request, Basis: command.Basis, Refusal: refused}
	}
	command.Request.Principal, command.Credential = "", nil
	b.scratch = b.sizer.Append(b.scratch[:0], command)
	b.call.chargeItem(len(b.scratch))
	return fsm.Item{Command: *command, Bytes: len(b.scratch)}, nil
}

func (b *batch) add(item fsm.Item) {
	b.items, b.bytes = append(b.items, item), b.bytes+item.Bytes
}

// decide proposes the items that have been added, and empties the batch.
func (b *batch) decide(atomic bool) (fsm.Result, error) {
	call, items := b.call, b.items
	b.items, b.bytes = b.items[:0], 0
	result, err := call.propose(&fsm.Command{
		Request: booking.Request{Principal: call.Principal}, Credential: call.credential,
		Batch: &fsm.Batch{Items: items, Atomic: atomic},
	})
	if errors.Is(err, raftnode.ErrTooLarge) {
		return result, reason.AtomicBatchTooLarge(fsm.MaxCommandBytes >> 10)
	} else if err != nil {
		return result, WriteError(err)
	}
	call.Index = result.Index
	var outdated []string
	for i := range result.Items {
		venueID := items[i].Command.Basis.VenueID
		call.chargeWrite(venueID, costOf(result.Items[i]))
		if result.Items[i].WaitsOutdated && !slices.Contains(outdated, venueID) {
			outdated = append(outdated, venueID)
			_ = call.AwaitWaits(venueID) // If this fails, the venue's next write tries again.
		}
	}
	return result, AsError(result.Refusal)
}

// WriteEach is Write for many intents, with a few commands for all of them. They are decided in order, except
// that one which has to wait for its venue, or to be planned again, comes after the others.
func (call *Call) WriteEach(intents []Intent) ([]Outcome, error) {
	if err := call.Node.Serving(); err != nil {
		return nil, reason.NodeUnavailable(err.Error())
	}
	e := each{
		batch: newBatch(call, len(intents)), intents: intents, outcomes: make([]Outcome, len(intents)),
		added: make([]int, 0, len(intents)), again: make([]int, 0, len(intents)),
	}
	undecided := reason.BatchOutOfTime()
	for i := range intents {
		e.outcomes[i].Err, e.again = undecided, append(e.again, i)
	}
	for passes := 1; len(e.again) > 0 && time.Now().Before(call.Patience()); passes++ {
		if err := e.pass(); err != nil {
			return nil, err
		}
		if e.putOff {
			call.backOff(passes)
		}
	}
	for _, i := range e.alone {
		if time.Now().Before(call.Patience()) {
			e.outcomes[i].Result, e.outcomes[i].Err = call.Write(intents[i].Request, intents[i].Plan)
		}
		if errors.Is(e.outcomes[i].Err, raftnode.ErrNotLeader) {
			return nil, raftnode.ErrNotLeader
		}
	}
	return e.outcomes, nil
}

// each is a batch that is not atomic. Its lists hold places in intents.
type each struct {
	batch
	intents  []Intent
	outcomes []Outcome
	// added are in the batch, and again are for the next pass. alone are too large for a part, or their venue is in debt.
	added, again, alone []int
	putOff              bool
}

func (e *each) pass() error {
	left := e.again
	e.again, e.putOff = nil, false
	for _, i := range left {
		e.call.paceBatch()
		if time.Now().After(e.call.Patience()) {
			return nil
		}
		switch item, refused := e.plan(e.intents[i]); {
		case refused != nil:
			e.outcomes[i].Err = refused
		case item.Bytes > partBytes || e.call.mustQueueAt(item.Command.Basis.VenueID):
			e.alone = append(e.alone, i)
		default:
			e.add(item)
			e.added = append(e.added, i)
		}
		if e.bytes >= partBytes {
			if err := e.decidePart(); err != nil {
				return err
			}
		}
	}
	return e.decidePart()
}

// decidePart returns only the error after which the whole batch has to go to the new leader.
func (e *each) decidePart() error {
	if len(e.added) == 0 {
		return nil
	}
	part, err := e.decide(false)
	if errors.Is(err, raftnode.ErrNotLeader) {
		return err
	}
	for place, i := range e.added {
		switch {
		case err != nil:
			e.outcomes[i].Err = err
		case part.Items[place].Stale:
			e.again, e.putOff = append(e.again, i), e.putOff || part.Items[place].PutOff
		default:
			e.outcomes[i] = Outcome{part.Items[place], AsError(part.Items[place].Refusal)}
		}
	}
	e.added = e.added[:0]
	return nil
}

// WriteTogether has all the intents carried out in one commit, or none of them. In that case
// exactly one outcome has an error, and the others are empty.
func (call *Call) WriteTogether(intents []Intent) ([]Outcome, error) {
	if err := call.Node.Serving(); err != nil {
		return nil, reason.NodeUnavailable(err.Error())
	}
	b, giveUp := newBatch(call, len(intents)), reason.Contended
	var turns []string
	for putOff := 0; time.Now().Before(call.Patience()); {
		if refused := b.planAll(intents); refused != nil {
			return nil, refused
		}
		if venueID := b.venueInDebt(turns); venueID != "" {
			endTurn := call.writeDebts.takeTurn(venueID, call.Patience())
			if endTurn == nil {
				return nil, reason.VenueBusy()
			}
			defer endTurn()
			turns = append(turns, venueID)
			continue // The plans have grown old.
		}
		result, err := b.decide(true)
		if err != nil {
			return nil, err
		}
		if !result.Stale {
			outcomes := make([]Outcome, len(intents))
			for i, item := range result.Items {
				outcomes[i] = Outcome{item, AsError(item.Refusal)}
			}
			return outcomes, nil
		}
		if result.PutOff {
			giveUp, putOff = reason.VenueBusy, putOff+1
			call.backOff(putOff)
		}
	}
	return nil, giveUp()
}

// planAll fills the batch anew. Items that are too large together are sent as refusals, with their keys:
// the log then answers a repeat of a batch that was carried out, and makes the refusal final for any other.
func (b *batch) planAll(intents []Intent) *refusal.Refusal {
	// Each item also takes a few bytes for its tags and lengths, and the command some for its caller.
	const itemOverhead, commandOverhead = 12, 512
	room := fsm.MaxCommandBytes - commandOverhead - itemOverhead*len(intents)
	b.items, b.bytes = b.items[:0], 0
	for _, intent := range intents {
		item, refused := b.plan(intent)
		if refused != nil {
			return refused
		}
		b.add(item)
		if b.bytes > room {
			b.refuseAll(intents, reason.AtomicBatchTooLarge(fsm.MaxCommandBytes>>10))
			break
		}
	}
	return nil
}

func (b *batch) refuseAll(intents []Intent, refused *refusal.Refusal) {
	b.items, b.bytes = b.items[:0], 0
	for _, intent := range intents {
		request := intent.Request
		request.Principal = "" // The batch's command has it.
		b.add(fsm.Item{Command: fsm.Command{Request: request, Refusal: refused}})
	}
}

// venueInDebt returns the lowest ID among the venues whose turn the batch must wait for, and does not have yet.
// Batches that take their turns in that order do not wait for each other in a circle.
func (b *batch) venueInDebt(turns []string) (lowest string) {
	for i := range b.items {
		id := b.items[i].Command.Basis.VenueID
		if (lowest == "" || id < lowest) && b.call.mustQueueAt(id) && !slices.Contains(turns, id) {
			lowest = id
		}
	}
	return lowest
}
