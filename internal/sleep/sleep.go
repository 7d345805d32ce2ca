// Package sleep waits in a way that a context can interrupt.
package sleep

import (
	"context"
	"time"
)

// For waits until d has passed or ctx has ended. It returns false if ctx ended first.
func For(ctx context.Context, d time.Duration) bool {
	if d <= 0 {
		return ctx.Err() == nil
	}
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// Pacer returns a function for background work to call between its steps. It rests factor times
// as long as the work has taken since the last rest, and a second at most.
func Pacer(ctx context.Context, factor time.Duration) func() {
	woke := time.Now()
	return func() {
		if worked := time.Since(woke); worked > time.Millisecond {
			For(ctx, min(factor*worked, time.Second))
			woke = time.Now()
		}
	}
}
