package raftnode

import "time"

const (
	// After a commit, the next entry is held for at most so many times as long as that took, and at most gatherPatience.
	gatherRoundTrips = 4
	gatherPatience   = 2 * time.Millisecond
	// With fewer callers than leastGathered, two that only happen to overlap would often be held.
	leastGathered = 4
	// After a hold that did not pay, so many entries go without one.
	entriesBetweenTries = 64
)

// gathering holds an entry for the callers that were just answered, if they tend to come straight back.
//
// Clients that each send a write when their last one ends fall into two groups, one of which waits while the other's
// entry is committed. Every write then takes two round trips. Gathered into one group, they take one.
// Writes that arrive on their own schedule gain nothing from that, so a hold has to prove itself each time.
type gathering struct {
	// sent is how many commands the newest entry has.
	sent   int
	sentAt time.Time
	// wanted is how many commands the next entry waits for, until a time. It is zero if that entry is not to be held.
	wanted int
	until  time.Time
	// pause counts the entries before the next try.
	pause int
}

func (g *gathering) noteSent(commands int) { g.sent, g.sentAt = commands, time.Now() }

// noteCommit is told how many commands came too late for the newest entry.
func (g *gathering) noteCommit(late int) {
	if g.wanted > 0 && (g.sent < g.wanted || late > g.sent/4) {
		g.pause = entriesBetweenTries
	}
	g.wanted = 0
	if g.pause > 0 {
		g.pause--
	} else if callers := g.sent + late; callers >= leastGathered {
		g.wanted = callers - callers/8 // A straggler can join the entry after.
		g.until = time.Now().Add(min(gatherRoundTrips*time.Since(g.sentAt), gatherPatience))
	}
}

// holdFor returns how much longer an entry with so many commands should wait. That may be zero or less.
func (g *gathering) holdFor(commands int) time.Duration {
	if commands >= g.wanted {
		return 0
	}
	return time.Until(g.until)
}
