package store

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"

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

// checkedRows splits a stored value into its rows and its checksum, and panics if they do not match.
func checkedRows(table Table, key, value []byte) (rows []byte, sum uint32) {
	if end := len(value) - crc32.Size; end > 0 {
		rows, sum = value[:end], binary.BigEndian.Uint32(value[end:])
		if sum == checksum(table, key, rows) {
			return rows, sum
		}
	}
	panic(fmt.Errorf("block %x of %s fails its checksum", key, table))
}

func decodeBlock(table Table, key, value []byte) (b block, sum uint32) {
	if value == nil {
		return b, 0
	}
	rest, sum := checkedRows(table, key, value)
	for i := range b {
		row, size := protowire.ConsumeBytes(rest)
		b[i], rest = row, rest[size:]
	}
	return b, sum
}

// encode appends the block's value, which is nothing if it has no records.
func (b *block) encode(to []byte, table Table, key []byte) (_ []byte, sum uint32) {
	from := len(to)
	for _, row := range b {
		to = protowire.AppendBytes(to, row)
	}
	if len(to)-from == blockRows {
		return to[:from], 0
	}
	sum = checksum(table, key, to[from:])
	return binary.BigEndian.AppendUint32(to, sum), sum
}

func decodeRow(c *codec.Codec, table Table, number uint64, row []byte, record codec.Message) bool {
	if len(row) == 0 {
		return false
	}
	if err := c.Decode(row[1:], record); err != nil {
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
		for table := range tableCount {
			if err := batch.write(tx, table, &seal); err != nil {
				return fmt.Errorf("write %s: %w", table, err)
			}
		}
		return seal.write(tx)
	})
}

func (batch *Batch) write(tx *bolt.Tx, table Table, seal *seal) error {
	if len(batch.tables[table].run) == 0 {
		return nil
	}
	bucket, err := tx.CreateBucketIfNotExists([]byte(table.String()))
	if err != nil {
		return err
	}
	bucket.FillPercent = 0.95 // Keys ascend, and a changed record grows little.
	last, _ := bucket.Cursor().Last()
	var b block
	var key []byte
	var oldSum uint32
	put := func() error {
		from := len(batch.blocks)
		var sum uint32
		batch.blocks, sum = b.encode(batch.blocks, table, key)
		seal.sum += uint64(sum) - uint64(oldSum)
		if len(batch.blocks) == from {
			return bucket.Delete(key)
		}
		return bucket.Put(key, batch.blocks[from:])
	}
	for number, row := range batch.rows(table) {
		if key == nil || binary.BigEndian.Uint64(key) != number/blockRows {
			if key != nil {
				if err := put(); err != nil {
					return err
				}
			}
			key, b, oldSum = blockKey(number), block{}, 0
			if bytes.Compare(key, last) <= 0 {
				b, oldSum = decodeBlock(table, key, bucket.Get(key))
			}
		}
		b[number%blockRows] = row
	}
	return put()
}
