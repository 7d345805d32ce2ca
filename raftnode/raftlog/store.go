// Package raftlog keeps what Raft needs across restarts, in one raft-boltdb file:
// its log, its term and vote, and a few small records of its own.
//
// bbolt checksums only its meta pages, so every entry and record here carries a
// checksum, and a damaged one is never returned. A write is synced before it
// returns. Damage, a failed write and a write that hangs are all reported as
// fatal, since Raft would only log them and carry on.
package raftlog

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/raft"
	raftboltdb "github.com/hashicorp/raft-boltdb/v2"
	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/maitred/maitred/fsm/failpoint"
	"github.com/maitred/maitred/fsm/store/boltfile"
)

var (
	// ErrDamaged means that the file does not hold what was written to it.
	ErrDamaged = errors.New("the Raft log is damaged")
	// ErrInUse means that another process has the file open.
	ErrInUse = errors.New("a running node holds this directory: stop it first")
)

// Options are optional.
type Options struct {
	ReadOnly bool
	// Fatal is called with each error that must stop the node.
	Fatal func(error)
	// Wrote is called after each write, with the time that it took.
	Wrote func(time.Duration)
	// HangLimit is how long a write may take before it is fatal. Default 10 s.
	HangLimit time.Duration
}

// Store is a raft.LogStore and a raft.StableStore.
type Store struct {
	bolt    *raftboltdb.BoltStore
	file    *boltfile.Handle
	options Options

	// reading is held for each read, so that Scrub can wait for those under way.
	reading      sync.RWMutex
	writing      sync.Mutex
	writingSince atomic.Pointer[time.Time]

	voteTerm uint64 // Kept until Raft sets the candidate. Only its main loop votes, so no lock is needed.
}

// Open opens or creates the file, and checks every entry in it.
func Open(path string, options Options) (s *Store, err error) {
	if options.Fatal == nil {
		options.Fatal = func(error) {}
	}
	if options.Wrote == nil {
		options.Wrote = func(time.Duration) {}
	}
	if options.HangLimit == 0 {
		options.HangLimit = 10 * time.Second
	}
	// A damaged page makes bbolt panic or read a bad address.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			s, err = nil, fmt.Errorf("%w: %v", ErrDamaged, cause)
		}
	}()
	// Check read-only first: opening for writing walks the pages in a goroutine whose panic cannot be recovered.
	if _, err := os.Stat(path); err == nil {
		if err := boltfile.Check(path); errors.Is(err, boltfile.ErrUnusable) {
			return nil, fmt.Errorf("%w: %v", ErrDamaged, err)
		}
		s, err = open(path, options, true)
		if err != nil {
			return nil, err
		}
		if err := errors.Join(s.check(), s.Close()); err != nil {
			return nil, err
		}
	}
	return open(path, options, options.ReadOnly)
}

func open(path string, options Options, readOnly bool) (*Store, error) {
	file := new(boltfile.Handle)
	bolt, err := raftboltdb.New(raftboltdb.Options{
		Path:                    path,
		NoSync:                  failpoint.Planted("unsynced-log"),
		MsgpackUseNewTimeFormat: true,
		BoltOptions: &bbolt.Options{
			ReadOnly:        readOnly,
			Timeout:         time.Second,
			NoFreelistSync:  true,
			FreelistType:    bbolt.FreelistMapType,
			InitialMmapSize: 1 << 30,
			OpenFile:        file.Open,
		},
	})
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, ErrInUse
	} else if err != nil {
		return nil, err
	}
	return &Store{bolt: bolt, file: file, options: options}, nil
}

func (s *Store) check() error {
	first, last, err := s.Bounds()
	if err != nil {
		return err
	}
	if first > last || (first == 0) != (last == 0) {
		return fmt.Errorf("%w: it runs from %d to %d", ErrDamaged, first, last)
	}
	// Spacers are deleted with their entry, so the first key must be an entry's. If damage changed it,
	// rounding it down could make a short log look empty.
	if key, err := s.bolt.FirstIndex(); err != nil || key != first*spacing {
		return errors.Join(fmt.Errorf("%w: it begins at key %d, where no entry can lie", ErrDamaged, key), err)
	}
	var entry raft.Log
	for index := max(first, 1); index <= last; index++ {
		if err := s.GetLog(index, &entry); errors.Is(err, raft.ErrLogNotFound) {
			return fmt.Errorf("%w: entry %d is missing", ErrDamaged, index)
		} else if err != nil {
			return err
		}
	}
	term, err := s.GetUint64([]byte(keyTerm))
	if err == nil && term < entry.Term {
		return fmt.Errorf("%w: its term is lost", ErrDamaged)
	}
	return err
}

