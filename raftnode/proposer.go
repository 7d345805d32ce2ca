package raftnode

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/maitred/maitred/fsm"
)

const (
	// A batch counts as one command for each of its items.
	maxEntryCommands = 1024
	maxEntryBytes    = 256 << 10
	// Large commands take long to apply, and every write waits for the entries in flight. So an
	// entry has at most maxEntryLargeBytes of commands over largeCommandBytes, or else one of them.
	largeCommandBytes  = 1 << 10
	maxEntryLargeBytes = 64 << 10
	// entriesInFlight lets one entry reach the disks while another is applied.
	entriesInFlight = 2

	queueTimeout    = time.Second
	proposalTimeout = 4 * time.Second
)

// batch is the commands of one entry. Its callers all wait on done.
type batch struct {
	commands                  [][]byte
	writes, bytes, largeBytes int
	// opened is when the first of its callers arrived.
	opened time.Time
	// forRead means that a read waits for it. That may be one of the callers for whom it would be held.
	forRead bool
	done    chan struct{}
	outcome
}

func (b *batch) fits(command []byte, writes int) bool {
	if len(command) > largeCommandBytes && b.largeBytes > 0 && b.largeBytes+len(command) > maxEntryLargeBytes {
		return false
	}
	return len(b.commands) == 0 || b.writes+writes <= maxEntryCommands && b.bytes+len(command) <= maxEntryBytes
}

// add returns the command's place among the batch's results.
func (b *batch) add(command []byte, writes int) int {
	b.commands = append(b.commands, command)
	b.writes, b.bytes = b.writes+writes, b.bytes+len(command)
	if len(command) > largeCommandBytes {
		b.largeBytes += len(command)
	}
	return len(b.commands) - 1
}

// proposer collects the commands that arrive while earlier entries are in flight, or are held by gathering.
// Otherwise it sends a command at once. When more arrive than fit into the next entry, they wait
// in a fairQueue, from which each entry is then filled until it is empty again.
type proposer struct {
	commit  func(ctx context.Context, commands [][]byte) outcome
	ownerOf func(*fsm.Command) owner
	// wanted has a token while next is released and no sender has yet woken for it.
	wanted chan struct{}
	// brisk means that entries follow each other so closely that several would come during a respite.
	brisk atomic.Bool

	mu         sync.Mutex
	next       *batch
	waiting    fairQueue
	waiters    int
	lastOpened time.Time
	stopped    bool
	// released means that next may be sent, and counts as in flight.
	released              bool
	inFlight, uncommitted int
	gathering             gathering
	// holdEnd releases an entry that gathering has held.
	holdEnd *time.Timer
}

func newProposer(commit func(context.Context, [][]byte) outcome, ownerOf func(*fsm.Command) owner) *proposer {
	p := &proposer{commit: commit, ownerOf: ownerOf, wanted: make(chan struct{}, 1)}
	p.holdEnd = time.AfterFunc(gatherPatience, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.release()
	})
	return p
}

// propose commits encoded, which is the encoding of command.
func (p *proposer) propose(command *fsm.Command, encoded []byte) (fsm.Result, Timeline, error) {
	b, place, err := p.enqueue(command, encoded)
	if err != nil {
		return fsm.Result{}, Timeline{}, err
	}
	<-b.done
	if b.err != nil {
		return fsm.Result{}, Timeline{}, b.err
	}
	return b.results[place], b.timeline, nil
}

// enqueue returns once the command has a place in a batch.
func (p *proposer) enqueue(command *fsm.Command, encoded []byte) (b *batch, place int, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stopped {
		return nil, 0, ErrNotLeader
	}
	b = p.nextBatch()
	if p.waiting.empty() && b.fits(encoded, command.Writes()) {
		place = b.add(encoded, command.Writes())
		p.release()
		return b, place, nil
	}
	w := &waiter{command: encoded, writes: command.Writes(), arrived: time.Now(), placed: make(chan struct{})}
	if !p.waiting.add(p.ownerOf(command), w) {
		return nil, 0, ErrBusy
	}
	p.release()
	return p.awaitTurn(w)
}

// awaitTurn gives a queued command queueTimeout to get into a batch. It releases p.mu meanwhile.
func (p *proposer) awaitTurn(w *waiter) (b *batch, place int, err error) {
	p.waiters++
	p.mu.Unlock()
	select {
	case <-w.placed:
	case <-time.After(queueTimeout):
	}
	p.mu.Lock()
	p.waiters--
	if w.batch == nil {
		p.waiting.remove(w)
		return nil, 0, ErrBusy
	}
	return w.batch, w.place, nil
}

