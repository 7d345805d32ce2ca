package store

import (
	"errors"
	"runtime/debug"

	"github.com/maitred/maitred/fsm/store/boltfile"
)

// ErrSnapshotOpen means that a snapshot may still be reading the free pages. Try again once it is closed.
var ErrSnapshotOpen = errors.New("a snapshot of the state is open")

// NewScrub begins a pass that overwrites the file's free pages, and so whatever has been deleted or replaced.
func (s *Store) NewScrub() (*boltfile.Scrub, error) { return boltfile.NewScrub(s.file.File) }

// ScrubStep takes one step of a pass. Call it between flushes, and let none begin meanwhile.
// Every Get then reads the newest transaction, since Settle has waited for the earlier ones.
func (s *Store) ScrubStep(scrub *boltfile.Scrub) (err error) {
	if s.snapshots.Load() > 0 {
		return ErrSnapshotOpen
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer Recover(&err)
	// Only a write transaction may consult the free list. This one writes nothing.
	tx, err := s.db.Begin(true)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	return scrub.Step(func(number int64) (bool, error) {
		page, err := tx.Page(int(number))
		return page == nil || page.Type == "free", err
	})
}
