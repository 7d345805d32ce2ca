package raftnode

import (
	"slices"
	"sync/atomic"

	"github.com/hashicorp/raft"

	"github.com/maitred/maitred/fsm/failpoint"
)

// overlappedLog lets a leader send entries while it is still writing them, so that a
// commit waits for the disks once and not twice in a row.
//
// Raft believes that the write is done, so it may count an entry as committed before
// a majority has it on disk. Three guards make that harmless:
//
//   - applier.Apply applies an entry only once it is written.
//   - transport.AppendEntries sends no commit index beyond what is written.
//   - inbox.relay passes no peer's call to Raft while a write is under way.
type overlappedLog struct {
	raft.LogStore
	// leading is nil for a log that no Raft runs on.
	leading func() bool
	// writing is set by Raft's main loop. After a failure it stays set.
	writing atomic.Pointer[logWrite]
}

type logWrite struct {
	entries []*raft.Log
	done    chan struct{}
	err     error
}

func (l *overlappedLog) StoreLog(entry *raft.Log) error { return l.StoreLogs([]*raft.Log{entry}) }

func (l *overlappedLog) StoreLogs(entries []*raft.Log) error {
	if err := l.settle(); err != nil {
		return err
	}
	// Raft acts on its internal entries without calling the applier, so the first guard would not cover them.
	internal := func(entry *raft.Log) bool { return entry.Type != raft.LogCommand }
	if l.leading == nil || !l.leading() || len(entries) == 0 || slices.ContainsFunc(entries, internal) {
		return l.LogStore.StoreLogs(entries)
	}
	w := &logWrite{entries: entries, done: make(chan struct{})}
	l.writing.Store(w)
	go func() {
		defer close(w.done)
		failpoint.Stall("before-overlapped-write")
		w.err = l.LogStore.StoreLogs(entries)
		if w.err == nil {
			l.writing.Store(nil)
		}
	}()
	return nil
}

// settle waits until no write is under way.
func (l *overlappedLog) settle() error { return l.await(^uint64(0)) }

// await waits until the entries up to an index, which Raft has stored, are on the disk.
func (l *overlappedLog) await(index uint64) error {
	w := l.writing.Load()
	if w == nil || index < w.entries[0].Index {
		return nil
	}
	<-w.done
	return w.err
}

// awaitToApply is the first guard.
func (l *overlappedLog) awaitToApply(index uint64) error {
	if failpoint.Planted("apply-unwritten") {
		return nil
	}
	return l.await(index)
}

// written returns index, or the last index on the disk if that is lower.
func (l *overlappedLog) written(index uint64) uint64 {
	if w := l.writing.Load(); w != nil {
		return min(index, w.entries[0].Index-1)
	}
	return index
}

func (l *overlappedLog) GetLog(index uint64, entry *raft.Log) error {
	if w := l.writing.Load(); w != nil && index >= w.entries[0].Index && index <= w.entries[len(w.entries)-1].Index {
		*entry = *w.entries[index-w.entries[0].Index]
		return nil
	}
	return l.LogStore.GetLog(index, entry)
}

func (l *overlappedLog) DeleteRange(first, last uint64) error {
	if err := l.settle(); err != nil {
		return err
	}
	return l.LogStore.DeleteRange(first, last)
}
