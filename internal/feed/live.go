package feed

import (
	"context"
	"time"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm/failpoint"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
)

const (
	// MaxStreams leaves a node connections for everything else.
	MaxStreams = 10_000
	// MaxStreamsPerCaller keeps one venue or partner from taking them all.
	MaxStreamsPerCaller = 250
	// maxPending is how far a live reader may fall behind before it has to read from the state.
	maxPending = 1024

	// Waking a reader costs a system call. Resting after each round, for longer the
	// more it woke, lets events gather and bounds the share of a processor that streams take.
	restPerRound, restPerReader, longestRest = 2 * time.Millisecond, 25 * time.Microsecond, 250 * time.Millisecond
)

// audience is the readers who have caught up, and are handed each event as it
// comes. Feed.mu guards it.
type audience struct {
	// through is the last event that has been handed out.
	through uint64
	// byVenue lists a reader under each of its venues, or under anyVenue.
	byVenue map[string]map[*Follower]bool
	stop    context.CancelFunc
}

const anyVenue = ""

// Follower is one live reader. Its methods are for one goroutine.
type Follower struct {
	feed   *Feed
	filter Filter
	caller string
	news   chan struct{}

	// Feed.mu guards the rest. The reader has taken the events up to after, or has them pending.
	after   uint64
	pending []*Item
	live    bool
}

// Follow starts a reader after a cursor. It counts against its caller's share, if it names one. Close it.
func (f *Feed) Follow(filter Filter, after uint64, caller string) (*Follower, *refusal.Refusal) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.streams >= MaxStreams {
		return nil, reason.NodeStreamsFull(MaxStreams)
	}
	if caller != "" && f.byCaller[caller] >= MaxStreamsPerCaller {
		refused := reason.TooManyStreams(MaxStreamsPerCaller)
		refused.RetrySeconds = int64(keepAliveEvery.Seconds())
		return nil, refused
	}
	f.streams++
	f.byCaller[caller]++
	if f.audience == nil {
		ctx, stop := context.WithCancel(context.Background())
		f.audience = &audience{through: f.state.FeedSpan().Last, byVenue: map[string]map[*Follower]bool{}, stop: stop}
		go f.broadcast(ctx, f.audience)
	}
	if failpoint.Planted("resume-late") {
		after = max(after, f.audience.through)
	}
	r := &Follower{feed: f, filter: filter, caller: caller, after: after, news: make(chan struct{}, 1)}
	r.wake()
	return r, nil
}

// Streams returns how many readers follow the feed.
func (f *Feed) Streams() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.streams
}

// broadcast reads each new event once. The state keeps them, so apply never waits for it.
func (f *Feed) broadcast(ctx context.Context, a *audience) {
	for f.state.AwaitEvent(ctx, a.through) {
		page, err := f.read(Filter{}, a.through, maxPending/2)
		for _, item := range page.Items {
			item.encoded()
		}
		f.mu.Lock()
		if err != nil { // Each reader meets the cause for itself.
			a.dismiss()
			page.Through = f.state.FeedSpan().Last
		}
		woken := a.handOut(page)
		f.mu.Unlock()
		if !page.More {
			time.Sleep(min(restPerRound+time.Duration(woken)*restPerReader, longestRest))
		}
	}
}

func (a *audience) handOut(page Page) (woken int) {
	for _, item := range page.Items {
		for _, venue := range [...]string{item.VenueID, anyVenue} {
			for r := range a.byVenue[venue] {
				if item.Seq <= r.after || !r.filter.keepsMaker(item) {
					continue
				}
				if r.after, r.pending = item.Seq, append(r.pending, item); len(r.pending) == 1 {
					r.wake()
					woken++
				} else if len(r.pending) == maxPending {
					a.remove(r)
				}
			}
		}
	}
	a.through = page.Through
	return woken
}

func (a *audience) dismiss() {
	for _, readers := range a.byVenue {
		for r := range readers {
			r.after = max(r.after, a.through)
			a.remove(r)
			r.wake()
		}
	}
}

func (a *audience) add(r *Follower) {
	r.live = true
	for _, venue := range r.venues() {
		if a.byVenue[venue] == nil {
			a.byVenue[venue] = map[*Follower]bool{}
		}
		a.byVenue[venue][r] = true
	}
}

func (a *audience) remove(r *Follower) {
	r.live = false
	for _, venue := range r.venues() {
		if delete(a.byVenue[venue], r); len(a.byVenue[venue]) == 0 {
			delete(a.byVenue, venue)
		}
	}
}

func (r *Follower) venues() []string {
	if len(r.filter.Venues) == 0 {
		return []string{anyVenue}
	}
	return r.filter.Venues
}

func (r *Follower) wake() {
	select {
	case r.news <- struct{}{}:
	default:
	}
}

// News delivers when Take may have something.
func (r *Follower) News() <-chan struct{} { return r.news }

// Take returns the events since the last Take, or the first of them. The caller must not change them.
func (r *Follower) Take() (Page, error) {
	page, behind := r.takePending()
	if !behind {
		return page, nil
	}
	r.wake()
	if len(page.Items) > 0 {
		return page, nil
	}
	page, err := r.feed.Read(r.filter, page.Through, wire.MaxPageSize)
	if err == nil {
		r.after = page.Through // Nobody else looks at a reader who is not live.
	}
	return page, err
}

// takePending lets a reader who has caught up into the audience.
func (r *Follower) takePending() (page Page, behind bool) {
	r.feed.mu.Lock()
	defer r.feed.mu.Unlock()
	a := r.feed.audience
	if !r.live && r.after >= a.through {
		a.add(r)
	}
	if r.live {
		r.after = max(r.after, a.through)
	}
	page, r.pending = Page{Items: r.pending, Through: r.after, More: !r.live}, nil
	return page, !r.live
}

// Close is called once.
func (r *Follower) Close() {
	f := r.feed
	f.mu.Lock()
	defer f.mu.Unlock()
	f.audience.remove(r)
	if f.byCaller[r.caller]--; f.byCaller[r.caller] == 0 {
		delete(f.byCaller, r.caller)
	}
	if f.streams--; f.streams == 0 {
		f.audience.stop()
		f.audience = nil
	}
}
