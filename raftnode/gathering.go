package raftnode

import "time"

const (
	// gatherPatience is how long after a commit the next entry may be held for that commit's callers.
	gatherPatience = 2 * time.Millisecond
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
	// wanted is how many commands the next entry waits for, until a time.
	wanted int
	until  time.Time
	// tried is set from when an entry is to be gathered until its commit. pause counts the entries before the next try.
	tried bool
	pause int
}

// noteCommit is told how many commands an entry had, and how many came too late for it.
func (g *gathering) noteCommit(committed, late int, now time.Time) {
	if g.tried && (committed < g.wanted || late > committed/4) {
		g.pause = entriesBetweenTries
	}
	callers := committed + late
	g.wanted, g.tried = 0, g.pause == 0 && callers >= leastGathered
	g.pause = max(g.pause-1, 0)
	if g.tried {
		g.wanted, g.until = callers-callers/8, now.Add(gatherPatience) // A straggler can join the entry after.
	}
}

// holdFor returns how much longer an entry with so many commands should wait. That may be zero or less.
func (g *gathering) holdFor(commands int) time.Duration {
	if commands >= g.wanted {
		return 0
	}
	return time.Until(g.until)
}

// giveUp lets the next entry go as soon as it can.
func (g *gathering) giveUp() { g.until = time.Time{} }
