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
