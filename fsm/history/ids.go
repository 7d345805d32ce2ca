package history

import (
	"encoding/binary"
	"math/bits"

	"github.com/maitred/maitred/fsm/codec"
)

// IDs is one slot of the hash table of callers' own IDs whose reservations have retired.
// The table stays in the cluster for ever, so that no booking has to ask the S3 bucket.
// It uses linear hashing: it grows by one slot at a time, and a lookup reads one slot.
type IDs struct {
	// Entries has each ID's fingerprint, then 5 bytes of its reservation's number.
	// With a billion IDs stored, one new ID in 18 billion is mistaken for an old one.
	Entries string
}

func (x *IDs) Fields(c *codec.Codec) { codec.String(c, 1, &x.Entries) }

// Replaying the log depends on these, so they must not change.
const entryBytes, idsPerSlot = 8 + 5, 8

// LastSlot returns the highest slot of a table that holds so many IDs. The first is zero.
func LastSlot(ids uint64) uint64 { return ids / idsPerSlot }

// SlotOf returns the slot of a fingerprint.
func SlotOf(fingerprint, last uint64) uint64 {
	mask := uint64(1)<<bits.Len64(last) - 1
	if fingerprint&mask > last {
		mask >>= 1
	}
	return fingerprint & mask
}

// Add notes an ID's reservation.
func (x *IDs) Add(fingerprint, number uint64) {
	entry := binary.LittleEndian.AppendUint64(nil, fingerprint)
	entry = binary.LittleEndian.AppendUint64(entry, number)
	x.Entries += string(entry[:entryBytes])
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

// Split returns the IDs that stay on their slot, and those that move to a new last one.
func (x *IDs) Split(last uint64) (stay, move IDs) {
	x.each(func(fingerprint, number uint64) {
		if SlotOf(fingerprint, last) == last {
			move.Add(fingerprint, number)
		} else {
			stay.Add(fingerprint, number)
		}
	})
	return stay, move
}
