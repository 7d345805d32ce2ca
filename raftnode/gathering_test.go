package raftnode

import (
	"context"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/maitred/maitred/fsm"
)

const slowRoundTrip, quickRoundTrip = 3 * time.Millisecond, 300 * time.Microsecond

// simulatedLeader commits each entry in one round trip, and adds up how long its writes take.
type simulatedLeader struct {
	*proposer
	roundTrip      time.Duration
	writes, waited atomic.Int64
}

func simulateLeader(t *testing.T, roundTrip time.Duration) *simulatedLeader {
	l := &simulatedLeader{roundTrip: roundTrip}
	l.proposer = newProposer(func(_ context.Context, commands [][]byte) outcome {
		time.Sleep(roundTrip)
		l.noteCommit()
		return outcome{results: make([]fsm.Result, len(commands))}
	}, ownerInPrincipal)
	go l.run(t.Context())
	return l
}

func (l *simulatedLeader) write(t *testing.T) {
	began := time.Now()
	if _, _, err := l.propose(from("a"), []byte{1}); err != nil {
		t.Error(err)
	}
	l.writes.Add(1)
	l.waited.Add(int64(time.Since(began)))
}

func (l *simulatedLeader) meanRoundTrips() float64 {
	return float64(l.waited.Load()) / float64(l.writes.Load()) / float64(l.roundTrip)
}

func TestClientsThatComeStraightBackTakeOneRoundTripAndNotTwo(t *testing.T) {
	for _, clients := range []int{1, 4, 16, 200} {
		synctest.Test(t, func(t *testing.T) {
			l := simulateLeader(t, slowRoundTrip)
			var running sync.WaitGroup
			for client := range clients {
				running.Go(func() {
					random := rand.New(rand.NewPCG(1, uint64(client)))
					for range 200 {
						time.Sleep(time.Duration(100+random.IntN(500)) * time.Microsecond)
						l.write(t)
					}
				})
			}
			running.Wait()
			if got := l.meanRoundTrips(); got > 1.25 {
				t.Errorf("with %d clients a write took %.2f round trips", clients, got)
			}
		})
	}
}

// Such a write waits for half of the entry in flight on average, and then for its own.
func TestWritesOnTheirOwnScheduleAreHardlyHeld(t *testing.T) {
	for _, perSecond := range []float64{50, 300, 1000, 5000, 20_000} {
		synctest.Test(t, func(t *testing.T) {
			l, random := simulateLeader(t, slowRoundTrip), rand.New(rand.NewPCG(2, 2))
			var running sync.WaitGroup
			for range 2000 + int(perSecond)/2 {
				time.Sleep(time.Duration(random.ExpFloat64() / perSecond * float64(time.Second)))
				running.Go(func() { l.write(t) })
			}
			running.Wait()
			if got := l.meanRoundTrips(); got > 1.53 {
				t.Errorf("at %v a second a write took %.2f round trips", perSecond, got)
			}
		})
	}
}

func TestAnEntryIsHeldOnlyForAMomentAndNeverForARead(t *testing.T) {
	write := func(t *testing.T, l *simulatedLeader) { l.write(t) }
	read := func(_ *testing.T, l *simulatedLeader) { l.barrier() }
	for name, c := range map[string]struct {
		next func(*testing.T, *simulatedLeader)
		// It comes so long before the commit of several callers, who then leave.
		roundTrip, early, held time.Duration
	}{
		"a write":                    {write, slowRoundTrip, 0, gatherPatience},
		"a write on a quick network": {write, quickRoundTrip, 0, gatherRoundTrips * quickRoundTrip},
		"a read after the commit":    {read, slowRoundTrip, 0, 0},
		"a read before the commit":   {read, slowRoundTrip, time.Millisecond, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			l := simulateLeader(t, c.roundTrip)
			go l.write(t)
			synctest.Wait()
			for range 7 {
				go l.write(t)
			}
			time.Sleep(c.roundTrip)
			synctest.Wait()
			go l.write(t) // The first caller comes back, and the entry has all eight.
			time.Sleep(c.roundTrip - c.early)
			synctest.Wait()
			began := time.Now()
			c.next(t, l)
			if held := time.Since(began) - c.early - c.roundTrip; held != c.held {
				t.Errorf("%s was held for %v, want %v", name, held, c.held)
			}
		})
	}
}
