package faults

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/internal/sleep"
)

// killLeader also times the failover, and requires the followers to answer searches all through it.
func (t *trial) killLeader(ctx context.Context) error {
	leader, followers, err := t.roles(ctx)
	if err != nil {
		return err
	}
	writer := t.clientOf(t.all())
	defer writer.Close()
	searching, stopSearching := context.WithCancel(ctx)
	defer stopSearching()
	var searches errgroup.Group
	for _, follower := range followers {
		searches.Go(func() error { return keepSearching(searching, follower) })
	}

	died := time.Now()
	leader.Kill()
	_, err = writer.CreateRestaurant(ctx, anyRestaurant())
	failover := time.Since(died)
	stopSearching()
	if err := errors.Join(err, searches.Wait()); err != nil {
		return err
	}
	t.report.mu.Lock()
	t.report.Failovers = append(t.report.Failovers, failover)
	t.report.mu.Unlock()
	t.wait(ctx, 0, 300)
	return leader.Start()
}

func anySearch() client.RestaurantSearch {
	return client.RestaurantSearch{At: time.Now().AddDate(0, 0, 7).Format(time.DateOnly) + "T19:00", Party: 2, Limit: 5}
}

func keepSearching(ctx context.Context, m *member) error {
	for ctx.Err() == nil {
		if _, err := m.reader.SearchRestaurants(context.WithoutCancel(ctx), anySearch(), client.Once()); err != nil {
			return fmt.Errorf("%s stopped answering searches: %w", m.ID, err)
		}
		sleep.For(ctx, 20*time.Millisecond)
	}
	return nil
}

func (t *trial) killFollower(ctx context.Context) error {
	_, followers, err := t.roles(ctx)
	if err != nil {
		return err
	}
	followers[0].Kill()
	t.wait(ctx, 0, 1000)
	return followers[0].Start()
}

func (t *trial) bounceAnyone() error {
	victim := t.all()[t.rng.IntN(len(t.all()))]
	victim.Kill()
	return victim.Start()
}

func (t *trial) killAll(ctx context.Context) error {
	t.cluster.Close()
	return t.startInAnyOrder(ctx, t.all())
}

func (t *trial) startInAnyOrder(ctx context.Context, members []*member) error {
	for _, i := range t.rng.Perm(len(members)) {
		if err := members[i].Start(); err != nil {
			return err
		}
		t.wait(ctx, 0, 200)
	}
	return nil
}

// restart is an operator's: the node must shut down cleanly.
func (t *trial) restart(ctx context.Context) error {
	victim, err := t.victim(ctx)
	if err != nil {
		return err
	}
	return victim.Restart(ctx)
}

func (t *trial) pause(ctx context.Context) error {
	victim, err := t.victim(ctx)
	if err != nil {
		return err
	}
	victim.Signal(syscall.SIGSTOP)
	t.linger(ctx)
	victim.Signal(syscall.SIGCONT)
	return nil
}

// failpoint is a place where a test build can be made to die.
type failpoint struct {
	name string
	// installing marks one that only a node which is sent a snapshot reaches.
	installing bool
}

func (p failpoint) crash(t *trial, ctx context.Context) error {
	victim, err := p.reach(t, ctx)
	if err != nil {
		return err
	}
	if victim.disk != nil { // Only this shows a missing sync around the failpoint.
		if err := victim.disk.cutPower(); err != nil {
			return err
		}
	}
	return victim.Start()
}

// reach returns a member that has died at the failpoint.
func (p failpoint) reach(t *trial, ctx context.Context) (*member, error) {
	victim, err := t.victim(ctx)
	if err != nil {
		return nil, err
	}
	victim.Kill()
	if p.installing {
		if err := t.awaitCompaction(ctx, t.others(victim)); err != nil {
			return nil, err
		}
	}
	if err := victim.Start(envCrashAt + "=" + p.name); err != nil {
		return nil, err
	}
	select {
	case <-victim.Exited():
	case <-ctx.Done():
	case <-time.After(10 * time.Second):
	}
	byItself := !victim.Running()
	victim.Kill()
	switch {
	case victim.crashedAt(p.name):
		return victim, nil
	case byItself:
		return nil, fmt.Errorf("%s exited before its failpoint: %v; its log ends:\n%s",
			victim.ID, victim.Wait(), victim.LogTail())
	}
	return nil, cmp.Or(victim.Start(), errMissed)
}
