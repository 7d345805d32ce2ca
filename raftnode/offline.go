package raftnode

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/store"
	"github.com/maitred/maitred/raftnode/raftlog"
)

// Restore, Recover and Compact work on a stopped node's directory. Each does its slow work in
// workDir, which can be thrown away at any moment, and then renames the result into place.
const workDir = scratchPrefix + "work"

// makeWorkDir returns an empty workDir, which the caller removes.
func makeWorkDir(dir string) (string, error) {
	work := filepath.Join(dir, workDir)
	if err := os.RemoveAll(work); err != nil {
		return "", err
	}
	return work, os.Mkdir(work, 0o700)
}

// interruptible returns as soon as ctx ends, and leaves work running. Loading a large state cannot be
// cancelled, and takes longer than a service manager waits. So work must write only under workDir.
func interruptible[T any](ctx context.Context, work func() (T, error)) (result T, err error) {
	type outcome struct {
		result T
		err    error
	}
	done := make(chan outcome, 1)
	go func() {
		result, err := work()
		done <- outcome{result, err}
	}()
	select {
	case finished := <-done:
		if ctx.Err() == nil {
			return finished.result, finished.err
		}
	case <-ctx.Done():
	}
	return result, fmt.Errorf("interrupted: %w", context.Cause(ctx))
}

// Compaction gives the state file's size before and after Compact.
type Compaction struct {
	BytesBefore uint64 `json:"bytes_before"`
	BytesAfter  uint64 `json:"bytes_after"`
}

// Compact rewrites a stopped node's state file without its free pages.
func Compact(ctx context.Context, dir string) (Compaction, error) {
	d, err := openDisk(dir, raftlog.Options{})
	if err != nil {
		return Compaction{}, err
	}
	defer d.store.Close()
	work, err := makeWorkDir(dir)
	if err != nil {
		return Compaction{}, err
	}
	defer os.RemoveAll(work)
	compacted := filepath.Join(work, stateFile)
	_, err = interruptible(ctx, func() (uint64, error) {
		if err := fsm.Compact(d.path(stateFile), compacted); err != nil {
			return 0, d.explainDamage(err)
		}
		return fsm.Check(compacted)
	})
	if err != nil {
		return Compaction{}, err
	}
	sizes := Compaction{fileSize(d.path(stateFile)), fileSize(compacted)}
	if sizes.BytesAfter >= sizes.BytesBefore {
		return Compaction{sizes.BytesBefore, sizes.BytesBefore}, nil
	}
	return sizes, store.Rename(compacted, d.path(stateFile))
}
