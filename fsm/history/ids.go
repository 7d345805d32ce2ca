package history

import (
	"encoding/binary"
	"math/bits"

	"github.com/maitred/maitred/fsm/codec"
)

// IDs is one shelf of callers' own IDs that have retired. They stay in the
// cluster for good, so that no booking has to ask the bucket. The shelves are a
// linear hash table: it grows by one at a time, and a lookup reads one.
type IDs struct {
	// Entries has each ID's fingerprint, then 5 bytes of its reservation's number.
	// Among a billion IDs, a new one is taken for an old once in 18 billion.
	Entries string
}

func (x *IDs) Fields(c *codec.Codec) { codec.String(c, 1, &x.Entries) }

// Replay depends on these.
const entryBytes, idsPerShelf = 8 + 5, 8

// LastShelf returns the highest shelf of a table that holds so many IDs. The first is zero.
func LastShelf(ids uint64) uint64 { return ids / idsPerShelf }

// ShelfOf returns the shelf of a fingerprint.
func ShelfOf(fingerprint, last uint64) uint64 {
	mask := uint64(1)<<bits.Len64(last) - 1
	if fingerprint&mask > last {
		mask >>= 1
	}
	return fingerprint & mask
}

// Add notes an ID's reservation.
func (x *IDs) Add(fingerprint, number uint64) {
	x.Entries += string(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, fingerprint), number)[:entryBytes])
}

func (x *IDs) each(visit func(fingerprint, number uint64)) {
	for rest := x.Entries; rest != ""; rest = rest[entryBytes:] {
		var entry [16]byte
		copy(entry[:entryBytes], rest)
		visit(binary.LittleEndian.Uint64(entry[:]), binary.LittleEndian.Uint64(entry[8:]))
	}
}

// Find returns the numbers that are noted under a fingerprint.
func (x *IDs) Find(wanted uint64) (numbers []uint64) {
	x.each(func(fingerprint, number uint64) {
		if fingerprint == wanted {
			numbers = append(numbers, number)
		}
	})
	return numbers
}

// Split returns the IDs that stay on their shelf, and those that move to a new last one.
func (x *IDs) Split(last uint64) (stay, move IDs) {
	x.each(func(fingerprint, number uint64) {
		if ShelfOf(fingerprint, last) == last {
			move.Add(fingerprint, number)
		} else {
			stay.Add(fingerprint, number)
		}
	})
	return stay, move
}
