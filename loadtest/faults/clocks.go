package faults

import (
	"context"
	"time"

	"github.com/maitred/maitred/internal/sleep"
)

const maxSkew = time.Second

// skewClock sets a node's clock wrong by too little for the cluster to notice.
func (t *trial) skewClock(ctx context.Context) error {
	offset := maxSkew/20 + time.Duration(t.rng.Int64N(int64(maxSkew*19/20)))
	t.roundSkew = max(t.roundSkew, offset)
	if err := t.shiftClock(ctx, offset); err != nil {
		return err
	}
	sleep.For(ctx, offset) // Replicated time never goes back, so it may be this far ahead still.
	t.clockError.Store(0)
	return nil
}

// jumpClock sets a node's clock so far wrong that, if its time got into the log,
// every hold would expire and every booking would be in the past.
func (t *trial) jumpClock(ctx context.Context) error {
	defer t.clockError.Store(0)
	return t.shiftClock(ctx, []time.Duration{time.Minute, time.Hour, 400 * 24 * time.Hour}[t.rng.IntN(3)])
}

func (t *trial) shiftClock(ctx context.Context, offset time.Duration) error {
	victim, err := t.victim(ctx)
	if err != nil {
		return err
	}
	t.clockError.Store(int64(offset))
	if t.rng.IntN(3) == 0 {
		offset = -offset
	}
	if err := victim.setClock(offset); err != nil {
		return err
	}
	if t.rng.IntN(2) == 0 { // Some node must then learn the others' clocks afresh.
		t.wait(ctx, 0, 500)
		if err := t.bounceAnyone(); err != nil {
			return err
		}
	}
	t.wait(ctx, 1000, longestFault)
	if err := victim.setClock(0); err != nil {
		return err
	}
	sleep.For(ctx, clockLag)
	return nil
}
