package faults

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/devcluster"
)

// listenFor is how long the live reader stays with a node. It is short, so that faults hit the reader at every node.
const listenFor = 2 * time.Second

// listener follows the feed from its first event, through every fault of a trial.
type listener struct {
	mu    sync.Mutex
	heard []wire.Event
	// refusal is a final refusal of the reader's cursor, which is a violation.
	refusal error
	// judged is how many events earlier rounds have compared, and versions
	// is the newest version of each venue and reservation in those.
	judged   int
	versions map[string]uint64
}

func (t *trial) listen(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		for turn := 0; ctx.Err() == nil; turn++ {
			members := t.all()
			first := turn % len(members)
			t.feed.follow(ctx, t.clientOf(slices.Concat(members[first:], members[:first])))
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}

func (l *listener) follow(ctx context.Context, via *client.Client) {
	defer via.Close()
	ctx, cancel := context.WithTimeout(ctx, listenFor)
	defer cancel()
	var after uint64
	if heard, _ := l.soFar(); len(heard) > 0 {
		after = heard[len(heard)-1].Seq
	}
	for event, err := range via.Follow(ctx, client.EventQuery{After: &after}) {
		l.mu.Lock()
		if err == nil {
			l.heard = append(l.heard, event)
		} else if verdictOf(err) != "" {
			l.refusal = err
		}
		l.mu.Unlock()
	}
	<-ctx.Done()
}

func (l *listener) soFar() ([]wire.Event, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.heard, l.refusal
}

// judgeFeed compares the round's events as each node pages them and as the live
// reader heard them, and checks them against the reservations that the round ended with.
func (t *trial) judgeFeed(ctx context.Context) error {
	want, err := t.newEvents(ctx, t.all()[0], 0)
	if err != nil {
		return err
	}
	for _, m := range t.all()[1:] {
		got, err := t.newEvents(ctx, m, len(want))
		if err == nil {
			err = sameEvents("the feed of "+m.ID, got, want)
		}
		if err != nil {
			return err
		}
	}
	heard, err := t.feed.await(ctx, len(want))
	if err != nil {
		return err
	}
	for range want {
		t.report.count(t.report.Operations, "hear an event")
	}
	return errors.Join(sameEvents("the live feed", heard, want), t.feed.admit(want), t.feed.covers(t.venues))
}

// newEvents returns a node's events that have not been judged, once there are least of them.
// There may be more, since timers go on making events.
func (t *trial) newEvents(ctx context.Context, at *member, least int) (events []wire.Event, err error) {
	after := uint64(t.feed.judged)
	err = devcluster.Until(ctx, "the feed of "+at.ID, func() error {
		events = nil
		for event, err := range at.reader.Events(ctx, client.EventQuery{After: &after}) {
			if err != nil {
				return err
			}
			events = append(events, event)
		}
		if len(events) < least {
			return fmt.Errorf("it has %d new events, and another node %d", len(events), least)
		}
		return nil
	})
	return events, err
}

// await returns the events that have been heard and not judged, once there are count of them.
func (l *listener) await(ctx context.Context, count int) (heard []wire.Event, refusal error) {
	last := uint64(l.judged + count)
	err := devcluster.Until(ctx, "the live feed", func() error {
		heard, refusal = l.soFar()
		if refusal != nil || len(heard) > 0 && heard[len(heard)-1].Seq >= last {
			return nil
		}
		return fmt.Errorf("it has not reached event %d", last)
	})
	if refusal != nil {
		return nil, fmt.Errorf("the live feed was refused: %w", refusal)
	}
	return heard[l.judged:], err
}

func sameEvents(source string, got, want []wire.Event) error {
	for i, event := range want {
		if i >= len(got) {
			return fmt.Errorf("%s lacks %+v", source, event)
		}
		if !reflect.DeepEqual(got[i], event) {
			return fmt.Errorf("%s has %+v in place of %+v", source, got[i], event)
		}
	}
	return nil
}

// admit counts events as judged. Each must have the next number, and its subject's next version.
func (l *listener) admit(events []wire.Event) error {
	if l.versions == nil {
		l.versions = map[string]uint64{}
	}
	for _, event := range events {
		subject := event.VenueID + "/" + event.ReservationID
		l.judged++
		l.versions[subject]++
		if event.Seq != uint64(l.judged) || event.Version != l.versions[subject] {
			return fmt.Errorf("the feed has %+v, where event %d with version %d was due",
				event, l.judged, l.versions[subject])
		}
	}
	return nil
}

func (l *listener) covers(venues []*venue) error {
	for _, v := range venues {
		for _, r := range v.final {
			if told := l.versions[v.id+"/"+r.ID]; told < r.Version {
				return v.violated("%s is at version %d, and the feed has it at %d", r.ID, r.Version, told)
			}
		}
	}
	return nil
}