// barrier waits for an entry that is sent after the call. It returns the index applied
// just before that entry, which covers everything committed before the call. With the entry's
// own index, a follower would have to wait to hear that this entry is committed too.
func (p *proposer) barrier() (uint64, error) {
	p.mu.Lock()
	if p.stopped {
		p.mu.Unlock()
		return 0, ErrNotLeader
	}
	b := p.nextBatch()
	b.forRead = true
	p.release()
	p.mu.Unlock()
	<-b.done
	return b.before, b.err
}

// tick sends an empty entry, unless one was begun within the last interval.
func (p *proposer) tick(interval time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.stopped && time.Since(p.lastOpened) >= interval {
		p.nextBatch()
	}
}

// nextBatch returns the batch that will be sent next, and opens one if need be. The caller holds p.mu.
func (p *proposer) nextBatch() *batch {
	if p.next == nil {
		now := time.Now()
		p.brisk.Store(now.Sub(p.lastOpened) < respiteLength/2)
		p.lastOpened = now
		p.next = &batch{opened: now, done: make(chan struct{})}
		p.release()
	}
	return p.next
}

// release hands the next batch to a sender once the entry before it is committed, and any hold has ended. The caller holds p.mu.
//
// A follower is sent one request at a time. A batch that went earlier would reach it no sooner, and would only shut
// out later commands, unless it is full. So an entry holds what arrives in one round trip, however long that is.
func (p *proposer) release() {
	if p.next == nil || p.released || p.inFlight == entriesInFlight {
		return
	}
	full := !p.waiting.empty() || p.next.bytes >= maxEntryBytes
	if p.uncommitted > 0 && !full {
		return
	}
	if hold := p.gathering.holdFor(len(p.next.commands)); hold > 0 && !full && !p.next.forRead {
		p.holdEnd.Reset(hold)
		return
	}
	p.holdEnd.Stop()
	p.released = true
	p.inFlight++
	p.uncommitted++
	p.wanted <- struct{}{}
}

// noteCommit is told when this node begins to apply an entry.
func (p *proposer) noteCommit() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.uncommitted == 1 && !p.released {
		p.gathering.noteCommit(p.queued())
	}
	p.uncommitted = max(p.uncommitted-1, 0)
	p.release()
}

// noteDone is told when a batch has its outcome, whether it was committed or not.
func (p *proposer) noteDone() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.inFlight--
	p.uncommitted = min(p.uncommitted, p.inFlight)
	p.release()
}

// run sends batches until ctx ends, and then fails the commands that are still queued.
func (p *proposer) run(ctx context.Context) {
	var senders sync.WaitGroup
	for range entriesInFlight {
		senders.Go(func() {
			for {
				select {
				case <-p.wanted:
					p.send(ctx, p.dequeue())
					p.noteDone()
				case <-ctx.Done():
					return
				}
			}
		})
	}
	senders.Wait()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stopped = true
	if p.next == nil {
		return
	}
	for !p.waiting.empty() {
		p.place(p.waiting.next(), p.next)
	}
	p.next.err = ErrNotLeader
	close(p.next.done)
}

// dequeue takes the next batch and fills it from the queue. One that has waited too long comes with ErrBusy.
func (p *proposer) dequeue() *batch {
	p.mu.Lock()
	defer p.mu.Unlock()
	b := p.next
	p.next, p.released = nil, false
	if time.Since(b.opened) > queueTimeout {
		b.err = ErrBusy
	}
	for b.err == nil && !p.waiting.empty() {
		w := p.waiting.next()
		if !b.fits(w.command, w.writes) {
			break
		}
		p.place(w, b)
	}
	p.gathering.noteSent(len(b.commands))
	if !p.waiting.empty() {
		p.nextBatch()
	}
	return b
}

func (p *proposer) place(w *waiter, b *batch) {
	p.waiting.take(w)
	w.batch, w.place = b, b.add(w.command, w.writes)
	if w.arrived.Before(b.opened) {
		b.opened = w.arrived
	}
	close(w.placed)
}

func (p *proposer) send(ctx context.Context, b *batch) {
	defer close(b.done)
	if b.err != nil {
		return
	}
	ctx, cancel := context.WithDeadline(ctx, b.opened.Add(proposalTimeout))
	defer cancel()
	b.outcome = p.commit(ctx, b.commands)
}

// backlog counts the commands that wait for an entry.
func (p *proposer) backlog() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.queued()
}

func (p *proposer) queued() int {
	if p.next == nil {
		return p.waiters
	}
	return p.waiters + len(p.next.commands)
}
