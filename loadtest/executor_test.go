package loadtest

import (
	"context"
	"io"
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/maitred/maitred/loadtest/demand"
)

// prepared is load on a server that takes serve(now) to answer.
func prepared(t *testing.T, executor Executor, serve func(now time.Duration) time.Duration) *phase {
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
	return p
}

func runOnFakeClock(t *testing.T, executor Executor, serve func(now time.Duration) time.Duration) (figures map[string]map[string]float64) {
	synctest.Test(t, func(t *testing.T) {
		p := prepared(t, executor, serve)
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
	if got := runOnFakeClock(t, sharedIterations{VUs: 4, Iterations: 33}, steady)["x_successes"]["count"]; got != 33 {
		t.Errorf("33 iterations ran %v times", got)
	}
}

func TestARampsTimetable(t *testing.T) {
	// 100 on the way up, 200 at the top, a pause, and 50 on the way down from a jump.
	s, _ := RampingArrivalRate{Stages: []Stage{{100, 2 * time.Second}, {100, 2 * time.Second}, {0, 0}, {0, time.Second}, {100, 0}, {0, time.Second}}}.schedule()
	if s.Requests != 350 {
		t.Errorf("got %d requests", s.Requests)
	}
	for request, want := range map[int64]float64{0: 0, 25: 1, 100: 2, 299: 3.99, 300: 5, 342: 5.6} {
		if got := s.Due(request).Seconds(); math.Abs(got-want) > 1e-6 {
			t.Errorf("request %d is due at %v s, want %v", request, got, want)
		}
	}
}

func TestARampFindsWhatAServerCanTake(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// Ten users at 10 ms each can make 1,000 requests a second.
		plan := Plan{Thresholds: mustThresholds("x_duration=p(99)<15"), FindHighestRate: true}
		p := prepared(t, RampingArrivalRate{Stages: []Stage{{3000, time.Minute}}, MaxVUs: 10},
			func(time.Duration) time.Duration { return 10 * time.Millisecond })
		p.timeline.seeking = plan.Thresholds
		p.run(t.Context(), io.Discard)
		// The rate rises by 50 a second, and the least of the last three seconds counts.
		if s := p.summarize(plan, nil); !s.Passed() || *s.HighestRate < 850 || *s.HighestRate > 900 || s.Seconds > 25 {
			t.Errorf("got %v a second after %v s, and %+v", *s.HighestRate, s.Seconds, s.Thresholds)
		}
	})
}
