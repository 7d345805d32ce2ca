package main

import (
	"context"
	"errors"
	"os"
	"runtime/debug"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/maitred/maitred/loadtest"
	"github.com/maitred/maitred/loadtest/generate"
)

type loadtestCommand struct {
	Scenario string `arg:"" optional:"" default:"busy-hour" help:"busy-hour (the default), search, booking, stampede, names, hotel-search, hotel-text or stays."`
	Remote   remote `embed:""`

	Write         bool                 `help:"Allow test bookings on the cluster at --url."`
	Duration      time.Duration        `default:"30s" help:"How long to run."`
	Scale         float64              `default:"1" help:"Multiply the scenario's arrival rates."`
	VUs           int                  `name:"vus" default:"64" help:"Clients in a closed-loop scenario."`
	To            loadtest.Route       `enum:",leader,follower,all" default:"" placeholder:"NODES" help:"Send to the leader, one follower or all. By default bookings go to the leader, and searches to all."`
	Threshold     []loadtest.Threshold `sep:"none" placeholder:"METRIC=CONDITION" help:"Add or replace a threshold, as in 'booking_duration=p(99)<100'."`
	SummaryExport string               `type:"path" placeholder:"FILE" help:"Write the summary as JSON."`

	Restaurants int   `default:"50000" help:"Restaurants in the throwaway cluster."`
	Rules       bool  `help:"Give them every kind of manager's rule."`
	Hotels      int   `default:"50000" help:"Hotels in the throwaway cluster, if the scenario uses hotels."`
	Bookings    int64 `help:"Make this many bookings before measuring."`
	Keep        bool  `help:"Leave the test bookings on the cluster at --url."`
	AuditLimit  int   `placeholder:"N" help:"Audit only N venues. Bookings that are to be cancelled are all audited."`
}

func (loadtestCommand) Help() string {
	return `Without a URL it starts a throwaway cluster of generated venues. It exits with 99 when a threshold or the audit fails.

Examples:

	maitred loadtest --duration 1m
	maitred loadtest booking --vus 256 --url http://127.0.0.1:8400 --write`
}

func (l *loadtestCommand) Validate() error {
	return errors.Join(
		within("duration", l.Duration, 100*time.Millisecond, 7*24*time.Hour),
		within("scale", l.Scale, 0.001, 100),
		within("vus", l.VUs, 1, 4096),
		within("restaurants", l.Restaurants, 0, maxGenerated),
		within("hotels", l.Hotels, 0, maxGenerated),
		within("bookings", l.Bookings, 0, 100_000_000),
		within("audit-limit", l.AuditLimit, 0, maxGenerated),
	)
}

// thresholdsFailed has the exit status that k6 gives the same event.
type thresholdsFailed struct{}

func (thresholdsFailed) Error() string { return "a threshold or the audit failed" }
func (thresholdsFailed) ExitCode() int { return 99 }

func (l *loadtestCommand) Run(ctx context.Context) error {
	plan, err := loadtest.BuiltIn(l.Scenario, loadtest.Shape{Duration: l.Duration, Scale: l.Scale, VUs: l.VUs})
	if err != nil {
		return err
	}
	plan.Override(l.Threshold)
	for i := range plan.Scenarios {
		plan.Scenarios[i].To = l.To
	}
	target := loadtest.Target{
		URLs: l.Remote.URL, Token: l.Remote.Token,
		Bookings: l.Bookings, Keep: l.Keep, AuditLimit: l.AuditLimit, Progress: os.Stderr,
	}
	if len(target.URLs) > 0 && (plan.Books() || l.Bookings > 0) && !l.Write {
		return errors.New("this run makes test bookings on the cluster at --url or MAITRED_URL: add --write to allow that, or run `maitred loadtest search`")
	}
	if len(target.URLs) == 0 {
		cluster, stop, err := startLocal(ctx, "", 0, l.venuesFor(plan), nil)
		if err != nil {
			return err
		}
		defer stop()
		target.URLs, target.Token, target.Keep = cluster.URLs(), cluster.Token, true
	}
	debug.SetGCPercent(400) // The generator's own pauses would count as the cluster's latency.
	summary, err := loadtest.Run(ctx, plan, target)
	if err != nil {
		return err
	}
	return l.report(summary)
}

func (l *loadtestCommand) venuesFor(plan loadtest.Plan) generate.Venues {
	venues := generate.Venues{Rules: l.Rules}
	restaurants, hotels := plan.Uses()
	if restaurants {
		venues.Restaurants = l.Restaurants
	}
	if hotels {
		venues.Hotels = l.Hotels
	}
	return venues
}

func (l *loadtestCommand) report(summary *loadtest.Summary) error {
	summary.Print(os.Stdout)
	if l.SummaryExport != "" {
		text, err := json.Marshal(summary, json.Deterministic(true), jsontext.WithIndent("  "))
		if err != nil {
			return err
		}
		if err := os.WriteFile(l.SummaryExport, append(text, '\n'), 0o644); err != nil {
			return err
		}
	}
	if !summary.Passed() {
		return thresholdsFailed{}
	}
	if summary.Interrupted {
		return errors.New("the run was interrupted")
	}
	return nil
}
