package raftnode

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/hashicorp/raft"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/store"
	"github.com/maitred/maitred/raftnode/backup"
	"github.com/maitred/maitred/raftnode/raftlog"
)

// Contents describes a backup that has been unpacked and loaded.
type Contents struct {
	backup.Info
	Venues       uint64 `json:"venues"`
	Reservations uint64 `json:"reservations"`
}

// Restore fills an empty directory from a backup. Nodes restored from the same
// backup found a new cluster. On an error the directory stays empty.
func Restore(path, dir string) (Contents, error) {
	files, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Contents{}, err
	}
	if slices.ContainsFunc(files, func(f fs.DirEntry) bool { return f.Name() != "lost+found" }) {
		return Contents{}, fmt.Errorf("%s is not empty: restore into a new directory, or move this one away", dir)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return Contents{}, err
	}
	scratch := filepath.Join(dir, scratchPrefix+stateFile)
	defer os.Remove(scratch)
	contents, err := unpack(path, scratch)
	if err != nil {
		return Contents{}, err
	}
	// The log comes last: a state without one is refused, should this be cut short.
	if err := store.Rename(scratch, filepath.Join(dir, stateFile)); err != nil {
		return Contents{}, err
	}
	return contents, createLog(dir, identity{Instance: newInstance(), Origin: contents.Checksum})
}

func unpack(path, statePath string) (Contents, error) {
	info, err := backup.Extract(path, statePath)
	if err != nil {
		return Contents{}, err
	}
	state, err := fsm.Open(statePath, nil)
	if err != nil {
		return Contents{}, err
	}
	stats := state.Stats()
	_, err = state.MarkRestored(info.Cluster, nil)
	return Contents{info, stats.Venues, stats.Reservations}, errors.Join(err, state.Close())
}

// Recovery describes what Recover did, or would do.
type Recovery struct {
	Node string `json:"node"`
	// LastTerm and LastIndex say how new the node's log is. Of several
	// survivors, recover the one with the highest term, and then index.
	LastTerm  uint64 `json:"last_term"`
	LastIndex uint64 `json:"last_index"`
	// Replayed is the number of entries in the log that the state file lacks.
	// The newest of them may never have been acknowledged.
	Replayed uint64 `json:"replayed"`
	// Dropped are the other members.
	Dropped []string `json:"dropped"`
	// Copy is where the directory was saved. A dry run leaves it empty.
	Copy string `json:"copy,omitempty"`
}

// Recover makes a stopped node the only member of a new cluster, with all that
// its log holds. It is for when a majority is lost for good: writes that
// reached only the lost nodes are gone.
func Recover(dir string, dryRun bool) (Recovery, error) {
	d, err := openDisk(dir, raftlog.Options{ReadOnly: dryRun})
	if err != nil {
		return Recovery{}, err
	}
	defer d.store.Close()
	plan, me, err := d.planRecovery()
	if err != nil || dryRun {
		return plan, err
	}
	plan.Copy = filepath.Join(dir, "before-recovery-"+time.Now().UTC().Format("20060102T150405Z"))
	if err := d.copyTo(plan.Copy); err != nil {
		return plan, fmt.Errorf("copy the directory, which is unchanged: %w", err)
	}
	if err := d.amend(func(who *identity) { who.Recovering = true }); err != nil {
		return plan, err
	}
	if err := d.applyWholeLog(); err != nil {
		return plan, err
	}
	old := d.identity.Load()
	who := identity{Name: old.Name, Instance: newInstance(), Supersedes: old.Cluster}
	who.found([]raft.Server{{ID: who.serverID(), Address: me.Address}})
	return plan, createLog(dir, who)
}

func (d *disk) planRecovery() (plan Recovery, me raft.Server, err error) {
	who, l := d.identity.Load(), d.label.Load()
	if who.DiffersAt > 0 {
		return plan, me, fmt.Errorf("%w: recover from another node or a backup", ErrDiffers)
	}
	applied, err := fsm.Check(d.path(stateFile))
	if err != nil {
		return plan, me, err
	}
	plan = Recovery{Node: who.Name, LastTerm: l.Term, LastIndex: l.Index, Dropped: []string{}}
	members := l.Members
	err = d.eachEntry(func(entry *raft.Log) error {
		plan.LastTerm, plan.LastIndex = entry.Term, entry.Index
		if entry.Type == raft.LogConfiguration {
			members = raft.DecodeConfiguration(entry.Data).Servers
		} else if entry.Type == raft.LogCommand && entry.Index > applied {
			plan.Replayed++
		}
		return nil
	})
	me, listed := find(members, who.serverID())
	if err == nil && !listed {
		err = fmt.Errorf("%s is not the directory of a member, so it has nothing to recover", d.dir)
	}
	for _, m := range members {
		if m != me {
			plan.Dropped = append(plan.Dropped, nameOf(m.ID))
		}
	}
	return plan, me, err
}

// eachEntry visits the entries that follow the label.
func (d *disk) eachEntry(visit func(*raft.Log) error) error {
	last, err := d.log.LastIndex()
	for index := d.label.Load().Index + 1; err == nil && index <= last; index++ {
		var entry raft.Log
		if err = d.log.GetLog(index, &entry); err == nil {
			err = visit(&entry)
		}
	}
	return err
}

func (d *disk) applyWholeLog() error {
	state, err := d.openState(nil)
	if err != nil {
		return err
	}
	err = d.eachEntry(func(entry *raft.Log) (err error) {
		if entry.Type == raft.LogCommand {
			_, err = state.Apply(entry.Index, entry.Data)
		}
		return err
	})
	if err == nil {
		_, err = state.MarkRestored(d.identity.Load().Cluster, nil) // The lost nodes may have gone further.
	}
	return errors.Join(err, state.Close())
}

func (d *disk) copyTo(dir string) error {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	return errors.Join(
		copyFile(d.path(logFile), filepath.Join(dir, logFile)),
		copyFile(d.path(stateFile), filepath.Join(dir, stateFile)),
		store.SyncDir(dir), store.SyncDir(d.dir),
	)
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Sync(), target.Close())
}

// Compaction gives the state file's size before and after Compact.
type Compaction struct {
	BytesBefore uint64 `json:"bytes_before"`
	BytesAfter  uint64 `json:"bytes_after"`
}

// Compact rewrites a stopped node's state file without its free pages.
func Compact(dir string) (Compaction, error) {
	d, err := openDisk(dir, raftlog.Options{})
	if err != nil {
		return Compaction{}, err
	}
	defer d.store.Close()
	scratch := d.path(scratchPrefix + stateFile)
	defer os.Remove(scratch)
	if err := fsm.Compact(d.path(stateFile), scratch); err != nil {
		return Compaction{}, err
	}
	if _, err := fsm.Check(scratch); err != nil {
		return Compaction{}, err
	}
	sizes := Compaction{fileSize(d.path(stateFile)), fileSize(scratch)}
	if sizes.BytesAfter >= sizes.BytesBefore {
		return Compaction{sizes.BytesBefore, sizes.BytesBefore}, nil
	}
	return sizes, store.Rename(scratch, d.path(stateFile))
}
