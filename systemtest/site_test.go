// Package systemtest tests the whole program from outside, with the real command line on real
// processes. It has a runbook test for each task in docs/operating.md.
package systemtest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/devcluster"
	"github.com/maitred/maitred/internal/devcluster/clustertest"
)

// site is a cluster with one large restaurant, and the list of bookings that it has acknowledged.
type site struct {
	*devcluster.Cluster
	t      *testing.T
	client *client.Client
	book   *book
	// commandEnv is added to the environment of the commands that run and try start.
	commandEnv []string
}

type book struct {
	asked atomic.Int64
	mu    sync.Mutex
	ids   []string
}

func layOut(t *testing.T, config devcluster.Config) *site {
	cluster := clustertest.New(t, config)
	return &site{Cluster: cluster, t: t, client: cluster.Client(), book: new(book)}
}

// open starts a cluster that has a few bookings.
func open(t *testing.T, config devcluster.Config) *site {
	t.Parallel()
	s := layOut(t, config)
	s.check(s.Start(t.Context()))
	_, err := s.client.CreateRestaurant(t.Context(), wire.Restaurant{
		ID: "luigis", Name: "Luigi's", Lat: new(40.73), Lng: new(-73.99), TimeZone: "UTC", Hours: "Mo-Su 10:00-23:00",
		Tables: []wire.TableSize{{Seats: 4, Count: 200}},
	})
	s.check(err)
	s.bookSome(5)
	return s
}

func (s *site) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *site) until(what string, holds func() error) {
	s.t.Helper()
	s.check(devcluster.Until(s.t.Context(), what, holds))
}

// booking spreads the nth booking over the coming weeks.
func booking(n int64) wire.Booking {
	start := fmt.Sprintf("%sT%d:00", time.Now().UTC().AddDate(0, 0, 2+int(n%25)).Format(time.DateOnly), 10+2*(n/25%6))
	return wire.Booking{RestaurantID: "luigis", Start: start, Party: 4, Guest: wire.Guest{Name: "Ana"}}
}

func (s *site) bookOne(ctx context.Context, through *client.Client) error {
	reservation, err := through.Book(ctx, booking(s.book.asked.Add(1)))
	if err == nil {
		s.book.mu.Lock()
		defer s.book.mu.Unlock()
		s.book.ids = append(s.book.ids, reservation.ID)
	}
	return err
}

func (s *site) bookSome(count int) {
	s.t.Helper()
	for range count {
		s.check(s.bookOne(s.t.Context(), s.client))
	}
}

// whileBusy does work while guests search and book, none of whom may fail.
func (s *site) whileBusy(work func()) {
	s.t.Helper()
	var done atomic.Bool
	var guests sync.WaitGroup
	defer guests.Wait()
	defer done.Store(true)
	for range 4 {
		guests.Go(func() {
			for pace := time.Tick(20 * time.Millisecond); !done.Load(); <-pace {
				_, err := s.client.SearchRestaurants(s.t.Context(), client.RestaurantSearch{Lat: 40.73, Lng: -73.99, At: booking(0).Start, Party: 4})
				if err = errors.Join(err, s.bookOne(s.t.Context(), s.client)); err != nil {
					s.t.Errorf("a guest's request failed: %v", err)
					return
				}
			}
		})
	}
	work()
}

// intact checks that the cluster verifies, and has the acknowledged bookings and no others.
func (s *site) intact() {
	s.t.Helper()
	s.until("every node to be ready", func() error { return s.try("cluster", "status").err })
	s.run("cluster", "verify").says("identical")
	var stored []string
	for reservation, err := range s.client.Reservations(s.t.Context(), client.ReservationFilter{RestaurantID: "luigis"}) {
		s.check(err)
		stored = append(stored, reservation.ID)
	}
	if !slices.Equal(slices.Sorted(slices.Values(stored)), slices.Sorted(slices.Values(s.book.ids))) {
		s.t.Fatalf("the %d stored bookings are not the %d acknowledged ones", len(stored), len(s.book.ids))
	}
}

