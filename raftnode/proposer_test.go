package raftnode

import (
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/raft"

	"github.com/maitred/maitred/fsm"
)

// hungFuture is how Raft leaves some futures when it shuts down.
type hungFuture struct{ until <-chan struct{} }

func (f hungFuture) Error() error {
	<-f.until
	return raft.ErrRaftShutdown
}

func TestAnOverloadedProposerRefusesAtOnceAndNobodyWaitsForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newProposer(func(ctx context.Context, _ [][]byte) outcome {
			return outcome{err: errors.Join(ErrUnknownOutcome, await(ctx, hungFuture{t.Context().Done()}))}
		})
		go p.run(t.Context())
		start := time.Now()
		var callers sync.WaitGroup
		for i := range entriesInFlight + maxQueuedEntries + 1 {
			want, after := ErrBusy, proposalTimeout // It was queued too long to be worth sending.
			if i < entriesInFlight {
				want = ErrUnknownOutcome
			} else if i == entriesInFlight+maxQueuedEntries {
				after = 0
			}
			callers.Go(func() {
				if _, err := p.propose(make([]byte, maxEntryBytes)); !errors.Is(err, want) || time.Since(start) != after {
					t.Errorf("caller %d got %v after %v, want %v after %v", i, err, time.Since(start), want, after)
				}
			})
			synctest.Wait()
		}
		callers.Wait()
	})
}

func TestCommandsThatWaitTogetherShareAnEntry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sizes, proceed := make(chan int, 10), make(chan struct{})
		p := newProposer(func(_ context.Context, commands [][]byte) outcome {
			sizes <- len(commands)
			<-proceed
			return outcome{results: make([]fsm.Result, len(commands))}
		})
		go p.run(t.Context())
		for range entriesInFlight + maxEntryCommands {
			go p.propose([]byte{1})
			synctest.Wait()
		}
		close(proceed)
		for i, want := range []int{1, 1, maxEntryCommands} {
			if got := <-sizes; got != want {
				t.Errorf("entry %d has %d commands, want %d", i, got, want)
			}
		}
	})
}

func TestAReadNeverSharesABarrierThatBeganBeforeIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		indexes := make(chan uint64)
		reads := newSharedReads(func() (uint64, error) { return <-indexes, nil })
		go reads.run(t.Context())
		var readers sync.WaitGroup
		for _, want := range []uint64{1, 2, 2, 2} {
			readers.Go(func() {
				if got, err := reads.index(t.Context()); got != want || err != nil {
					t.Errorf("got index %d, %v, want %d", got, err, want)
				}
			})
			synctest.Wait()
		}
		indexes <- 1
		indexes <- 2
		readers.Wait()
	})
}

func BenchmarkProposeThroughThreeNodes(b *testing.B) {
	leader := startCluster(b, 3).leader()
	b.SetParallelism(128)
	b.ReportAllocs()
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			if _, err := leader.Propose(&fsm.Command{Upgrade: 1}); err != nil {
				b.Error(err)
			}
		}
	})
}
