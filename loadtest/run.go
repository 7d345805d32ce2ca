package loadtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/loadtest/demand"
)

// Target is the cluster under test, and what may be done to it.
type Target struct {
	URLs  []string
	Token string
	// Days is how many days guests ask for tables on. The default of 28 stays inside the default horizon.
	Days int
	// Bookings is how many to make before the plan begins: tables, or stays if it uses no restaurants.
	Bookings int64
	// Keep leaves the run's bookings in place. Otherwise they are cancelled at the end.
	Keep bool
	// AuditLimit caps how many venues are audited when bookings are kept. Zero means all.
	AuditLimit int
	// Waiting is how many parties are on a tenant's waitlist. The default is the most that there can be.
	Waiting int
	// KillLeader is nil unless the run started the cluster itself.
	KillLeader func(context.Context) error
	// Progress takes a line every second.
	Progress io.Writer
}

// Site is a cluster under test, and what runs have learnt of it and booked at it.
type Site struct {
	target Target
	nodes  []*address // nil with TLS
	dates  []string
	// Searches have their own client, so that they do not wait for the writes of the client that books.
	searchers, bookers *client.Client
	tenants            []*client.Client
	restaurants        []restaurant
	hotels             []*hotel
	timetables         map[string]*timetable
	ledger             ledger
	samples            *samples
	followers          *followerWatch // nil unless a threshold asks for it
}

// Open makes no connection yet. Close the site.
func Open(target Target) (*Site, error) {
	s := &Site{target: target, dates: demand.Dates(cmp.Or(target.Days, 28)), timetables: map[string]*timetable{}}
	var err error
	if s.searchers, err = client.New(target.URLs, target.Token); err != nil {
		return nil, err
	}
	s.bookers, _ = client.New(target.URLs, target.Token) // The same addresses were accepted above.
	s.nodes = plainAddresses(target.URLs, target.Token)
	return s, nil
}

// Close releases the connections.
func (s *Site) Close() {
	s.searchers.Close()
	s.bookers.Close()
	for _, tenant := range s.tenants {
		tenant.Close()
	}
}

// Run measures a plan and audits what it booked. If ctx ends early, it still audits, cancels and
// reports what it had done. A failed threshold or audit is in the summary, not an error.
func Run(ctx context.Context, plan Plan, target Target) (*Summary, error) {
	s, err := Open(target)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	summary, err := s.Measure(ctx, plan)
	if err == nil && (plan.Books() || target.Bookings > 0) {
		fmt.Fprintln(target.Progress, "Auditing the book...")
		summary.Audit = s.Audit(context.WithoutCancel(ctx))
	}
	return summary, err
}

// Measure carries out a plan. Several may share one Audit.
func (s *Site) Measure(ctx context.Context, plan Plan) (*Summary, error) {
	if plan.KillLeaderAt > 0 && s.target.KillLeader == nil {
		return nil, errors.New("this scenario kills the leader, which it does only to a throwaway cluster: leave out the URL")
	}
	if plan.hasTenant() && s.target.KillLeader == nil {
		return nil, errors.New("this scenario leaves very large venues behind, " +
			"so it runs only on a throwaway cluster: leave out the URL")
	}
	if err := plan.Check(); err != nil {
		return nil, err
	}
	s.samples, s.followers = &samples{}, nil
	measured, err := s.prepare(ctx, plan.Scenarios)
	if err != nil {
		return nil, err
	}
	defer measured.close()
	var notes []string
	if s.target.Bookings > 0 {
		if notes, err = s.fill(ctx, plan, measured); err != nil {
			return nil, err
		}
	}
	followers, unwatched := watchFollowers(&plan, s.target, measured.metrics)
	s.followers, notes = followers, append(notes, unwatched...)
	if plan.FindHighestRate {
		measured.timeline.seeking = plan.Thresholds
	}

	leaderChanges := measured.metrics.counter(metricLeaderChanges)
	stopWatching := watchElections(ctx, s.searchers, leaderChanges)
	spare := s.killLeaderAfter(ctx, plan.KillLeaderAt)
	measured.run(ctx, s.target.Progress)
	notes = append(notes, spare()...)
	if err := stopWatching(); err != nil {
		notes = append(notes, "Leader changes were not watched: "+err.Error())
		leaderChanges.unknown = true
	}
	followers.wait()

	summary := measured.summarize(plan, append(notes, s.samples.notes()...))
	summary.Interrupted, summary.AnswerBytes = ctx.Err() != nil, s.samples.meanBytes()
	return summary, nil
}

// killLeaderAfter kills the leader after a delay. The function that it returns cancels the kill if it has not happened,
// and reports the outcome.
func (s *Site) killLeaderAfter(ctx context.Context, delay time.Duration) (spare func() (notes []string)) {
	if delay == 0 {
		return func() []string { return nil }
	}
	outcome := make(chan error, 1)
	timer := time.AfterFunc(delay, func() { outcome <- s.target.KillLeader(ctx) })
	return func() []string {
		if timer.Stop() {
			return []string{"The run ended before the leader was to be killed."}
		}
		if err := <-outcome; err != nil {
			return []string{"The leader could not be killed: " + err.Error()}
		}
		return []string{fmt.Sprintf("The leader was killed after %v.", delay)}
	}
}

// fill makes the target's initial bookings before measuring begins. Its errors count as the run's.
func (s *Site) fill(ctx context.Context, plan Plan, measured *phase) (notes []string, err error) {
	workload := stayBooking()
	if restaurants, _ := plan.Uses(); restaurants {
		workload = tableBooking()
	}
	filling, err := s.prepare(ctx, []Scenario{
		{Name: "fill", Workload: workload, Executor: sharedIterations{VUs: 256, Iterations: s.target.Bookings}},
	})
	if err != nil {
		return nil, err
	}
	defer filling.close()
	filling.run(ctx, s.target.Progress)
	fill := filling.scenarios[0]
	measured.metrics.counter(metricErrors).Add(fill.errors.Load())
	booked := fill.succeeded.Load()
	notes = []string{fmt.Sprintf("Before the run, %d bookings were made at %.0f a second, and %d refused.",
		booked, float64(booked)/filling.elapsed.Seconds(), fill.refusals.Load())}
	for cause, count := range fill.errorCauses.snapshot() {
		notes = append(notes, fmt.Sprintf("%d of them failed: %s", count, cause))
	}
	return notes, nil
}
