package raftnode

import (
	"context"
	"sync"
	"time"

	"github.com/maitred/maitred/fsm"
)

const (
	maxEntryCommands = 1024
	maxEntryBytes    = 256 << 10
	maxQueuedEntries = 8
	// entriesInFlight lets one entry reach the disks while another is applied.
	entriesInFlight = 2

	queueTimeout    = time.Second
	proposalTimeout = 4 * time.Second
)

// batch is the commands of one entry. Its callers all wait on done.
type batch struct {
	commands [][]byte
	bytes    int
	opened   time.Time
	done     chan struct{}
	outcome
}

// proposer gathers the commands that arrive while earlier entries are in
// flight. An idle proposer sends a command at once.
type proposer struct {
	commit func(ctx context.Context, commands [][]byte) outcome
	queued chan struct{} // One token for each batch in queue.

	mu         sync.Mutex
	queue      []*batch
	lastOpened time.Time
	stopped    bool
}

func newProposer(commit func(context.Context, [][]byte) outcome) *proposer {
	return &proposer{commit: commit, queued: make(chan struct{}, maxQueuedEntries)}
}

func (p *proposer) propose(command []byte) (result fsm.Result, err error) {
	b, place, err := p.enqueue(command)
	if err != nil {
		return result, err
	}
	<-b.done
	if b.err != nil {
		return result, b.err
	}
	return b.results[place], nil
}

// barrier waits for an entry that is sent after the call. It returns the index applied
// just before that entry, which covers everything committed before the call. With the entry's
// own index, a follower would have to wait to hear that this entry is committed too.
func (p *proposer) barrier() (uint64, error) {
	b, _, err := p.enqueue(nil)
	if err != nil {
		return 0, err
	}
	<-b.done
	return b.before, b.err
}

// tick sends an empty entry, unless one was begun within the last interval.
func (p *proposer) tick(interval time.Duration) {
	p.mu.Lock()
	due := time.Since(p.lastOpened) >= interval
	p.mu.Unlock()
	if due {
		p.enqueue(nil)
	}
}

// enqueue adds command, which may be nil, to the newest batch not yet sent.
func (p *proposer) enqueue(command []byte) (b *batch, place int, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stopped {
		return nil, 0, ErrNotLeader
	}
	if len(p.queue) > 0 {
		b = p.queue[len(p.queue)-1]
	}
	if b == nil || command != nil && (len(b.commands) == maxEntryCommands || b.bytes+len(command) > maxEntryBytes) {
		if len(p.queue) == maxQueuedEntries {
			return nil, 0, ErrBusy
		}
		p.lastOpened = time.Now()
		b = &batch{opened: p.lastOpened, done: make(chan struct{})}
		p.queue = append(p.queue, b)
		p.queued <- struct{}{}
	}
	if command != nil {
		b.commands = append(b.commands, command)
		b.bytes += len(command)
	}
	return b, len(b.commands) - 1, nil
}

// run sends batches until ctx ends, and then fails those that are still queued.
func (p *proposer) run(ctx context.Context) {
	var senders sync.WaitGroup
	for range entriesInFlight {
		senders.Go(func() {
			for {
				select {
				case <-p.queued:
					p.send(ctx, p.dequeue())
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
	for _, b := range p.queue {
		b.err = ErrNotLeader
		close(b.done)
	}
}

func (p *proposer) dequeue() *batch {
	p.mu.Lock()
	defer p.mu.Unlock()
	b := p.queue[0]
	p.queue = append(p.queue[:0], p.queue[1:]...)
	return b
}

func (p *proposer) send(ctx context.Context, b *batch) {
	defer close(b.done)
	if time.Since(b.opened) > queueTimeout {
		b.err = ErrBusy
		return
	}
	ctx, cancel := context.WithDeadline(ctx, b.opened.Add(proposalTimeout))
	defer cancel()
	b.outcome = p.commit(ctx, b.commands)
}

func (p *proposer) backlog() (commands int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, b := range p.queue {
		commands += len(b.commands)
	}
	return commands
}
