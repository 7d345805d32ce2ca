package feed

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/fsmtest"
	"github.com/maitred/maitred/internal/refusal"
)

// world makes events, and remembers the venue of each.
type world struct {
	*testing.T
	*Feed
	replica  *fsmtest.Replica
	venues   []string
	versions map[string]uint64
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	replica := fsmtest.Open(t, nil)
	return &world{T: t, Feed: New(replica.Machine), replica: replica, versions: map[string]uint64{}}
}

func (w *world) change(venueID string, times int) {
	var commands []*fsm.Command
	for range times {
		commands = append(commands, &fsm.Command{Basis: fsm.Basis{VenueID: venueID, VenueVersion: w.versions[venueID]}, PutVenue: &fsm.PutVenue{}})
		w.versions[venueID]++
		w.venues = append(w.venues, venueID)
	}
	w.replica.Batch(commands...)
}

func (w *world) follow(after uint64, venues ...string) *Follower {
	r, refused := w.Follow(Filter{Venues: venues}, after, "")
	if refused != nil {
		w.Fatal(refused)
	}
	return r
}

// hear takes events up to one.
func (w *world) hear(r *Follower, last uint64) (items []*Item) {
	for len(items) == 0 || items[len(items)-1].Seq < last {
		select {
		case <-r.News():
		case <-time.After(time.Minute):
			w.Errorf("event %d never came, after %d others", last, len(items))
			return items
		}
		batch, err := r.Take()
		if err != nil {
			w.Error(err)
			return items
		}
		items = append(items, batch.Items...)
	}
	return items
}

func (w *world) expect(items []*Item, after uint64, venues ...string) {
	w.Helper()
	var got, want []uint64
	for _, item := range items {
		got = append(got, item.Seq)
	}
	for i := int(after); i < len(w.venues); i++ {
		if len(venues) == 0 || slices.Contains(venues, w.venues[i]) {
			want = append(want, uint64(i+1))
		}
	}
	if !slices.Equal(got, want) {
		w.Errorf("a reader of %v after %d got %d events, which are not the %d due", venues, after, len(got), len(want))
	}
}

func TestAPageLooksAtABoundedRunAndMovesOn(t *testing.T) {
	w := newWorld(t)
	w.change("busy", maxLookedAt+5)
	w.change("quiet", maxLookedAt+1) // Too many to trace.
	quiet := Filter{Venues: []string{"quiet"}}
	first, err := w.Read(quiet, 0, 100)
	if err != nil || len(first.Items) > 0 || first.Through != maxLookedAt || !first.More {
		t.Fatalf("the first batch is %+v, %v", first, err)
	}
	second, err := w.Read(quiet, first.Through, 2)
	if err != nil || len(second.Items) != 2 || second.Items[0].Seq != maxLookedAt+6 || !second.More || second.Through != maxLookedAt+7 {
		t.Errorf("the second batch is %+v, %v", second, err)
	}
}

func TestReadersWhoJoinAtAnyMomentHearEachEventOnce(t *testing.T) {
	const rounds, each = 40, 30
	w := newWorld(t)
	var readers sync.WaitGroup
	var checks []func()
	for round := range rounds {
		venues := [][]string{nil, {"c"}, {"a", "c", "c"}}[round%3]
		after := uint64(len(w.venues) / (1 + round%2))
		r := w.follow(after, venues...)
		defer r.Close()
		var items []*Item
		readers.Go(func() { items = w.hear(r, rounds*3*each) })
		checks = append(checks, func() { w.expect(items, after, venues...) })
		for _, venue := range []string{"a", "b", "c"} {
			w.change(venue, each)
		}
	}
	readers.Wait()
	for _, check := range checks {
		check()
	}
}

func TestASlowReaderHoldsNobodyUpAndMissesNothing(t *testing.T) {
	const events = 3 * maxPending
	w := newWorld(t)
	slow, quick := w.follow(0), w.follow(0)
	defer slow.Close()
	defer quick.Close()
	w.replica.Must(errors.Join(errorOf(slow.Take()), errorOf(quick.Take())))
	w.change("a", events)
	quickly := w.hear(quick, events)
	w.mu.Lock()
	if len(slow.pending) > maxPending {
		t.Errorf("%d events wait for the slow reader", len(slow.pending))
	}
	w.mu.Unlock()
	slowly := w.hear(slow, events)
	w.expect(quickly, 0)
	w.expect(slowly, 0)
	if &slowly[0].frame[0] != &quickly[0].frame[0] {
		t.Error("an event was encoded for each live reader")
	}
}

func errorOf(_ Batch, err error) error { return err }

func TestAReaderWhomTheFloorOvertakesIsRefused(t *testing.T) {
	w := newWorld(t)
	w.change("a", 2)
	r := w.follow(0)
	defer r.Close()
	w.replica.Advance(w.replica.Clock.AddDate(0, 0, fsm.FeedDays))
	if refused, ok := errors.AsType[*refusal.Refusal](errorOf(r.Take())); !ok || refused.Code != refusal.CursorGone {
		t.Errorf("got %v", refused)
	}
}

func TestStreamsAreBounded(t *testing.T) {
	w := newWorld(t)
	var open []*Follower
	fill := func(caller string, count int, code refusal.Code) {
		for len(open) < count {
			r, refused := w.Follow(Filter{}, 0, caller)
			if refused != nil {
				t.Fatalf("stream %d: %v", len(open)+1, refused)
			}
			open = append(open, r)
		}
		if _, refused := w.Follow(Filter{}, 0, caller); refused == nil || refused.Code != code {
			t.Errorf("stream %d got %v, want %s", count+1, refused, code)
		}
	}
	fill("ana", MaxStreamsPerCaller, refusal.RateLimited)
	fill("", MaxStreams, refusal.Overloaded)
	for _, r := range open {
		r.Close()
	}
	if w.Streams() != 0 || w.subscribers != nil || len(w.byCaller) > 0 {
		t.Errorf("closed streams left %+v", w.Feed)
	}
}

func TestAQuietStreamsKeepAliveMovesItsCursor(t *testing.T) {
	w := newWorld(t)
	w.change("other", 3)
	allowed := true
	stream := NewStream(t.Context(), w.follow(1, "quiet"), func() bool { return allowed })
	defer stream.Close()
	stream.wroteAt = time.Now().Add(-keepAliveEvery)
	var text strings.Builder
	for lines := bufio.NewScanner(stream); strings.Count(text.String(), "\n\n") < 2 && lines.Scan(); {
		fmt.Fprintln(&text, lines.Text())
	}
	if want := "retry: 1000\nevent: keep-alive\nid: 1\ndata: {}\n\nevent: keep-alive\nid: 3\ndata: {}\n\n"; text.String() != want {
		t.Errorf("got %q", text.String())
	}
	allowed = false
	w.change("quiet", 1)
	if rest, err := io.ReadAll(stream); len(rest) > 0 || err != nil {
		t.Errorf("a reader who is no longer allowed got %q, %v", rest, err)
	}
}
