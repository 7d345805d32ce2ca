package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash"
	"io"
	"iter"
	"runtime/debug"
	"sync/atomic"

	bolt "go.etcd.io/bbolt"

	"github.com/maitred/maitred/fsm/codec"
	"github.com/maitred/maitred/fsm/store/boltfile"
)

// Snapshot is the file as one flush left it. It keeps old pages from being
// reused, so close it soon.
type Snapshot struct {
	tx   *bolt.Tx
	file io.ReaderAt
	// open is the store's count of open snapshots. It is nil for a file that is only inspected.
	open *atomic.Int64
}

// Snapshot opens the file as it stands, without the writes that wait for a flush.
func (s *Store) Snapshot() (*Snapshot, error) {
	s.snapshots.Add(1)
	tx, err := s.db.Begin(false)
	if err != nil {
		s.snapshots.Add(-1)
		return nil, err
	}
	return &Snapshot{tx: tx, file: s.file, open: &s.snapshots}, nil
}

// Inspect reads a file that no node has open.
func Inspect(path string, read func(*Snapshot) error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer Recover(&err)
	if err := boltfile.Check(path); errors.Is(err, boltfile.ErrUnusable) {
		return fmt.Errorf("%w: %v", ErrDamaged, err)
	} else if err != nil {
		return err
	}
	var file boltfile.Handle
	db, err := openFile(path, true, &file)
	if err != nil {
		return err
	}
	defer db.Close()
	return db.View(func(tx *bolt.Tx) error { return read(&Snapshot{tx: tx, file: file}) })
}

// ErrDamaged is a state that cannot be trusted. The node must stop.
var ErrDamaged = errors.New("the state is damaged")

// Recover, when deferred, turns the panic of a read that met damage into an error.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%w: %v", ErrDamaged, cause)
	}
}

// Close may be called more than once.
func (s *Snapshot) Close() {
	err := s.tx.Rollback()
	if err == nil && s.open != nil {
		s.open.Add(-1)
	}
}

// Size returns how many bytes WriteTo writes.
func (s *Snapshot) Size() int64 { return s.tx.Size() }

// WriteTo writes a copy of the file, with zeros in place of its free pages. Those hold deleted records.
func (s *Snapshot) WriteTo(w io.Writer) (int64, error) {
	layout, err := s.layout()
	if err != nil {
		return 0, err
	}
	return s.tx.WriteTo(layout.WithoutFreePages(w))
}

func (s *Snapshot) layout() (*boltfile.Layout, error) {
	pageSize := int64(s.tx.DB().Info().PageSize)
	root := int64(s.tx.Cursor().Bucket().Root())
	return boltfile.ReadLayout(s.file, boltfile.Tree{PageSize: pageSize, Root: root, Pages: s.Size() / pageSize})
}

// checkPages refuses a verified file whose pages overlap, as they do after damage to a page's
// length, or whose tables are out of order. bbolt would panic when it opened that for writing.
func (s *Snapshot) checkPages() error {
	var previous []byte
	tables := s.tx.Cursor()
	for name, _ := tables.First(); name != nil; name, _ = tables.Next() {
		if s.tx.Bucket(name) == nil || bytes.Compare(name, previous) <= 0 {
			return fmt.Errorf("%w: its list of tables is out of order", ErrDamaged)
		}
		previous = name
	}
	layout, err := s.layout()
	if err == nil {
		err = layout.CheckOverlaps()
	}
	if errors.Is(err, boltfile.ErrMalformed) {
		return fmt.Errorf("%w: %v", ErrDamaged, err)
	}
	return err
}

// Get reads a record, and reports whether there is one.
func (s *Snapshot) Get(table Table, number uint64, record codec.Message) bool {
	return get(s.tx, table, number, record)
}

func get(tx *bolt.Tx, table Table, number uint64, record codec.Message) bool {
	bucket, key := table.bucket(tx), blockKey(number)
	if bucket == nil {
		return false
	}
	b, _ := decodeBlock(table, key, bucket.Get(key))
	return decodeRow(new(codec.Codec), table, number, b[number%blockRows], record)
}

// Scan reads each of a table's records into record in turn, and yields its number.
func (s *Snapshot) Scan(table Table, record codec.Message) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		bucket := table.bucket(s.tx)
		if bucket == nil {
			return
		}
		cursor, reader := bucket.Cursor(), new(codec.Codec)
		for key, value := cursor.First(); key != nil; key, value = cursor.Next() {
			b, _ := decodeBlock(table, key, value)
			for i, row := range b {
				number := binary.BigEndian.Uint64(key)*blockRows + uint64(i)
				if decodeRow(reader, table, number, row, record) && !yield(number) {
					return
				}
			}
		}
	}
}

// Verify checks that every block is intact and can be found, and that none is missing.
func (s *Snapshot) Verify() error { return s.verify(context.Background(), nil) }

// Hash verifies the snapshot and hashes its records. Replicas at the same index
// have the same hash, however their files are laid out.
func (s *Snapshot) Hash(ctx context.Context) ([]byte, error) {
	digest := sha256.New()
	err := s.verify(ctx, digest)
	return digest.Sum(nil), err
}

func (s *Snapshot) verify(ctx context.Context, digest hash.Hash) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer Recover(&err)
	seal, err := readSeal(s.tx)
	if err != nil {
		return err
	}
	for table := range tableCount {
		sum, err := s.verifyTable(ctx, table, digest)
		if err != nil {
			return err
		}
		seal.sum -= sum
	}
	if seal.sum != 0 {
		return fmt.Errorf("%w: its blocks do not add up to its seal", ErrDamaged)
	}
	return nil
}

func (s *Snapshot) verifyTable(ctx context.Context, table Table, digest hash.Hash) (total uint64, err error) {
	bucket := table.bucket(s.tx)
	if bucket == nil {
		return 0, nil
	}
	cursor := bucket.Cursor()
	for key, value := cursor.First(); key != nil; key, value = cursor.Next() {
		if ctx.Err() != nil {
			return 0, ctx.Err()
		}
		_, sum := checkedRows(table, key, value)
		total += uint64(sum)
		// Walking in order ignores the keys in branch pages, which lookups depend on.
		if len(bucket.Get(key)) != len(value) {
			return 0, fmt.Errorf("%w: block %x of %s cannot be found by its key", ErrDamaged, key, table)
		}
		if digest != nil {
			digest.Write(key)
			digest.Write(value)
		}
	}
	return total, nil
}
