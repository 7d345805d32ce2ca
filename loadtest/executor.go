package loadtest

import (
	"context"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"time"
)

// Executor decides when a scenario's iterations are due. Executors take k6's names.
type Executor interface {
	fmt.Stringer
	// execute returns once every iteration that it began has ended. When ctx
	// ends it begins no more.
	execute(ctx context.Context, work iterations)
}

// iterations is what an executor drives.
type iterations interface {
	iterate(due time.Time)
	drop()
}

// ConstantArrivalRate begins iterations on a fixed timetable, however slow the
// answers. One that finds all MaxVUs busy waits, and the wait counts as
// latency. Once a second's worth is waiting, further ones are dropped.
type ConstantArrivalRate struct {
	Rate     float64 // iterations a second
	Duration time.Duration
	MaxVUs   int
}

func (e ConstantArrivalRate) String() string {
	return fmt.Sprintf("%g a second for %v", e.Rate, e.Duration)
}

func (e ConstantArrivalRate) execute(ctx context.Context, work iterations) {
	var (
		vus        sync.WaitGroup
		started    int64
		unfinished atomic.Int64
		waiting    = make(chan time.Time, e.MaxVUs+int(e.Rate))
	)
	defer vus.Wait()
	defer close(waiting)
	began := time.Now()
	for i := range int(math.Ceil(e.Rate * e.Duration.Seconds())) {
		due := began.Add(time.Duration(float64(i) / e.Rate * float64(time.Second)))
		// An idle Go process wakes to the millisecond. Spinning would be more
		// exact, but would take a core from the servers being measured.
		time.Sleep(time.Until(due))
		if ctx.Err() != nil {
			return
		}
		if unfinished.Load() >= int64(cap(waiting)) {
			work.drop()
			continue
		}
		if unfinished.Add(1) > started && started < int64(e.MaxVUs) {
			started++
			vus.Go(func() {
				for due := range waiting {
					if ctx.Err() == nil {
						work.iterate(due)
					}
					unfinished.Add(-1)
				}
			})
		}
		waiting <- due
	}
}

// ConstantVUs is a closed loop: each client begins an iteration when its last
// one ends. It finds a peak rate, and its latencies say little.
type ConstantVUs struct {
	VUs      int
	Duration time.Duration
}

func (e ConstantVUs) String() string { return fmt.Sprintf("%d clients for %v", e.VUs, e.Duration) }

func (e ConstantVUs) execute(ctx context.Context, work iterations) {
	ctx, cancel := context.WithTimeout(ctx, e.Duration)
	defer cancel()
	SharedIterations{VUs: e.VUs, Iterations: math.MaxInt64}.execute(ctx, work)
}

// SharedIterations is a closed loop that ends after a number of iterations.
type SharedIterations struct {
	VUs        int
	Iterations int64
}

func (e SharedIterations) String() string {
	return fmt.Sprintf("%d iterations by %d clients", e.Iterations, e.VUs)
}

func (e SharedIterations) execute(ctx context.Context, work iterations) {
	var vus sync.WaitGroup
	var begun atomic.Int64
	for range e.VUs {
		vus.Go(func() {
			for ctx.Err() == nil && begun.Add(1) <= e.Iterations {
				work.iterate(time.Now())
			}
		})
	}
	vus.Wait()
}
