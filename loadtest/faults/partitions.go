package faults

import (
	"context"
	"errors"
)

// Long enough for an election more often than not, and short enough for many faults.
const shortestFault, longestFault = 300, 2000 // milliseconds

// linger lets a fault last. One in ten outlasts the nodes' own 5 s deadlines.
func (t *trial) linger(ctx context.Context) {
	if t.rng.IntN(10) == 0 {
		t.wait(ctx, 5000, 6000)
	}
	t.wait(ctx, shortestFault, longestFault)
}

// lingerAndHeal lets a partition last, and then heals it, with or without resetting the connections.
func (t *trial) lingerAndHeal(ctx context.Context) {
	t.linger(ctx)
	t.network.heal(t.rng.IntN(2) == 0)
}

func (t *trial) isolateLeader(ctx context.Context) error {
	leader, followers, err := t.roles(ctx)
	if err != nil {
		return err
	}
	t.network.cut(leader, followers...)
	t.lingerAndHeal(ctx)
	return nil
}

// oneWay lets a node call the others but not be called, or the other way round.
func (t *trial) oneWay(ctx context.Context) error {
	victim, err := t.victim(ctx)
	if err != nil {
		return err
	}
	deaf := t.rng.IntN(2) == 0
	for _, other := range t.others(victim) {
		if deaf {
			t.network.block(flow{caller: other.ID, callee: victim.ID})
		} else {
			t.network.block(flow{caller: victim.ID, callee: other.ID})
		}
	}
	t.lingerAndHeal(ctx)
	return nil
}

// bridge cuts the leader off from one follower, while the other still reaches both.
func (t *trial) bridge(ctx context.Context) error {
	leader, followers, err := t.roles(ctx)
	if err != nil {
		return err
	}
	t.network.cut(leader, followers[0])
	t.lingerAndHeal(ctx)
	return nil
}

func (t *trial) flap(ctx context.Context) error {
	for range 4 {
		victim := t.all()[t.rng.IntN(len(t.all()))]
		t.network.cut(victim, t.others(victim)...)
		t.wait(ctx, 50, 700)
		t.network.heal(t.rng.IntN(2) == 0)
		t.wait(ctx, 0, 100)
	}
	return nil
}

// killInPartition kills the leader while one follower lacks its latest entries.
// That follower must not win the election.
func (t *trial) killInPartition(ctx context.Context) error {
	leader, followers, err := t.roles(ctx)
	if err != nil {
		return err
	}
	t.network.cut(followers[0], t.others(followers[0])...)
	t.wait(ctx, 200, 800)
	leader.Kill()
	t.network.heal(true)
	t.wait(ctx, shortestFault, longestFault)
	return leader.Start()
}

// loseLeaderWrite kills the leader after it has sent an entry to one follower, but before it has written
// that entry itself. The cluster then carries on without that follower, so the entry must not have counted.
func (t *trial) loseLeaderWrite(ctx context.Context) error {
	leader, followers, err := t.roles(ctx)
	if err != nil {
		return err
	}
	holder, behind := followers[0], followers[1]
	t.network.cut(behind, leader, holder)
	if err := leader.stallLeaderWrites(); err != nil {
		return err
	}
	t.wait(ctx, 200, 400)
	leader.Kill()
	holder.Kill()
	t.network.heal(true)
	if err := errors.Join(leader.endStall(), leader.Start()); err != nil {
		return err
	}
	return errors.Join(t.awaitWrite(ctx, t.others(holder)), holder.Start())
}

// loseReplies lets writes commit without their callers knowing: clients drop half of their answers,
// and then a node's calls to the others arrive but are not answered.
func (t *trial) loseReplies(ctx context.Context) error {
	victim, err := t.victim(ctx)
	if err != nil {
		return err
	}
	t.losingReplies.Store(true)
	defer t.losingReplies.Store(false)
	t.wait(ctx, 200, 400)
	for _, other := range t.others(victim) {
		t.network.block(flow{caller: victim.ID, callee: other.ID, replies: true})
	}
	t.lingerAndHeal(ctx)
	return nil
}

// fallBehind isolates a follower until only a snapshot can bring it back.
func (t *trial) fallBehind(ctx context.Context) error {
	_, followers, err := t.roles(ctx)
	if err != nil {
		return err
	}
	victim := followers[0]
	installed := victim.snapshotsInstalled()
	t.network.cut(victim, t.others(victim)...)
	err = t.awaitCompaction(ctx, t.others(victim))
	t.network.heal(true)
	if err != nil {
		return err
	}
	if err := t.awaitCaughtUp(ctx, victim); err != nil {
		return err
	}
	if victim.snapshotsInstalled() == installed {
		return errMissed
	}
	return nil
}
