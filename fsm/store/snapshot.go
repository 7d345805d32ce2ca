package store

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash"
	"io"
	"iter"
	"runtime/debug"

	bolt "go.etcd.io/bbolt"

	"github.com/maitred/maitred/fsm/codec"
)

// Snapshot is the file as one flush left it. It keeps old pages from being
// reused, so close it soon.
type Snapshot struct {
	tx *bolt.Tx
}

// Snapshot opens the file as it stands, without the writes that wait for a flush.
func (s *Store) Snapshot() (*Snapshot, error) {
	tx, err := s.db.Begin(false)
	return &Snapshot{tx}, err
}

// Inspect reads a file that no node has open.
func Inspect(path string, read func(*Snapshot) error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer Recover(&err)
	db, err := openFile(path, true)
	if err != nil {
		return err
	}
	defer db.Close()
	return db.View(func(tx *bolt.Tx) error { return read(&Snapshot{tx}) })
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
func (s *Snapshot) Close() { _ = s.tx.Rollback() }

// Size returns how many bytes WriteTo writes.
func (s *Snapshot) Size() int64 { return s.tx.Size() }

// WriteTo writes a copy of the file.
func (s *Snapshot) WriteTo(w io.Writer) (int64, error) { return s.tx.WriteTo(w) }

// Get reads a record, and reports whether there is one.
func (s *Snapshot) Get(table Table, number uint64, record codec.Message) bool {
	bucket, key := table.bucket(s.tx), blockKey(number)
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
