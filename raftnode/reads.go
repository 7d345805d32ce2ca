package raftnode

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/maitred/maitred/fsm/failpoint"
	"github.com/maitred/maitred/internal/sleep"
)

const (
	readIndexTimeout = 2 * time.Second
	leaderRetryPause = 20 * time.Millisecond
)

// CatchUp waits until the local state holds every write that was acknowledged
// before the call, so that a read after it is linearizable.
func (n *Node) CatchUp(deadline time.Time) error {
	if failpoint.Planted("stale-strong-read") {
		return nil
	}
	ctx, cancel := context.WithDeadline(n.running, deadline)
	defer cancel()
	for {
		index, err := n.reads.index(ctx)
		if err == nil {
			if !n.state.Await(index, deadline) {
				return ErrBehind
			}
			return nil
		}
		if !sleep.For(ctx, leaderRetryPause) {
			return fmt.Errorf("%w: %v", ErrNotLeader, err)
		}
	}
}

func (n *Node) readIndex() (uint64, error) {
	if n.IsLeader() {
		return n.proposer.barrier()
	}
	ctx, cancel := context.WithTimeout(n.running, readIndexTimeout)
	defer cancel()
	var index uint64
	err := n.callLeader(ctx, callBarrier, nothing{}, &index)
	return index, err
}

func (n *Node) barrierForFollower() (uint64, error) {
	n.transport.respite.end()
	return n.proposer.barrier()
}

// sharedReads lets the reads that wait together share one barrier. A read never
// joins a round that has begun, since that barrier may predate it.
type sharedReads struct {
	fetch  func() (uint64, error)
	wanted chan struct{}

	mu   sync.Mutex
	next *readRound
}

type readRound struct {
	done  chan struct{}
	index uint64
	err   error
}

func newSharedReads(fetch func() (uint64, error)) *sharedReads {
	return &sharedReads{fetch: fetch, wanted: make(chan struct{}, 1)}
}

func (s *sharedReads) index(ctx context.Context) (uint64, error) {
	s.mu.Lock()
	if s.next == nil {
		s.next = &readRound{done: make(chan struct{})}
		s.wanted <- struct{}{}
	}
	round := s.next
	s.mu.Unlock()
	select {
	case <-round.done:
		return round.index, round.err
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

func (s *sharedReads) run(ctx context.Context) {
	for {
		select {
		case <-s.wanted:
		case <-ctx.Done():
			return
		}
		s.mu.Lock()
		round := s.next
		s.next = nil
		s.mu.Unlock()
		round.index, round.err = s.fetch()
		close(round.done)
	}
}
