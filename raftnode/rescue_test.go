package raftnode

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/hashicorp/raft"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/internal/prereq"
	"github.com/maitred/maitred/raftnode/backup"
	"github.com/maitred/maitred/raftnode/raftlog"
)

func saveBackup(t *testing.T, m *member) string {
	path := filepath.Join(t.TempDir(), "backup")
	b, err := m.Backup(false)
	check(t, err)
	defer b.Close()
	_, err = backup.Save(path, b.Stream)
	check(t, err)
	return path
}

func TestNodesRestoredFromDifferentBackupsDoNotFormACluster(t *testing.T) {
	prereq.FullRun(t)
	t.Parallel()
	source := startCluster(t, 1)
	source.write(2)
	older := saveBackup(t, source.nodes[0])
	source.write(2)
	newer := saveBackup(t, source.nodes[0])

	c := layOut(t, 2)
	for i, path := range []string{newer, older} {
		_, err := Restore(t.Context(), path, c.nodes[i].config.Dir)
		check(t, err)
	}
	c.start(c.nodes...)
	c.logs("does not start from the same data")
	second := c.nodes[1]
	c.stop(second)
	_, err := Restore(t.Context(), newer, second.config.Dir)
	wantError(t, err, "not empty")
	check(t, os.RemoveAll(second.config.Dir))
	_, err = Restore(t.Context(), newer, second.config.Dir)
	check(t, err)
	c.start(second)

	c.venues = source.venues
	c.write(1)
	joiner := c.joiner(second) // The backup's contents are in no log entry.
	c.start(joiner)
	c.holdAll(c.nodes...)
	c.verified()
}

func TestRecoveryKeepsWhatOnlyTheLogHeld(t *testing.T) {
	prereq.FullRun(t)
	t.Parallel()
	c := startCluster(t, 3)
	c.write(3)
	c.holdAll(c.nodes...)
	survivor := c.nodes[0]
	_, err := c.recover(survivor, RecoverOptions{DryRun: true})
	wantError(t, err, "stop it first")
	c.stop(c.nodes...)
	plantTail(t, survivor, 2)
	c.venues += 2

	plan, err := c.recover(survivor, RecoverOptions{})
	check(t, err)
	if plan.Replayed < 2 || !slices.Equal(plan.Dropped, []string{"n2", "n3"}) {
		t.Errorf("the plan was %+v", plan)
	}
	again, err := Recover(t.Context(), plan.Copy, RecoverOptions{DryRun: true, Force: true})
	if err != nil || again.Replayed != plan.Replayed {
		t.Errorf("the copy is not the directory as it was: %+v, %v", again, err)
	}
	c.start(survivor)
	c.write(1)
	c.holdAll(survivor)
	if !survivor.State().OutboxPaused() {
		t.Error("the outbox may send again what the lost nodes have sent")
	}

	c.start(c.nodes[1])
	c.logs("recovered without this node")
	wantError(t, c.nodes[1].Ready(), "leader")
}

func TestAReplicaThatDiffersStopsServing(t *testing.T) {
	t.Parallel()
	c := startCluster(t, 3, func(config *Config) { config.VerifyEvery = time.Second })
	c.write(2)
	c.holdAll(c.nodes...)
	odd := c.leader()
	c.stop(odd)
	state, err := fsm.Open(filepath.Join(odd.config.Dir, stateFile), nil)
	check(t, err)
	_, err = state.Apply(state.Applied()+1, fsm.EncodeEntry(state.Now(), [][]byte{putVenue("phantom").Encode()}))
	check(t, errors.Join(err, state.Close()))
	if verdict, err := c.leader().Verify(t.Context()); verdict.OK {
		t.Errorf("with a node down, got %+v, %v", verdict, err)
	}

	c.start(odd)
	eventually(t, "the background verification", func() bool { return odd.Serving() != nil })
	c.stop(odd)
	c.start(odd)
	if _, err := odd.Backup(true); !errors.Is(err, ErrDiffers) || !errors.Is(odd.Ready(), ErrDiffers) {
		t.Errorf("after a restart, backup gives %v and readiness %v", err, odd.Ready())
	}
	for _, m := range c.others(odd) {
		check(t, m.Serving())
	}
	c.write(1, c.others(odd)...)
}

func TestJudge(t *testing.T) {
	members := []raft.Server{{ID: "a"}, {ID: "b"}, {ID: "c"}, {ID: "r", Suffrage: raft.Nonvoter}}
	// A letter is a hash, - is no answer, and ! is hash x with a wrong counter.
	for hashes, want := range map[string]struct {
		ok     bool
		differ string
	}{
		"xxxx": {true, ""}, "xxyx": {false, "c"}, "xxxy": {false, "r"}, "xxyy": {false, "cr"},
		"xx-x": {false, ""}, "xy-y": {false, ""}, "xyzx": {false, ""}, "----": {false, ""}, "x!xx": {false, ""},
	} {
		audits, errs := make([]fsm.AuditReport, len(members)), make([]error, len(members))
		for i, hash := range hashes {
			switch hash {
			case '-':
				errs[i] = ErrBehind
			case '!':
				audits[i] = fsm.AuditReport{Hash: "x", Faults: []string{"a counter"}}
			default:
				audits[i].Hash = string(hash)
			}
		}
		verdict, differ := judge(members, audits, errs), ""
		for _, finding := range verdict.Replicas {
			if finding.Differs {
				differ += finding.ID
			}
		}
		if verdict.OK != want.ok || differ != want.differ {
			t.Errorf("%s: got %v with %q differing, want %+v", hashes, verdict.OK, differ, want)
		}
	}
}

func TestAnEntryThatCannotBeAppliedStopsTheNodeThere(t *testing.T) {
	t.Parallel()
	c := startCluster(t, 1)
	only := c.nodes[0]
	future := only.raft.Load().Apply([]byte("from a later release"), 0)
	wantError(t, <-only.Failed(), "log entry")
	check(t, future.Error())
	only.raft.Load().Apply(fsm.EncodeEntry(time.Now(), nil), 0).Error()
	if only.State().Applied() >= future.Index() || only.IsLeader() {
		t.Error("the node went on past the entry")
	}
}

func TestAReceivedSnapshotCountsFromItsLabel(t *testing.T) {
	t.Parallel()
	source := startCluster(t, 1)
	source.write(3)
	path := saveBackup(t, source.nodes[0])
	for _, labelled := range []bool{false, true} {
		dir := t.TempDir()
		d, err := claimDisk(dir, "n1", raftlog.Options{})
		check(t, err)
		l := label{Index: 3, Term: 1, Applied: 3, Received: true}
		_, err = backup.Extract(path, d.receivedPath(&l))
		check(t, err)
		want := uint64(0)
		if labelled {
			check(t, d.setLabel(l))
			want = 3
		}
		check(t, d.store.Close())

		d, err = claimDisk(dir, "n1", raftlog.Options{})
		check(t, err)
		state, err := d.openState(nil)
		check(t, err)
		if got := state.Stats().Venues; got != want || exists(d.receivedPath(&l)) {
			t.Errorf("labelled %v: %d venues, want %d and no scratch file", labelled, got, want)
		}
		check(t, errors.Join(state.Close(), d.store.Close()))
	}
}

func TestDiskFull(t *testing.T) {
	t.Parallel()
	for reserve, want := range map[uint64]bool{1: false, math.MaxUint64: true} {
		c := startCluster(t, 1, func(config *Config) { config.MinFreeBytes = reserve })
		if got := c.nodes[0].DiskFull(); got != want {
			t.Errorf("with a reserve of %d bytes, DiskFull is %v", reserve, got)
		}
	}
}
