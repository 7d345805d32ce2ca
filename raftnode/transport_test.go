package raftnode

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hashicorp/raft"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/internal/prereq"
	"github.com/maitred/maitred/raftnode/raftlog"
)

// plantTail appends entries that no majority ever had to a stopped node's log.
func plantTail(t *testing.T, m *member, count uint64) {
	d, err := openDisk(m.config.Dir, raftlog.Options{})
	check(t, err)
	defer d.store.Close()
	var last raft.Log
	last.Index, err = d.log.LastIndex()
	check(t, err)
	check(t, d.log.GetLog(last.Index, &last))
	var tail []*raft.Log
	for i := range count {
		data := fsm.EncodeEntry(time.Now(), [][]byte{putVenue(fmt.Sprint("phantom", i)).Encode()})
		tail = append(tail, &raft.Log{Index: last.Index + 1 + i, Term: last.Term, Data: data})
	}
	check(t, d.log.StoreLogs(tail))
}

// Raft alone sends this follower snapshots without end, and keeps the entries
// below the snapshot, ready to pass them on as committed.
func TestAnUncommittedTailThatCoversTheSnapshot(t *testing.T) {
	prereq.FullRun(t)
	t.Parallel()
	c := startCluster(t, 3, shortLog)
	c.write(2)
	c.holdAll(c.nodes...)
	deposed := c.leader()
	c.stop(deposed)
	plantTail(t, deposed, 1000)
	c.write(40)
	rest := c.others(deposed)
	for _, m := range rest {
		eventually(t, "compaction", func() bool { return m.firstIndex() > 30 })
	}
	// No request from before the compaction, and no newer snapshot, may save the follower by luck.
	c.stop(rest...)
	for _, m := range c.nodes {
		m.config.SnapshotThreshold, m.config.TrailingLogs = 1<<20, 1<<20
	}
	c.start(rest...)
	c.write(1)

	c.start(deposed)
	c.holdAll(deposed)
	l := deposed.disk.label.Load()
	if first, err := deposed.disk.log.FirstIndex(); err != nil || !l.Received || first <= l.Index {
		t.Errorf("the log starts at %d (%v) under the label %+v", first, err, l)
	}
	c.verified()
}

// slowCache takes as long to rebuild as the test says.
type slowCache struct{ rebuild func() }

func (c slowCache) Reset(_ time.Time, ledgers []*fsm.Ledger) {
	if len(ledgers) > 0 {
		c.rebuild()
	}
}

func (slowCache) Update(time.Time, []fsm.Change) {}

func TestASnapshotThatIsSlowToLoadIsSentOnce(t *testing.T) {
	prereq.FullRun(t)
	t.Parallel()
	c := startCluster(t, 1)
	c.write(1)
	leader, joiner := c.nodes[0], c.joiner(c.nodes[0])
	joiner.config.Observer = slowCache{sync.OnceFunc(func() {
		state := leader.State()
		for until := state.Now().Add(3 * rpcTimeout / 2); state.Now().Before(until) && state.Await(state.Applied()+1, time.Now().Add(patience)); {
		}
	})}
	c.start(joiner)
	c.votes(joiner)
	if sent := strings.Count(c.log.String(), "sending a snapshot"); sent != 1 {
		t.Errorf("%d snapshots were sent", sent)
	}
}

