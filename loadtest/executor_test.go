package loadtest

import (
	"context"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/maitred/maitred/loadtest/demand"
)

// runOnFakeClock drives a server that takes serve(now) to answer, and returns the run's figures.
func runOnFakeClock(t *testing.T, executor Executor, serve func(now time.Duration) time.Duration) (figures map[string]map[string]float64) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		workload := Workload{prepare: func(context.Context, *Site) (func() task, error) {
			return throughClient(func(context.Context, demand.Guests) error {
				time.Sleep(serve(time.Since(began)))
				return nil
			}), nil
		}}
		p, err := (&Site{}).prepare(t.Context(), []Scenario{{Name: "x", Workload: workload, Executor: executor}})
		if err != nil {
			t.Fatal(err)
		}
		p.run(t.Context(), io.Discard)
		figures = p.summarize(Plan{}, nil).Metrics
	})
	return figures
}

func stalledUntil(end time.Duration) func(time.Duration) time.Duration {
	return func(now time.Duration) time.Duration { return max(end-now, 0) }
}

func TestAStallCountsAgainstEveryRequestThatWasDue(t *testing.T) {
	got := runOnFakeClock(t, ConstantArrivalRate{Rate: 1000, Duration: 10 * time.Second, MaxVUs: 1}, stalledUntil(500*time.Millisecond))
	// Only one request was at the server, but 500 were due, and the slowest 100 of them waited over 400 ms.
	if p99 := got["x_duration"]["p(99)"]; p99 < 399 || p99 > 402 {
		t.Errorf("p(99) is %v ms, want 400", p99)
	}
	if done, dropped := got["x_successes"]["count"], got[metricDropped]["count"]; done != 10_000 || dropped != 0 {
		t.Errorf("%v done and %v dropped", done, dropped)
	}
}

func TestALongStallDropsIterations(t *testing.T) {
	got := runOnFakeClock(t, ConstantArrivalRate{Rate: 100, Duration: 3 * time.Second, MaxVUs: 10}, stalledUntil(time.Minute))
	if done, dropped := got["x_successes"]["count"], got[metricDropped]["count"]; done != 10 || dropped != 290 {
		t.Errorf("%v done and %v dropped, want the 10 that were sent and the 290 that waited for a minute", done, dropped)
	}
}

func TestClosedLoops(t *testing.T) {
	steady := func(time.Duration) time.Duration { return 10 * time.Millisecond }
	if got := runOnFakeClock(t, ConstantVUs{VUs: 4, Duration: 995 * time.Millisecond}, steady)["x_successes"]["rate"]; got != 400 {
		t.Errorf("4 clients at 10 ms made %v a second", got)
	}
	if got := runOnFakeClock(t, SharedIterations{VUs: 4, Iterations: 33}, steady)["x_successes"]["count"]; got != 33 {
		t.Errorf("33 iterations ran %v times", got)
	}
}
