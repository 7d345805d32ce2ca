package raftnode

import (
	"cmp"
	"fmt"
	"path/filepath"
	"time"

	"github.com/hashicorp/raft"
	"golang.org/x/sys/unix"
)

const spaceInterval = 250 * time.Millisecond

// DiskUse describes a node's data directory and its file system.
type DiskUse struct {
	StateBytes uint64 `json:"state_bytes"`
	LogBytes   uint64 `json:"log_bytes"`
	FreeBytes  uint64 `json:"free_bytes"`
	Full       bool   `json:"full"`
}

// DiskFull reports whether the space that is left should be kept for cancellations and for the
// cluster's own upkeep: this node's disk is nearly full, or too few voters have room without theirs.
func (n *Node) DiskFull() bool { return n.space.Load().Full || n.quorumShort.Load() }

// voterSpace says whether a majority of the voters is up and has room, and whether any that is up has none.
func (n *Node) voterSpace() (majorityHasRoom, anyFull bool) {
	majorityHasRoom = majority(n.members(), func(id raft.ServerID) bool {
		report, up := n.roster.recent(id)
		if id == n.id {
			report.Disk, up = *n.space.Load(), true
		}
		anyFull = anyFull || up && report.Disk.Full
		return up && !report.Disk.Full
	})
	return majorityHasRoom, anyFull
}

// needsSuccessorWithRoom reports whether bookings would resume if this leader handed over.
func (n *Node) needsSuccessorWithRoom() bool {
	if !n.space.Load().Full {
		return false
	}
	majorityHasRoom, _ := n.voterSpace()
	return majorityHasRoom && len(n.healthySuccessors()) > 0
}

// watchDisk measures the free space regularly, and stops the node if the state's flusher fails.
func (n *Node) watchDisk() {
	for {
		select {
		case <-time.After(spaceInterval):
			if err := n.measureDisk(); err != nil {
				n.fail(err)
			}
			majorityHasRoom, anyFull := n.voterSpace()
			n.quorumShort.Store(anyFull && !majorityHasRoom)
		case err := <-n.state.Failed():
			n.fail(err)
			return
		case <-n.running.Done():
			return
		}
	}
}

func (n *Node) measureDisk() error {
	var fs unix.Statfs_t
	if err := unix.Statfs(n.config.Dir, &fs); err != nil {
		return fmt.Errorf("measure the free space in %s: %w", n.config.Dir, err)
	}
	free, total := fs.Bavail*uint64(fs.Bsize), fs.Blocks*uint64(fs.Bsize)
	if n.config.freeBytes != nil {
		free = n.config.freeBytes()
	}
	reserve := cmp.Or(n.config.MinFreeBytes, min(total/10, 1<<30))
	use := &DiskUse{StateBytes: fileSize(n.disk.path(stateFile)), FreeBytes: free, Full: free < reserve}
	n.spareBytes.Store(free - min(free, reserve))
	logFiles, _ := n.disk.logFiles() // Their size is only reported.
	for _, name := range logFiles {
		use.LogBytes += fileSize(n.disk.path(name))
	}
	old := n.space.Swap(use)
	if use.Full && (old == nil || !old.Full) {
		n.log.Error("the disk is nearly full", "free_bytes", free)
	}
	return nil
}

// fileSize counts allocated blocks, which leaves out the sparse end that bbolt keeps to grow into.
func fileSize(path string) uint64 {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return 0
	}
	return uint64(stat.Blocks) * 512
}

// StateBytes returns the size of the state file in a node's directory, or zero if there is none.
func StateBytes(dir string) uint64 { return fileSize(filepath.Join(dir, stateFile)) }
