package raftlog

import (
	"context"
	"fmt"

	"github.com/maitred/maitred/fsm/store/boltfile"
)

// Scrub overwrites the file's free pages, after which it holds no entry that was deleted before the call.
// Each step delays appends about as long as another append would, and rest is called after it.
// It returns how many bytes it overwrote.
func (s *Store) Scrub(ctx context.Context, rest func()) (int64, error) {
	s.writing.Lock()
	scrub, err := boltfile.NewScrub(s.file.File)
	s.writing.Unlock()
	if err != nil {
		return 0, err
	}
	for !scrub.Done() && ctx.Err() == nil {
		if err := s.write(func() error { return s.scrubStep(ctx, scrub) }); err != nil {
			return scrub.Written, err
		}
		if err := scrub.Sync(); err != nil {
			return scrub.Written, s.fatal(fmt.Errorf("sync the Raft log: %w", err))
		}
		rest()
	}
	return scrub.Written, ctx.Err()
}

// scrubStep needs the lock on writing.
func (s *Store) scrubStep(ctx context.Context, scrub *boltfile.Scrub) error {
	if ctx.Err() != nil {
		return nil // A write may have just failed, and the commit before it would then need the free pages.
	}
	// A read that began before the last commit may be on pages that are now free. Taking the lock waits for it.
	s.reading.Lock()
	layout, err := boltfile.NewestLayout(s.file)
	s.reading.Unlock()
	if err != nil {
		return err
	}
	return scrub.Step(layout.IsFree)
}
