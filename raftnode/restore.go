package raftnode

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/store"
	"github.com/maitred/maitred/raftnode/backup"
)

// restoreMarker is in a directory from the start of a restore until it has succeeded. Without
// it, a restore that failed or was killed would leave what looks like a new node's directory.
const restoreMarker = "restore-unfinished"

// Contents describes a backup that has been unpacked and loaded.
type Contents struct {
	backup.Info
	Venues       uint64        `json:"venues"`
	Reservations uint64        `json:"reservations"`
	Journal      JournalReport `json:"journal"`
}

// Restore fills an empty directory from a backup, and applies the journal that the places hold.
// Nodes that were restored from the same backup and the same journal found a new cluster.
// After an error no node starts on the directory, and Restore can be run on it again.
func Restore(ctx context.Context, path, dir string, journals ...backup.JournalPlace) (Contents, error) {
	marker, err := beginRestore(dir)
	if err != nil {
		return Contents{}, err
	}
	defer marker.Close()
	work, err := makeWorkDir(dir)
	if err != nil {
		return Contents{}, err
	}
	defer os.RemoveAll(work)
	state := filepath.Join(work, stateFile)
	unpacked, err := interruptible(ctx, func() (unpacked, error) { return unpack(ctx, path, state, journals) })
	if err != nil {
		return Contents{}, err
	}
	if err := store.Rename(state, filepath.Join(dir, stateFile)); err != nil {
		return Contents{}, err
	}
	who := identity{
		Instance: newInstance(), Origin: unpacked.Checksum + unpacked.Journal.Digest, Scrubbed: unpacked.lastErasure,
	}
	if err := createLog(dir, who); err != nil {
		return Contents{}, err
	}
	return unpacked.Contents, errors.Join(os.Remove(marker.Name()), store.SyncDir(dir))
}

// beginRestore returns the marker, locked against a second restore. It clears what an unfinished one left.
func beginRestore(dir string) (*os.File, error) {
	files, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	again := restoreIsUnfinished(dir)
	leftOver := func(file fs.DirEntry) bool {
		return again && (file.Name() == stateFile || file.Name() == logFile || strings.HasPrefix(file.Name(), scratchPrefix))
	}
	inTheWay := func(file fs.DirEntry) bool {
		return !leftOver(file) && file.Name() != restoreMarker && file.Name() != "lost+found"
	}
	if slices.ContainsFunc(files, inTheWay) {
		return nil, fmt.Errorf("%s is not empty: restore into a new directory, or move this one away", dir)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	marker, err := os.OpenFile(filepath.Join(dir, restoreMarker), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(marker.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		return nil, errors.Join(fmt.Errorf("another restore is writing to %s: %w", dir, err), marker.Close())
	}
	err = errors.Join(store.SyncDir(dir), store.SyncDir(filepath.Dir(filepath.Clean(dir))))
	for _, file := range files {
		if leftOver(file) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, file.Name())))
		}
	}
	if err != nil {
		return nil, errors.Join(err, marker.Close())
	}
	return marker, nil
}

// restoreIsUnfinished also knows what a killed restore of the first release left, which had no marker.
func restoreIsUnfinished(dir string) bool {
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	return has(restoreMarker) || has(scratchPrefix+stateFile) && !has(logFile) && !has(stateFile)
}

type unpacked struct {
	Contents
	lastErasure uint64
}

func unpack(ctx context.Context, path, statePath string, journals []backup.JournalPlace) (u unpacked, err error) {
	u.Info, err = backup.Extract(path, statePath)
	if err != nil {
		return u, err
	}
	state, err := fsm.Open(statePath, nil)
	if err != nil {
		return u, err
	}
	defer func() { err = errors.Join(err, state.Close()) }()
	u.Journal, err = markRestored(ctx, state, u.Cluster, journals)
	if err != nil {
		return u, err
	}
	stats := state.Stats()
	u.Venues, u.Reservations, u.lastErasure = stats.Venues, stats.Reservations, state.LastErasure()
	// The free pages hold the guests that the journal has just erased, and in a format 1 backup earlier ones too.
	_, err = state.Scrub(ctx, func() {})
	return u, err
}
