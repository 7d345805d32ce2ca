package loadtest

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sort"
	"sync"
	"sync/atomic"
	"time"

	"github.com/maitred/maitred/internal/sleep"
	"github.com/maitred/maitred/loadtest/pump"
)

// Executor decides when a scenario's iterations are due. Executors take k6's names.
type Executor interface {
	fmt.Stringer
	// schedule returns when iterations are due, and how many may be under way at once.
	schedule() (s pump.Schedule, vus int)
	length() time.Duration
	reshaped(Shape) Executor
}

// ConstantArrivalRate begins iterations on a fixed timetable, however slow the
// answers. One that finds all MaxVUs busy waits, and the wait counts as
// latency. One that has waited for a second is dropped.
type ConstantArrivalRate struct {
	Rate     float64 // iterations a second
	Duration time.Duration
	MaxVUs   int
}

func (e ConstantArrivalRate) String() string {
	return fmt.Sprintf("%.6g a second for %v", e.Rate, e.Duration)
}

func (e ConstantArrivalRate) schedule() (pump.Schedule, int) {
	return RampingArrivalRate{e.Rate, []Stage{{e.Rate, e.Duration}}, e.MaxVUs}.schedule()
}

func (e ConstantArrivalRate) length() time.Duration { return e.Duration }

func (e ConstantArrivalRate) reshaped(s Shape) Executor {
	return ConstantArrivalRate{s.rate(e.Rate), s.time(e.Duration), e.MaxVUs}
}

// RampingArrivalRate is a ConstantArrivalRate whose rate moves in a straight line through each stage.
type RampingArrivalRate struct {
	StartRate float64
	Stages    []Stage
	MaxVUs    int
}

// Stage reaches a rate, in iterations a second, at its end.
type Stage struct {
	Target   float64
	Duration time.Duration
}

func (e RampingArrivalRate) String() string {
	text := fmt.Sprintf("%.6g a second", e.StartRate)
	for _, stage := range e.Stages {
		text += fmt.Sprintf(", to %.6g in %v", stage.Target, stage.Duration)
	}
	return text
}

func (e RampingArrivalRate) schedule() (pump.Schedule, int) {
	type leg struct{ before, begins, rate, slope float64 } // iterations before it, and seconds
	var legs []leg
	at := leg{rate: e.StartRate}
	for _, stage := range e.Stages {
		seconds := stage.Duration.Seconds()
		if iterations := (at.rate + stage.Target) / 2 * seconds; iterations > 0 {
			at.slope = (stage.Target - at.rate) / seconds
			legs = append(legs, at)
			at.before += iterations
		}
		at.begins, at.rate = at.begins+seconds, stage.Target
	}
	due := func(iteration int64) time.Duration {
		l := legs[sort.Search(len(legs), func(i int) bool { return legs[i].before > float64(iteration) })-1]
		seconds := l.begins
		if n := float64(iteration) - l.before; n > 0 {
			// It solves rate·t + slope·t²/2 = n, in the form that also holds for a slope of zero.
			seconds += 2 * n / (l.rate + math.Sqrt(max(0, l.rate*l.rate+2*l.slope*n)))
		}
		return time.Duration(seconds * float64(time.Second))
	}
	const roundingError = 1e-6
	return pump.Schedule{Requests: int64(math.Ceil(at.before - roundingError)), Due: due}, e.MaxVUs
}

func (e RampingArrivalRate) length() (total time.Duration) {
	for _, stage := range e.Stages {
		total = min(total+stage.Duration, 2*MaxDuration) // The cap prevents overflow. Such a plan is refused anyway.
	}
	return total
}

func (e RampingArrivalRate) reshaped(s Shape) Executor {
	reshaped := RampingArrivalRate{StartRate: s.rate(e.StartRate), MaxVUs: e.MaxVUs}
	for _, stage := range e.Stages {
		reshaped.Stages = append(reshaped.Stages, Stage{s.rate(stage.Target), s.time(stage.Duration)})
	}
	return reshaped
}

// ConstantVUs is a closed loop: each client begins an iteration when its last
// one ends. It finds a peak rate, and its latencies say little.
type ConstantVUs struct {
	VUs      int
	Duration time.Duration
}

func (e ConstantVUs) String() string { return fmt.Sprintf("%d clients for %v", e.VUs, e.Duration) }

func (e ConstantVUs) schedule() (pump.Schedule, int) {
	return pump.Schedule{Requests: math.MaxInt64, Duration: e.Duration}, e.VUs
}

func (e ConstantVUs) length() time.Duration { return e.Duration }

func (e ConstantVUs) reshaped(s Shape) Executor {
	return ConstantVUs{cmp.Or(s.VUs, e.VUs), s.time(e.Duration)}
}

// sharedIterations is a closed loop that ends after a number of iterations.
type sharedIterations struct {
	VUs        int
	Iterations int64
}

func (e sharedIterations) String() string {
	return fmt.Sprintf("%d iterations by %d clients", e.Iterations, e.VUs)
}

func (e sharedIterations) schedule() (pump.Schedule, int) {
	return pump.Schedule{Requests: e.Iterations}, e.VUs
}

func (e sharedIterations) length() time.Duration   { return 0 }
func (e sharedIterations) reshaped(Shape) Executor { return e }

// follow keeps to a schedule as a pump does, with a goroutine for each user.
// It is for the work that a pump cannot carry: TLS, and iterations of several requests.
func follow(ctx context.Context, s pump.Schedule, users []*user) {
	var running sync.WaitGroup
	var taken atomic.Int64
	began := time.Now()
	for _, u := range users {
		running.Go(func() {
			for next := taken.Add(1) - 1; next < s.Requests && ctx.Err() == nil; next = taken.Add(1) - 1 {
				due := time.Now()
				if s.Due != nil {
					due = began.Add(s.Due(next))
				} else if s.Duration > 0 && due.Sub(began) >= s.Duration {
					return
				}
				if time.Since(due) > pump.DropAfter {
					s.Dropped()
				} else if sleep.For(ctx, time.Until(due)) {
					u.begin(due)
					u.carryOut()
				}
			}
		})
	}
	running.Wait()
}
