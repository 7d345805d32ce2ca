package raftnode

import (
	"errors"
	"testing"
	"time"

	"github.com/hashicorp/raft"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/raftnode/peer"
)

// stalledLog holds each write before any of it reaches the disk, until the test says how it ends.
type stalledLog struct {
	raft.LogStore
	outcome chan error
}

func (l stalledLog) StoreLogs(entries []*raft.Log) error {
	if err := <-l.outcome; err != nil {
		return err
	}
	return l.LogStore.StoreLogs(entries)
}

var errPowerCut = errors.New("the write never reached the disk")

// stalledWrite is a leader that has begun to write an entry. Its cluster lacks a founder, so
// Raft never starts and the test plays Raft's part, with no election or tick to interfere.
type stalledWrite struct {
	leader, follower *member
	entry            *raft.Log
	// end lets the write go on if err is nil, and else fails it.
	end func(err error)
}

func stallAWrite(t *testing.T) stalledWrite {
	c := layOut(t, 3)
	c.start(c.nodes[:2]...)
	leader, follower := c.nodes[0], c.nodes[1]
	follower.port.AnswerAs(peer.Identity{Member: string(follower.id)})
	outcome := make(chan error, 1)
	t.Cleanup(func() { close(outcome) })
	log := leader.disk.log
	log.LogStore, log.leading = stalledLog{log.LogStore, outcome}, func() bool { return true }
	entry := &raft.Log{Index: 7, Term: 1, Data: fsm.EncodeEntry(time.Now(), [][]byte{putVenue("v").Encode()})}
	check(t, log.StoreLog(entry))
	return stalledWrite{leader, follower, entry, func(err error) { outcome <- err }}
}

// bothWays runs a test with a write that ends well, and with one that is lost.
func bothWays(t *testing.T, test func(t *testing.T, w stalledWrite, writeErr error)) {
	t.Parallel()
	t.Run("written", func(t *testing.T) { test(t, stallAWrite(t), nil) })
	t.Run("lost", func(t *testing.T) { test(t, stallAWrite(t), errPowerCut) })
}

func TestAnEntryIsAppliedOnlyOnceItIsWritten(t *testing.T) {
	bothWays(t, func(t *testing.T, w stalledWrite, writeErr error) {
		applied := make(chan outcome)
		go func() { applied <- w.leader.applier.Apply(w.entry).(outcome) }()
		w.end(writeErr)
		got := <-applied
		if venues := w.leader.State().Stats().Venues; !errors.Is(got.err, writeErr) || (venues == 1) != (writeErr == nil) {
			t.Errorf("applying gave the error %v and %d venues", got.err, venues)
		}
	})
}

// replicate sends the entry as Raft would once it counts it as committed, and returns what the follower gets.
func (w stalledWrite) replicate(t *testing.T) *raft.AppendEntriesRequest {
	var entry raft.Log
	check(t, w.leader.disk.log.GetLog(w.entry.Index, &entry))
	request := &raft.AppendEntriesRequest{
		RPCHeader: currentProtocol(), Term: 1, PrevLogEntry: entry.Index - 1, PrevLogTerm: 1,
		Entries: []*raft.Log{&entry}, LeaderCommitIndex: entry.Index,
	}
	sent := make(chan error, 1)
	go func() {
		address := raft.ServerAddress(w.follower.config.Address)
		sent <- w.leader.transport.AppendEntries(w.follower.id, address, request, new(raft.AppendEntriesResponse))
	}()
	select {
	case rpc := <-w.follower.transport.Consumer():
		rpc.Respond(&raft.AppendEntriesResponse{Term: 1, Success: true}, nil)
		check(t, <-sent)
		return rpc.Command.(*raft.AppendEntriesRequest)
	case err := <-sent:
		t.Fatalf("the entry was not sent: %v", err)
		return nil
	}
}

func TestAFollowerGetsAnEntryAtOnceButHearsOfItsCommitOnlyOnceItIsWritten(t *testing.T) {
	bothWays(t, func(t *testing.T, w stalledWrite, writeErr error) {
		want := w.entry.Index - 1
		if got := w.replicate(t); len(got.Entries) != 1 || got.LeaderCommitIndex != want {
			t.Errorf("during the write, got %d entries and the commit index %d", len(got.Entries), got.LeaderCommitIndex)
		}
		w.end(writeErr)
		if w.leader.disk.log.settle() == nil {
			want = w.entry.Index
		}
		if got := w.replicate(t).LeaderCommitIndex; got != want {
			t.Errorf("after the write, got the commit index %d, want %d", got, want)
		}
	})
}

// A deposed leader would otherwise tell its successor that it holds an entry which a power cut can still take.
func TestAPeerIsAnsweredOnlyOnceTheWriteIsDone(t *testing.T) {
	bothWays(t, func(t *testing.T, w stalledWrite, writeErr error) {
		inbox, calls, stopped := newInbox(w.leader.Node), make(chan raft.RPC), make(chan struct{})
		go func() {
			defer close(stopped)
			inbox.relay(calls)
		}()
		calls <- raft.RPC{Command: &raft.AppendEntriesRequest{Term: 2, PrevLogEntry: w.entry.Index, PrevLogTerm: 1}}
		w.end(writeErr)
		select {
		case <-inbox.rpcs:
			if err := w.leader.disk.store.GetLog(w.entry.Index, new(raft.Log)); err != nil {
				t.Errorf("Raft got the call, though reading the entry from the disk gives %v", err)
			}
		case <-stopped:
			if writeErr == nil {
				t.Error("Raft never got the call")
			}
		}
	})
}
