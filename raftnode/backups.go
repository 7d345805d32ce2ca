package raftnode

import (
	"fmt"
	"io"
	"time"

	"github.com/maitred/maitred/internal/sleep"
	"github.com/maitred/maitred/raftnode/backup"
)

// backupRetryPause is the longest wait after a scheduled backup has failed.
const backupRetryPause = time.Minute

// Backup returns this node's state, with every write acknowledged before the
// call. If stale is set it needs no leader, and returns the state as it stands.
// The caller must close the backup.
func (n *Node) Backup(stale bool) (*backup.Backup, error) {
	if err := n.Serving(); err != nil {
		return nil, err
	}
	if !stale {
		if err := n.CatchUp(time.Now().Add(proposalTimeout)); err != nil {
			return nil, fmt.Errorf("%w: without a majority, only a stale backup can be taken", err)
		}
	}
	taken := n.state.Now()
	snapshot, err := n.state.Snapshot()
	if err != nil {
		return nil, err
	}
	return &backup.Backup{Snapshot: snapshot, Header: backup.Header{
		Cluster: n.disk.identity.Load().Cluster, Node: n.config.ID,
		Taken: taken.UTC(), Index: snapshot.Index(), StateBytes: snapshot.Size(),
	}}, nil
}

func (n *Node) backUpRegularly(rotation backup.Rotation, due time.Time) {
	for wait := min(time.Until(due), n.config.BackupEvery); sleep.For(n.running, wait); {
		wait = retryPause
		if !n.caughtUp.Load() {
			continue
		}
		began := time.Now()
		info, err := n.backUp(rotation, began)
		if n.running.Err() != nil {
			return
		}
		if err != nil {
			n.metrics.backupFailures.Inc()
			n.log.Error("the scheduled backup failed", "cause", err)
			wait = min(backupRetryPause, n.config.BackupEvery)
			continue
		}
		n.metrics.backupDue.Set(float64(began.Add(n.config.BackupEvery).Unix()))
		n.log.Info("took a backup", "index", info.Index, "bytes", info.Bytes)
		wait = time.Until(began.Add(n.config.BackupEvery))
	}
}

func (n *Node) backUp(rotation backup.Rotation, now time.Time) (backup.Info, error) {
	b, err := n.Backup(false)
	if err != nil {
		return backup.Info{}, err
	}
	defer b.Close()
	return rotation.Add(now, func(w io.Writer) error { return b.Stream(whileRunning{n, w}) })
}

// whileRunning cuts a long write short when the node stops.
type whileRunning struct {
	node *Node
	to   io.Writer
}

func (w whileRunning) Write(b []byte) (int, error) {
	if err := w.node.running.Err(); err != nil {
		return 0, err
	}
	return w.to.Write(b)
}

// scheduleBackups counts from the newest file, so restarts do not put a backup off.
func (n *Node) scheduleBackups() error {
	if n.config.BackupDir == "" {
		return nil
	}
	rotation := backup.Rotation{Dir: n.config.BackupDir, Node: n.config.ID, Keep: n.config.BackupKeep}
	newest, err := rotation.Open()
	if err != nil {
		return fmt.Errorf("open the backup directory: %w", err)
	}
	due := time.Now()
	if !newest.IsZero() {
		due = newest.Add(n.config.BackupEvery)
	}
	n.metrics.backupDue.Set(float64(due.Unix()))
	n.tasks.Go(func() { n.backUpRegularly(rotation, due) })
	return nil
}
