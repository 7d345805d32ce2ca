package raftnode

import (
	"sync"
	"time"
)

// respiteLength is the most that a respite adds to a write, when the follower that was keeping up stalls.
const respiteLength = 5 * time.Millisecond

// respite lets a follower that a commit did not need wait a moment, and then take the entries that came meanwhile
// in one request and one sync. Meanwhile the leader and its quicker followers are a majority without it.
type respite struct {
	mu sync.Mutex
	// ended is closed to end the respites under way, and endedAt is when that last happened.
	ended   chan struct{}
	endedAt time.Time
}

func (r *respite) take() {
	r.mu.Lock()
	if r.ended == nil {
		r.ended = make(chan struct{})
	}
	ended, hurried := r.ended, time.Since(r.endedAt) < respiteLength
	r.mu.Unlock()
	if hurried {
		return
	}
	select {
	case <-ended:
	case <-time.After(respiteLength):
	}
}

// end is for when a reader waits for a follower. It also cancels the respites that are about to begin.
func (r *respite) end() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ended != nil {
		close(r.ended)
	}
	r.ended, r.endedAt = nil, time.Now()
}