// Close closes the file.
func (s *Store) Close() error { return s.bolt.Close() }

// Bounds returns the first and last index, which are 0 in an empty log.
func (s *Store) Bounds() (first, last uint64, err error) {
	first, err = s.FirstIndex()
	if err == nil {
		last, err = s.LastIndex()
	}
	return first, last, err
}

// To add a key, bbolt rewrites the whole leaf, and it never splits a leaf with fewer than
// five keys. Each large entry would therefore be written four or five times. Storing empty
// "spacer" entries after it makes the leaf split, so later appends go to a new leaf.
// An entry's key is its index times spacing, which leaves room for the spacers.
const (
	spacing    = 8
	spacers    = 4
	largeBytes = 2 << 10
)

func (s *Store) FirstIndex() (uint64, error) {
	s.reading.RLock()
	defer s.reading.RUnlock()
	key, err := s.bolt.FirstIndex()
	return key / spacing, err
}

func (s *Store) LastIndex() (uint64, error) {
	s.reading.RLock()
	defer s.reading.RUnlock()
	key, err := s.bolt.LastIndex()
	return key / spacing, err
}

func (s *Store) GetLog(index uint64, entry *raft.Log) error {
	*entry = raft.Log{}
	s.reading.RLock()
	defer s.reading.RUnlock()
	err := s.bolt.GetLog(index*spacing, entry)
	if errors.Is(err, raft.ErrLogNotFound) {
		return err
	}
	key := entry.Index
	entry.Index = index
	if err != nil || key != index*spacing || !bytes.Equal(entry.Extensions, entryChecksum(entry)) {
		*entry = raft.Log{}
		return s.fatal(fmt.Errorf("%w: entry %d fails its checksum", ErrDamaged, index))
	}
	entry.Extensions = nil
	return nil
}

func (s *Store) StoreLog(entry *raft.Log) error { return s.StoreLogs([]*raft.Log{entry}) }

func (s *Store) StoreLogs(entries []*raft.Log) error {
	var sealed []*raft.Log
	for _, entry := range entries {
		stored := *entry
		stored.Index, stored.Extensions = entry.Index*spacing, entryChecksum(entry)
		sealed = append(sealed, &stored)
		for i := uint64(1); i <= spacers && len(entry.Data) > largeBytes; i++ {
			sealed = append(sealed, &raft.Log{Index: stored.Index + i})
		}
	}
	return s.write(func() error { return s.bolt.StoreLogs(sealed) })
}

func (s *Store) DeleteRange(first, last uint64) error {
	return s.write(func() error { return s.bolt.DeleteRange(first*spacing, last*spacing+spacers) })
}

// Stalled is how long the current write has taken so far.
func (s *Store) Stalled() time.Duration {
	if since := s.writingSince.Load(); since != nil {
		return time.Since(*since)
	}
	return 0
}

func (s *Store) write(commit func() error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	start := time.Now()
	s.writingSince.Store(&start)
	defer s.writingSince.Store(nil)
	hung := time.AfterFunc(s.options.HangLimit, func() {
		s.options.Fatal(fmt.Errorf("a write to the Raft log has hung for %s: check the disk", s.options.HangLimit))
	})
	defer hung.Stop()
	if err := commit(); err != nil {
		return s.fatal(fmt.Errorf("write the Raft log: %w", err))
	}
	s.options.Wrote(time.Since(start))
	return nil
}

func (s *Store) fatal(err error) error {
	s.options.Fatal(err)
	return err
}

func entryChecksum(entry *raft.Log) []byte {
	head := binary.BigEndian.AppendUint64(make([]byte, 0, 17), entry.Index)
	head = binary.BigEndian.AppendUint64(head, entry.Term)
	return checksum(append(head, byte(entry.Type)), entry.Data)
}

func checksum(head, body []byte) []byte {
	table := crc32.MakeTable(crc32.Castagnoli)
	return binary.BigEndian.AppendUint32(nil, crc32.Update(crc32.Checksum(head, table), table, body))
}
