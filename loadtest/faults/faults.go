// Package faults tries to make a cluster lose a booking or sell one twice.
//
// It starts clusters of real processes on loopback. Clients book, change,
// retry and read while faults drawn from a seed come one after another. After
// each round of faults the cluster is restored to health and the clients' history judged.
// A check that cannot reach a verdict is a violation, never a pass.
//
// The seed fixes the order, lengths and choices of the faults. It cannot fix
// how processes are scheduled, so a failure may need several runs to recur.
package faults

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"text/tabwriter"
	"time"

	"golang.org/x/sync/errgroup"
)

// Config describes a run.
type Config struct {
	// Binary is the maitred program under test.
	Binary string
	// TestBuild says that Binary was built with the tag faults, and so has failpoints.
	TestBuild bool
	// Disks gives each node a file system of its own, for power cuts and hung or
	// full disks. It needs Linux, root and a private mount namespace: see Isolate.
	Disks bool
	// Dir takes the clusters' data and logs, and the history of a failure.
	Dir string
	// Seed is the first cluster's. The others take the numbers after it.
	Seed uint64
	// Faults is how many to inject in all, over Clusters that run side by side.
	Faults, Clusters int
	// Only names the kinds of fault to use. Empty means all that can run.
	Only []string
	// Providers adds guests who pay and get messages, through stand-ins.
	Providers bool
	// Plant switches on one of a test build's deliberate bugs.
	Plant string
	// Progress takes a line for each round.
	Progress io.Writer
}

// Violation is a broken guarantee, or a check that could not finish.
type Violation struct {
	Seed uint64
	// Recent are the faults of the round in which it showed.
	Recent []string
	// Dir holds the nodes' logs and data, and history.html.
	Dir string
	Err error
}

func (v *Violation) Error() string {
	return fmt.Sprintf("seed %d, after %v: %v\nThe nodes' logs and data, and history.html, are in %s",
		v.Seed, v.Recent, v.Err, v.Dir)
}

func (v *Violation) Unwrap() error { return v.Err }

// Report is what a run did, whether or not it found a violation.
type Report struct {
	mu sync.Mutex
	// Faults counts the faults injected by kind, and Operations the operations judged.
	Faults, Operations map[string]int
	// Seen counts events which show that the faults had an effect, such as writes whose outcome was unknown.
	Seen map[string]int
	// Failovers are the times from a leader's death to the next acknowledged write.
	Failovers []time.Duration
	// Left names the kinds of fault that could not run, and what they need.
	Left map[string]string
}

// Run injects faults until it has done Config.Faults or finds a *Violation.
func Run(ctx context.Context, config Config) (*Report, error) {
	report := &Report{
		Faults: map[string]int{}, Operations: map[string]int{}, Seen: map[string]int{}, Left: map[string]string{},
	}
	kinds, err := config.choose(report.Left)
	if err != nil {
		return nil, err
	}
	clusters := min(config.Clusters, config.Faults)
	trials, ctx := errgroup.WithContext(ctx)
	for i := range clusters {
		seed, share := config.Seed+uint64(i), (config.Faults+clusters-1-i)/clusters
		dir := filepath.Join(config.Dir, fmt.Sprintf("seed-%d", seed))
		trials.Go(func() error {
			if err := os.Mkdir(dir, 0o700); err != nil {
				return err
			}
			err := newTrial(config, seed, dir, report).run(ctx, kinds, share)
			if _, violated := errors.AsType[*Violation](err); violated {
				return err
			}
			return errors.Join(err, os.RemoveAll(dir))
		})
	}
	return report, trials.Wait()
}

func (r *Report) count(counts map[string]int, name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	counts[name]++
}

func (r *Report) saw(event string) { r.count(r.Seen, event) }

// Print writes the report for people.
func (r *Report) Print(out io.Writer) {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	defer w.Flush()
	for _, section := range []struct {
		title  string
		counts map[string]int
	}{{"Faults injected", r.Faults}, {"Operations judged", r.Operations}, {"Seen on the way", r.Seen}} {
		fmt.Fprintf(w, "\n%s\n", section.title)
		for _, name := range slices.Sorted(maps.Keys(section.counts)) {
			fmt.Fprintf(w, "  %s\t%d\n", name, section.counts[name])
		}
	}
	if len(r.Left) > 0 {
		fmt.Fprintln(w, "\nLeft out")
	}
	for _, name := range slices.Sorted(maps.Keys(r.Left)) {
		fmt.Fprintf(w, "  %s\tneeds %s\n", name, r.Left[name])
	}
	if times := slices.Sorted(slices.Values(r.Failovers)); len(times) > 0 {
		rank := func(percent int) time.Duration {
			return times[(len(times)*percent+99)/100-1].Round(time.Millisecond)
		}
		fmt.Fprintf(w, "\nWrites resumed after %d leader kills: median %v, p(90) %v, p(99) %v. "+
			"Followers answered every search meanwhile.\n", len(times), rank(50), rank(90), rank(99))
	}
}
