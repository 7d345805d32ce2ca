package loadtest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/api/wire"
)

// Target is the cluster under test, and what may be done to it.
type Target struct {
	URLs  []string
	Token string
	// Bookings is how many to make before the plan begins: tables, or stays if it uses no restaurants.
	Bookings int64
	// Keep leaves the run's bookings in place. Otherwise they are cancelled at the end.
	Keep bool
	// AuditLimit caps how many venues are audited when bookings are kept. Zero means all.
	AuditLimit int
	// Progress takes a line now and then.
	Progress io.Writer
}

// Workload is what one iteration of a scenario does.
type Workload struct {
	// books says that it makes reservations, and hotels that it needs hotels in place of restaurants.
	books, hotels bool
	// prepare learns what it needs of the cluster, and returns the iteration.
	prepare func(ctx context.Context, s *site) (func(ctx context.Context) error, error)
}

// site is what the workloads of a run share.
type site struct {
	// Those who search are not those who book, so they have a client of their
	// own, which does not wait for the bookers' writes.
	searchers, bookers *client.Client
	restaurants        []restaurant
	hotels             []*hotel
	timetables         map[string]*timetable
	ledger             ledger
	samples            samples
	followers          *followerWatch // nil unless a threshold asks for it
}

// Run carries out a plan. If ctx ends early, it still audits, cancels and
// reports what it had done. A failed threshold or audit is in the summary, not an error.
func Run(ctx context.Context, plan Plan, target Target) (*Summary, error) {
	s := &site{timetables: map[string]*timetable{}, ledger: ledger{booked: map[venue][]uint64{}}}
	var err error
	if s.searchers, err = client.New(target.URLs, target.Token); err != nil {
		return nil, err
	}
	defer s.searchers.Close()
	s.bookers, _ = client.New(target.URLs, target.Token) // The same addresses have just passed.
	defer s.bookers.Close()

	measured, err := s.prepare(ctx, plan.Scenarios)
	if err != nil {
		return nil, err
	}
	followers, notes := watchFollowers(&plan, target, measured.metrics)
	leaderChanges := measured.metrics.counter(metricLeaderChanges)
	for _, threshold := range plan.Thresholds {
		if err := threshold.check(measured.metrics); err != nil {
			return nil, err
		}
	}
	if target.Bookings > 0 {
		note, err := s.fill(ctx, plan, target, measured)
		if err != nil {
			return nil, err
		}
		notes = append(notes, note)
	}

	s.followers = followers
	stopWatching := watchElections(ctx, s.searchers, leaderChanges)
	measured.run(ctx, target.Progress)
	if err := stopWatching(); err != nil {
		notes = append(notes, "Leader changes were not watched: "+err.Error())
		leaderChanges.unknown = true
	}
	followers.wait()

	summary := measured.summarize(plan, append(notes, s.samples.notes()...))
	summary.Interrupted = ctx.Err() != nil
	if plan.Books() || target.Bookings > 0 {
		fmt.Fprintln(target.Progress, "Auditing the book...")
		summary.Audit = s.audit(context.WithoutCancel(ctx), target)
	}
	return summary, nil
}

// fill books before the measured part. Its errors count as the run's.
func (s *site) fill(ctx context.Context, plan Plan, target Target, measured *phase) (note string, err error) {
	workload := stayBooking()
	if restaurants, _ := plan.Uses(); restaurants {
		workload = tableBooking()
	}
	filling, err := s.prepare(ctx, []Scenario{{"fill", workload, SharedIterations{VUs: 256, Iterations: target.Bookings}}})
	if err != nil {
		return "", err
	}
	fill := filling.scenarios[0]
	fill.errors, fill.causes = measured.metrics.counter(metricErrors), &measured.causes
	filling.run(ctx, target.Progress)
	booked := fill.succeeded.Load()
	return fmt.Sprintf("Before the run, %d bookings were made at %.0f a second, and %d refused.",
		booked, float64(booked)/filling.elapsed.Seconds(), fill.refusals.Load()), nil
}

// phase is scenarios that run side by side, and what they measure.
type phase struct {
	scenarios []*running
	metrics   registry
	causes    causes
	elapsed   time.Duration
}

type causes struct{ refusals, errors tally }

// running is a scenario under way.
type running struct {
	Scenario
	iteration                            func() error
	duration, startDelay                 *trend
	succeeded, refusals, errors, dropped *counter
	causes                               *causes
}

func (s *site) prepare(ctx context.Context, scenarios []Scenario) (*phase, error) {
	p := &phase{metrics: registry{}}
	// A request that has begun is seen through, so that every booking's outcome is known.
	patient := context.WithoutCancel(ctx)
	for _, scenario := range scenarios {
		iteration, err := scenario.Workload.prepare(ctx, s)
		if err != nil {
			return nil, fmt.Errorf("preparing %s: %w", scenario.Name, err)
		}
		r := &running{
			Scenario:  scenario,
			iteration: func() error { return iteration(patient) },
			duration:  p.metrics.trend(scenario.Name + "_duration"),
			succeeded: p.metrics.counter(scenario.Name + "_successes"),
			refusals:  p.metrics.counter(scenario.Name + "_refusals"),
			errors:    p.metrics.counter(metricErrors),
			dropped:   p.metrics.counter(metricDropped),
			causes:    &p.causes,
		}
		if _, timetabled := scenario.Executor.(ConstantArrivalRate); timetabled {
			r.startDelay = p.metrics.trend(metricStartDelay)
		}
		p.scenarios = append(p.scenarios, r)
	}
	return p, nil
}

func (p *phase) run(ctx context.Context, progress io.Writer) {
	began := time.Now()
	var scenarios sync.WaitGroup
	for _, r := range p.scenarios {
		fmt.Fprintf(progress, "Running %s: %v\n", r.Name, r.Executor)
		scenarios.Go(func() { r.Executor.execute(ctx, r) })
	}
	stop := every(progressEvery, p.progress(progress, began))
	scenarios.Wait()
	p.elapsed = time.Since(began)
	stop()
}

func (r *running) drop() { r.dropped.Add(1) }

func (r *running) iterate(due time.Time) {
	if r.startDelay != nil {
		r.startDelay.record(time.Since(due))
	}
	err := r.iteration()
	r.duration.record(time.Since(due))
	if err == nil {
		r.succeeded.Add(1)
	} else if code, refused := refusal(err); refused {
		r.refusals.Add(1)
		r.causes.refusals.add(r.Name + ": " + string(code))
	} else {
		r.errors.Add(1)
		r.causes.errors.add(r.Name + ": " + err.Error())
	}
}

// refusal reports whether err is the book's or a venue's own no, which a
// healthy cluster also gives. Anything else is an error of the run.
func refusal(err error) (wire.Code, bool) {
	problem, ok := errors.AsType[*wire.Problem](err)
	if !ok || slices.Contains([]wire.Code{wire.CodeInvalid, wire.CodeKeyReused}, problem.Code) {
		return "", false
	}
	return problem.Code, problem.Status == 409 || problem.Status == 422
}

// every calls do at each interval. Once stop has returned, do is not running.
func every(interval time.Duration, do func()) (stop func()) {
	stopping := make(chan struct{})
	go func() {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				do()
			case <-stopping:
				return
			}
		}
	}()
	return func() { stopping <- struct{}{} }
}
