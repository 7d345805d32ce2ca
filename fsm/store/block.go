package store

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"

	bolt "go.etcd.io/bbolt"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/maitred/maitred/fsm/codec"
)

// Records with neighbouring numbers share one bbolt value, which divides
// bbolt's work and overhead for each record by eight. The value is each row
// with its length before it, then a CRC-32C of the table, the key and the rows.
// A row is empty if there is no such record, and else `present` and the record.
const (
	blockRows = 8
	present   = 1
)

type block [blockRows][]byte

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func blockKey(number uint64) []byte { return binary.BigEndian.AppendUint64(nil, number/blockRows) }

func checksum(table Table, key, rows []byte) uint32 {
	return crc32.Update(crc32.Update(uint32(table), castagnoli, key), castagnoli, rows)
}

// checked returns a stored value's rows and checksum.
func checked(table Table, key, value []byte) (rows []byte, sum uint32) {
	if end := len(value) - crc32.Size; end > 0 {
		if rows, sum = value[:end], binary.BigEndian.Uint32(value[end:]); sum == checksum(table, key, rows) {
			return rows, sum
		}
	}
	panic(fmt.Errorf("block %x of %s fails its checksum", key, table))
}

func decodeBlock(table Table, key, value []byte) (b block, sum uint32) {
	if value == nil {
		return b, 0
	}
	rest, sum := checked(table, key, value)
	for i := range b {
		row, size := protowire.ConsumeBytes(rest)
		b[i], rest = row, rest[size:]
	}
	return b, sum
}

// encode returns nil for a block without records.
func (b *block) encode(table Table, key []byte) (value []byte, sum uint32) {
	size := 0
	for _, row := range b {
		size += protowire.SizeBytes(len(row))
	}
	if size == blockRows {
		return nil, 0
	}
	value = make([]byte, 0, size+crc32.Size)
	for _, row := range b {
		value = protowire.AppendBytes(value, row)
	}
	sum = checksum(table, key, value)
	return binary.BigEndian.AppendUint32(value, sum), sum
}

func decodeRow(table Table, number uint64, row []byte, record codec.Message) bool {
	if len(row) == 0 {
		return false
	}
	if err := codec.Decode(row[1:], record); err != nil {
		panic(fmt.Errorf("record %d of %s: %w", number, table, err))
	}
	return true
}

// Commit writes a batch that Cut returned, in one synced transaction.
func (s *Store) Commit(batch *Batch) (err error) {
	defer Recover(&err)
	return s.db.Update(func(tx *bolt.Tx) error {
		seal, err := readSeal(tx)
		if err != nil {
			return err
		}
		for table, rows := range batch.rows {
			if err := writeRows(tx, Table(table), rows, &seal); err != nil {
				return fmt.Errorf("write %s: %w", Table(table), err)
			}
		}
		return seal.write(tx)
	})
}

func writeRows(tx *bolt.Tx, table Table, rows map[uint64][]byte, seal *seal) error {
	if len(rows) == 0 {
		return nil
	}
	bucket, err := tx.CreateBucketIfNotExists([]byte(table.String()))
	if err != nil {
		return err
	}
	bucket.FillPercent = 0.95 // Keys ascend, and a changed record grows little.
	numbers := slices.AppendSeq(make([]uint64, 0, len(rows)), maps.Keys(rows))
	slices.Sort(numbers)
	for len(numbers) > 0 && err == nil {
		first := numbers[0]
		key := blockKey(first)
		b, oldSum := decodeBlock(table, key, bucket.Get(key))
		for ; len(numbers) > 0 && numbers[0]/blockRows == first/blockRows; numbers = numbers[1:] {
			b[numbers[0]%blockRows] = rows[numbers[0]]
		}
		value, sum := b.encode(table, key)
		seal.sum += uint64(sum) - uint64(oldSum)
		if value == nil {
			err = bucket.Delete(key)
		} else {
			err = bucket.Put(key, value)
		}
	}
	return err
}
