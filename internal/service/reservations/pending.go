package reservations

import (
	"cmp"
	"errors"
	"iter"
	"slices"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/service"
)

// Pending is a write to one reservation that has been checked. It can be decided alone, or in a batch.
type Pending struct {
	service.Intent
	// known is the outcome of a write that needs no log. It has no Plan.
	known service.Outcome
	// refusals may be nil.
	refusals explainer
}

// explainer adds to a write's refusal, or turns it into the answer to a repeat.
type explainer interface {
	explain(fsm.Result, error) (fsm.Result, error)
}

// Refused returns a write that was turned down before it could be planned.
func Refused(err error) Pending { return Pending{known: service.Outcome{Err: err}} }

// Write decides the write alone. A dry run returns the reservation as it would be.
func (p Pending) Write(call *service.Call) (Reservation, error) {
	result, err := p.decide(call)
	return Describe(call, result, err)
}

func (p Pending) decide(call *service.Call) (fsm.Result, error) {
	switch {
	case p.Plan == nil:
		return p.known.Result, p.known.Err
	case call.DryRun:
		return p.explained(rehearse(call, p.Request, p.Plan))
	}
	return p.explained(call.Write(p.Request, p.Plan))
}

func (p Pending) explained(result fsm.Result, err error) (fsm.Result, error) {
	if err == nil || p.refusals == nil {
		return result, err
	}
	return p.refusals.explain(result, err)
}

// Outcomes yields, in order, what Write would return for each write of a batch. Each document
// is made when its turn comes, since a thousand of them together take a megabyte.
type Outcomes iter.Seq2[Reservation, error]

func outcomesOf(count int, outcome func(i int) (Reservation, error)) Outcomes {
	return func(yield func(Reservation, error) bool) {
		for i := 0; i < count && yield(outcome(i)); i++ {
		}
	}
}

// WriteBatch decides many writes, and returns their outcomes in order. In an atomic batch, the first write
// that is refused has its refusal, and every other a refusal that points to it.
func WriteBatch(call *service.Call, writes []Pending, atomic bool) (Outcomes, error) {
	if i := slices.IndexFunc(writes, func(p Pending) bool { return p.known.Err != nil }); atomic && i >= 0 {
		return blame(len(writes), i, writes[i].known.Err)
	}
	decided, err := decideAll(call, writes, atomic)
	if err != nil {
		return nil, err
	}
	describe := func(i int) (Reservation, error) {
		result, err := writes[i].explained(decided[i].Result, decided[i].Err)
		return Describe(call, result, err)
	}
	culprit := slices.IndexFunc(decided, func(o service.Outcome) bool { return o.Err != nil })
	if !atomic || culprit < 0 {
		return outcomesOf(len(writes), describe), nil
	}
	if repeated, err := repeatRetiredBatch(call, writes); repeated != nil || err != nil {
		return outcomesOf(len(repeated), func(i int) (Reservation, error) { return repeated[i], nil }), err
	}
	// An item that turns out to repeat a retired booking does so alone.
	_, err = describe(culprit)
	return blame(len(writes), culprit, cmp.Or(err, error(reason.KeyUsedOutsideBatch())))
}

func decideAll(call *service.Call, writes []Pending, atomic bool) ([]service.Outcome, error) {
	intents := make([]service.Intent, 0, len(writes))
	for i := range writes {
		if writes[i].Plan != nil {
			intents = append(intents, writes[i].Intent)
		}
	}
	write := call.WriteEach
	if atomic && len(intents) > 0 {
		write = call.WriteTogether
	}
	written, err := write(intents)
	if err != nil || len(written) == len(writes) {
		return written, err
	}
	decided := make([]service.Outcome, len(writes))
	for i := range writes {
		decided[i] = writes[i].known
		if writes[i].Plan != nil {
			decided[i], written = written[0], written[1:]
		}
	}
	return decided, nil
}

// blame answers an atomic batch that one item has stopped. If a retry could get past that item's error, it is
// the whole batch's: an earlier attempt may have happened, and the item must not be sent again alone.
func blame(items, culprit int, err error) (Outcomes, error) {
	refused, ok := errors.AsType[*refusal.Refusal](err)
	if !ok || refused.Passing() || refused.Code == refusal.RateLimited {
		return nil, err
	}
	other := reason.OtherItemRefused(culprit)
	return outcomesOf(items, func(i int) (Reservation, error) {
		if i == culprit {
			return Reservation{}, err
		}
		return Reservation{}, other
	}), nil
}

// WriteAll decides an atomic batch, and returns its reservations or the one refusal that stopped it.
func WriteAll(call *service.Call, writes []Pending) (written []Reservation, err error) {
	var outcomes Outcomes
	err = call.InBatchTurn(len(writes), func() (err error) {
		outcomes, err = WriteBatch(call, writes, true)
		return err
	})
	if err != nil {
		return nil, err
	}
	for r, refused := range outcomes {
		if refused != nil && !service.HasCode(refused, refusal.OtherItemRefused) {
			return nil, refused
		}
		written = append(written, r)
	}
	return written, nil
}
