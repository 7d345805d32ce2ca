package raftnode

import (
	"cmp"
	"fmt"
	"time"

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

// DiskFull reports whether the space that is left should be kept for
// cancellations and for the cluster's own upkeep.
func (n *Node) DiskFull() bool { return n.space.Load().Full }

// watchDisk measures the free space regularly, and stops the node if the state's flusher fails.
func (n *Node) watchDisk() {
	for {
		select {
		case <-time.After(spaceInterval):
			if err := n.measureDisk(); err != nil {
				n.fail(err)
			}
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
	use := &DiskUse{
		StateBytes: fileSize(n.disk.path(stateFile)),
		LogBytes:   fileSize(n.disk.path(logFile)),
		FreeBytes:  free,
		Full:       free < cmp.Or(n.config.MinFreeBytes, min(total/10, 1<<30)),
	}
	old := n.space.Swap(use)
	if use.Full && (old == nil || !old.Full) {
		n.log.Error("the disk is nearly full, so new bookings are refused", "free_bytes", free)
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
