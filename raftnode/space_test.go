package raftnode

import (
	"slices"
	"sync/atomic"
	"testing"

	"github.com/maitred/maitred/internal/prereq"
)

func TestALeaderThatIsShortOfDiskHandsOverWhileAMajorityHasRoom(t *testing.T) {
	t.Parallel()
	prereq.FullRun(t)
	c := layOut(t, 3)
	var short atomic.Pointer[[]*member]
	setShort := func(members ...*member) { short.Store(&members) }
	setShort()
	for _, m := range c.nodes {
		m.config.freeBytes = func() uint64 {
			if slices.Contains(*short.Load(), m) {
				return 0
			}
			return 1 << 40
		}
	}
	c.start(c.nodes...)
	takesBookings := func(members ...*member) {
		t.Helper()
		eventually(t, "a leader that takes bookings", func() bool { return !c.leader(members...).DiskFull() })
		c.write(1, members...)
	}

	// Each node hands over in its turn, so at least one leads again after it has done so.
	for range len(c.nodes) + 1 {
		leader := c.leader()
		setShort(leader)
		takesBookings(c.others(leader)...)
	}

	// Bookings would fill the followers' disks, and then no majority would be left.
	leader := c.leader()
	setShort(c.others(leader)...)
	eventually(t, "bookings to be refused", func() bool { return !leader.space.Load().Full && leader.DiskFull() })
	c.write(1) // As a cancellation would be.

	setShort(leader, c.others(leader)[0])
	eventually(t, "the leader to stay, since no other could take bookings", func() bool {
		return leader.space.Load().Full && len(leader.healthySuccessors()) == 1 && !leader.needsSuccessorWithRoom()
	})
	setShort()
	takesBookings(c.nodes...)
	c.holdAll(c.nodes...)
}
