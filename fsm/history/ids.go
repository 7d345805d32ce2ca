package history

import (
	"encoding/binary"
	"slices"

	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/codec"
)

// IDs is one of about a million shelves of callers' own IDs that have retired.
// They stay in the cluster for good, so that no booking has to ask the bucket.
type IDs struct {
	// Entries has 6 more bytes of each ID's hash, then 5 of its reservation's
	// number. Among a billion IDs, a new one is taken for an old once in 300 billion.
	Entries string
}

func (x *IDs) Fields(c *codec.Codec) { codec.String(c, 1, &x.Entries) }

const markBytes, numberBytes = 6, 5

// ShelfOf returns the shelf of an ID's hash.
func ShelfOf(id booking.Key) uint64 { return id.Fingerprint() >> 44 }

func markOf(id booking.Key) string { return string(id[len(id)-markBytes:]) }

// Add notes an ID's reservation, unless it is noted already.
func (x *IDs) Add(id booking.Key, number uint64) {
	if !slices.Contains(x.Find(id), number) {
		x.Entries += markOf(id) + string(binary.LittleEndian.AppendUint64(nil, number)[:numberBytes])
	}
}

// Find returns the numbers that are noted under an ID's hash.
func (x *IDs) Find(id booking.Key) (numbers []uint64) {
	mark := markOf(id)
	for rest := x.Entries; rest != ""; rest = rest[markBytes+numberBytes:] {
		if rest[:markBytes] == mark {
			var number [8]byte
			copy(number[:numberBytes], rest[markBytes:])
			numbers = append(numbers, binary.LittleEndian.Uint64(number[:]))
		}
	}
	return numbers
}
