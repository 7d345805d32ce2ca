package raftnode

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/internal/sleep"
	"github.com/maitred/maitred/raftnode/backup"
)

const (
	// journalPoll is how soon a new entry is noticed. journalPause follows each write, so that a burst shares one.
	journalPoll, journalPause = 100 * time.Millisecond, 400 * time.Millisecond
	journalRetryPause         = 5 * time.Second
	journalTimeout            = time.Minute
	// lastJournalTimeout bounds the write that a node makes as it stops.
	lastJournalTimeout = 2 * time.Second
)

// copyJournals keeps the journal of revocations and erasures wherever a restore may look for it.
func (n *Node) copyJournals() {
	if n.config.BackupDir != "" {
		n.tasks.Go(func() { n.copyJournal(backup.JournalDir(n.config.BackupDir), "directory") })
	}
	if n.config.JournalBucket != nil {
		n.tasks.Go(func() { n.copyJournal(n.config.JournalBucket, "bucket") })
	}
}

func (n *Node) copyJournal(place backup.JournalPlace, label string) {
	// Until it has caught up, the state may have fewer entries than the files that this node wrote before.
	for running := true; running && !n.caughtUp.Load(); {
		running = sleep.For(n.running, journalPoll)
	}
	if !n.caughtUp.Load() {
		return
	}
	cluster := n.disk.identity.Load().Cluster
	files := backup.JournalCopy{Place: place, Lineage: lineageOf(n.state, cluster), Cluster: cluster, Node: n.config.ID}
	failing := n.metrics.journalFailing.WithLabelValues(label)
	update := func(ctx context.Context, timeout time.Duration) (pause time.Duration) {
		if n.state.JournalLength() == files.Written() || n.Serving() != nil {
			return journalPoll
		}
		attempt, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		err := files.Update(attempt, n.state)
		if err != nil && ctx.Err() == nil {
			failing.Set(1)
			n.log.Error("the journal could not be written, so a restore would undo the newest revocations and erasures",
				"place", place.String(), "cause", err)
			return journalRetryPause
		}
		failing.Set(0)
		return journalPause
	}
	for running := true; running; {
		running = sleep.For(n.running, update(n.running, journalTimeout))
	}
	update(context.Background(), lastJournalTimeout)
}

// lineageOf returns the name that a cluster shares with every one that is restored or recovered from it.
func lineageOf(state *fsm.Machine, cluster string) string { return cmp.Or(state.Lineage(), cluster) }

// JournalReport says what a restore or a recovery did with the journal.
type JournalReport struct {
	// Searched are the places in which it looked, and Files the number of this cluster's files that were there.
	Searched []string `json:"searched"`
	Files    int      `json:"files"`
	// Applied counts the entries that the state lacked, and Digest identifies them.
	Applied int    `json:"applied"`
	Digest  string `json:"digest,omitempty"`
	// Newest is when the last of those was made.
	Newest time.Time `json:"newest,omitzero"`
	// Changed counts, by kind, the records that were revoked or erased again.
	Changed map[fsm.JournalKind]int `json:"changed"`
	// StillActive has the IDs of erased reservations that had not ended in this state. They keep their tables and rooms.
	StillActive []string `json:"still_active"`
}

// markRestored reads the journal from the places, and applies it to a state that cluster left behind.
func markRestored(
	ctx context.Context, state *fsm.Machine, cluster string, places []backup.JournalPlace,
) (JournalReport, error) {
	var report JournalReport
	var journal []fsm.JournalEntry
	lineage := lineageOf(state, cluster)
	for _, place := range places {
		entries, files, err := backup.ReadJournal(ctx, place, lineage)
		if err != nil {
			return report, fmt.Errorf("read the journal in %s: %w. Fix that, or give --no-journal", place, err)
		}
		journal = append(journal, entries...)
		report.Searched = append(report.Searched, place.String())
		report.Files += files
	}
	done, err := state.MarkRestored(lineage, journal)
	report.Applied, report.Digest = len(done.Entries), backup.JournalDigest(done.Entries)
	report.Changed, report.StillActive = done.Changed, done.StillActive
	if report.Applied > 0 {
		report.Newest = time.UnixMilli(done.Entries[report.Applied-1].AtMs).UTC()
	}
	return report, err
}
