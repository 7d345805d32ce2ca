package loadtest

import (
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/maitred/maitred/api/client"
)

// followerWatch times how long an acknowledged booking takes to reach the open
// times of the nodes that did not acknowledge it.
type followerWatch struct {
	nodes      map[string]*client.Client
	probes     errgroup.Group
	visibility *trend
	lost       *counter
}

// watchFollowers returns nil unless the plan has a threshold on visibility, because the probes add load. If the target
// has only one address, it removes that threshold.
func watchFollowers(plan *Plan, target Target, metrics registry) (watch *followerWatch, notes []string) {
	onVisibility := func(t Threshold) bool { return t.Metric == metricVisibility || t.Metric == metricUnprobed }
	if !slices.ContainsFunc(plan.Thresholds, onVisibility) {
		return nil, nil
	}
	if len(target.URLs) == 1 {
		plan.Thresholds = slices.DeleteFunc(slices.Clone(plan.Thresholds), onVisibility)
		return nil, []string{"Visibility on followers was not measured: give every node's address."}
	}
	watch = &followerWatch{
		nodes:      map[string]*client.Client{},
		visibility: metrics.trend(metricVisibility),
		lost:       metrics.counter(metricUnprobed),
	}
	watch.probes.SetLimit(1024)
	for _, url := range target.URLs {
		url = strings.TrimSuffix(strings.TrimSpace(url), "/") // as a Receipt has it
		watch.nodes[url], _ = client.New([]string{url}, target.Token)
	}
	return watch, nil
}

// probe makes a read on each other node that waits for the booking's index.
func (w *followerWatch) probe(booked client.Receipt, read func(*client.Client, ...client.Option) error) {
	if w == nil {
		return
	}
	acknowledged := time.Now()
	for url, node := range w.nodes {
		if url == booked.URL {
			continue
		}
		begun := w.probes.TryGo(func() error {
			err := read(node, client.MinIndex(booked.Index), client.Once(), client.Undecoded())
			// A node that is down serves no readers, so it gives no sample. If a node is up but gave up waiting, the
			// time waited is a lower bound and is recorded.
			if waited := time.Since(acknowledged); err == nil || waited > time.Second {
				w.visibility.record(waited)
			} else {
				w.lost.Add(1)
			}
			return nil
		})
		if !begun {
			w.lost.Add(1)
		}
	}
}

func (w *followerWatch) wait() {
	if w == nil {
		return
	}
	_ = w.probes.Wait() // No probe returns an error.
	for _, node := range w.nodes {
		node.Close()
	}
}

// watchElections counts the Raft terms that begin before stop is called.
func watchElections(ctx context.Context, c *client.Client, elections *counter) (stop func() error) {
	before, err := c.ClusterStatus(ctx)
	return func() error {
		if err != nil {
			return err
		}
		after, err := c.ClusterStatus(context.WithoutCancel(ctx))
		elections.Store(int64(after.Term - min(before.Term, after.Term)))
		return err
	}
}