func TestTrimRequest(t *testing.T) {
	type request struct{ previous, first, count, commit uint64 }
	for name, test := range map[string]struct {
		snapshot  uint64
		got, want request
	}{
		"past the snapshot":     {10, request{11, 12, 2, 12}, request{11, 12, 2, 12}},
		"commit past the end":   {10, request{11, 12, 2, 99}, request{11, 12, 2, 13}},
		"right after":           {10, request{10, 11, 2, 12}, request{0, 11, 2, 12}},
		"across":                {10, request{8, 9, 4, 12}, request{0, 11, 2, 12}},
		"wholly inside":         {10, request{3, 4, 2, 12}, request{0, 0, 0, 5}},
		"empty, with a commit":  {10, request{10, 0, 0, 99}, request{0, 0, 0, 10}},
		"a node with no labels": {0, request{7, 8, 1, 7}, request{7, 8, 1, 7}},
	} {
		r := &raft.AppendEntriesRequest{PrevLogEntry: test.got.previous, LeaderCommitIndex: test.got.commit}
		for i := range test.got.count {
			r.Entries = append(r.Entries, &raft.Log{Index: test.got.first + i})
		}
		trimRequest(r, test.snapshot)
		got := request{previous: r.PrevLogEntry, count: uint64(len(r.Entries)), commit: r.LeaderCommitIndex}
		if got.count > 0 {
			got.first = r.Entries[0].Index
		}
		if got != test.want {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}

// blockMainLoop blocks a follower's main loop, as a slow disk would, with a call whose
// answer nobody takes until free is called.
func blockMainLoop(m *member) (free func()) {
	answer := make(chan raft.RPCResponse)
	m.transport.inbox.rpcs <- raft.RPC{Command: &raft.RequestPreVoteRequest{RPCHeader: currentProtocol()}, RespChan: answer}
	// The inbox buffers one call, so this send returns only once the main loop has taken the first.
	m.transport.inbox.rpcs <- raft.RPC{Command: &raft.RequestPreVoteRequest{RPCHeader: currentProtocol()}, RespChan: make(chan raft.RPCResponse, 1)}
	return func() { <-answer }
}

func TestOnlyTheMainLoopChangesTheTerm(t *testing.T) {
	prereq.FullRun(t)
	t.Parallel()
	c := startCluster(t, 3)
	sender, follower := c.nodes[0], c.nodes[1]
	free := blockMainLoop(follower)
	term := follower.raft.Load().CurrentTerm()
	heartbeat := func(term uint64) error {
		request := &raft.AppendEntriesRequest{RPCHeader: currentProtocol(), Term: term}
		request.ID, request.Addr = []byte(sender.id), []byte(sender.config.Address)
		return sender.transport.AppendEntries(follower.id, raft.ServerAddress(follower.config.Address), request, new(raft.AppendEntriesResponse))
	}
	if err := heartbeat(term); err != nil {
		t.Errorf("a heartbeat of the current term waited for the main loop: %v", err)
	}
	if heartbeat(term+5) == nil || follower.raft.Load().CurrentTerm() != term {
		t.Error("a heartbeat of a later term was handled outside the main loop")
	}
	free()
	c.write(1)
	c.holdAll(c.nodes...)
}

func TestALeaderWhoseDiskStallsIsReplaced(t *testing.T) {
	prereq.FullRun(t)
	t.Parallel()
	c := layOut(t, 3)
	var stalled atomic.Pointer[member]
	recovered := make(chan struct{})
	defer close(recovered)
	for _, m := range c.nodes {
		m.config.duringLogWrite = func() {
			if stalled.Load() == m {
				<-recovered
			}
		}
	}
	c.start(c.nodes...)
	stalled.Store(c.leader())
	c.write(1, c.others(stalled.Load())...)
}

// Were each failure to reach Raft, it would back off for up to ten seconds.
func TestAppendsWaitForAFollowerToReturn(t *testing.T) {
	t.Parallel()
	c := startCluster(t, 3)
	away := c.others(c.leader())[0]
	id, address := away.id, raft.ServerAddress(away.config.Address)
	c.stop(away)
	c.write(1)
	leader := c.leader()
	request := &raft.AppendEntriesRequest{RPCHeader: currentProtocol(), Term: leader.raft.Load().CurrentTerm(), PrevLogEntry: 1}
	request.ID, request.Addr = []byte(leader.id), []byte(leader.config.Address)
	sent := make(chan error)
	go func() { sent <- leader.transport.AppendEntries(id, address, request, new(raft.AppendEntriesResponse)) }()
	c.write(3)
	c.start(away)
	if err := <-sent; err != nil && leader.elected(request.Term) {
		t.Errorf("the append gave up: %v", err)
	}
	c.holdAll(away)

	if _, err := leader.transport.AppendEntriesPipeline(id, address); err != raft.ErrPipelineReplicationNotSupported {
		t.Errorf("pipelining is on: %v", err)
	}
}