func (s *site) leader() *devcluster.Node {
	s.t.Helper()
	leader, err := s.Leader(s.t.Context())
	s.check(err)
	return leader
}

func (s *site) start(n *devcluster.Node) {
	s.t.Helper()
	s.check(n.Start())
	s.check(n.WaitReady(s.t.Context()))
}

func (s *site) add(through *devcluster.Node, args ...string) *devcluster.Node {
	s.t.Helper()
	n, err := s.Add(through)
	s.check(err)
	n.Args = append(n.Args, args...)
	s.start(n)
	return n
}

// status is what `cluster status` prints, whether or not all is well.
func (s *site) status() (status wire.Cluster) {
	s.t.Helper()
	s.try("cluster", "status", "--json").into(&status)
	return status
}

func (s *site) listed(n *devcluster.Node, as func(wire.Node) bool) {
	s.t.Helper()
	s.until("the status of "+n.ID, func() error {
		status := s.status()
		if !slices.ContainsFunc(status.Nodes, func(m wire.Node) bool { return m.ID == n.ID && as(m) }) {
			return fmt.Errorf("it is %+v", status)
		}
		return nil
	})
}

func votes(n wire.Node) bool { return n.Voter && n.Ready }

// exits checks that a node exits by itself with that status, and that the end of its log has those words.
func (s *site) exits(n *devcluster.Node, status int, words ...string) {
	s.t.Helper()
	s.until(n.ID+" to exit", func() error {
		if n.Running() {
			return errors.New("it is running")
		}
		return nil
	})
	if exit, ok := errors.AsType[*exec.ExitError](n.Wait()); !ok || exit.ExitCode() != status {
		s.t.Fatalf("%s ended with %v, want status %d", n.ID, n.Wait(), status)
	}
	output{t: s.t, stderr: n.LogTail()}.says(words...)
}

func (s *site) logged(n *devcluster.Node, text string) error {
	log, err := os.ReadFile(n.Log)
	if err == nil && !bytes.Contains(log, []byte(text)) {
		err = fmt.Errorf("%s has not logged %q", n.ID, text)
	}
	return err
}

func (s *site) get(url, token string) (status int, body string) {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodGet, url, nil)
	s.check(err)
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(request)
	s.check(err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	s.check(err)
	return response.StatusCode, string(text)
}

type output struct {
	t              *testing.T
	stdout, stderr string
	err            error
}

func (s *site) try(args ...string) output {
	cmd := exec.CommandContext(s.t.Context(), clustertest.Binary(s.t), args...)
	var stdout, stderr strings.Builder
	cmd.Env, cmd.Stdout, cmd.Stderr = append(s.Env(), s.commandEnv...), &stdout, &stderr
	err := cmd.Run()
	if err != nil {
		err = fmt.Errorf("maitred %s: %w\n%s%s", strings.Join(args, " "), err, &stdout, &stderr)
	}
	return output{s.t, stdout.String(), stderr.String(), err}
}

func (s *site) run(args ...string) output {
	s.t.Helper()
	out := s.try(args...)
	s.check(out.err)
	return out
}

func (s *site) refused(args ...string) output {
	s.t.Helper()
	out := s.try(args...)
	if out.err == nil {
		s.t.Fatalf("maitred %s succeeded:\n%s", strings.Join(args, " "), out.stdout)
	}
	return out
}

func (o output) says(words ...string) {
	o.t.Helper()
	for _, word := range words {
		if !strings.Contains(o.stdout+o.stderr, word) {
			o.t.Fatalf("%q is not in:\n%s%s", word, o.stdout, o.stderr)
		}
	}
}

func (o output) into(result any) {
	o.t.Helper()
	if err := json.Unmarshal([]byte(o.stdout), result); err != nil {
		o.t.Fatalf("%v in:\n%s%s", err, o.stdout, o.stderr)
	}
}
