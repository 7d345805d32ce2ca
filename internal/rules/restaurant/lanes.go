package restaurant

import (
	"encoding/binary"
	"unsafe"
)

// lane is the type of one slot's figure.
type lane interface{ uint8 | uint16 }

// lanes does arithmetic on the figures of several slots at once, which lie side by side in a word: eight of 8 bits, or
// four of 16. Each figure has its highest bit clear. Carries only go to later slots, so any rubbish there does no harm.
//
// The width is a type parameter, so that every mask and shift is a constant.
type lanes[L lane] struct{}

// laneRow has a lane for each slot of a day and of one turn more, and room for two words to be read from any of them.
type laneRow [2*(SlotsPerDay+maxTurnMinutes*60/SlotSeconds) + 16]byte

// bits is the width of a lane, and count how many a word has.
func (lanes[L]) bits() int    { return 8 * int(unsafe.Sizeof(L(0))) }
func (l lanes[L]) count() int { return 64 / l.bits() }

// ones has the lowest bit of each lane, and highs the highest.
func (lanes[L]) ones() uint64  { return ^uint64(0) / uint64(^L(0)) }
func (lanes[L]) highs() uint64 { return ^uint64(0) / uint64(^L(0)) * uint64(^(^L(0) >> 1)) }

// first returns the figure in a word's first lane, and rest the word without it.
func (lanes[L]) first(word uint64) int32   { return int32(L(word)) }
func (l lanes[L]) rest(word uint64) uint64 { return word >> l.bits() }

// at returns the word that begins at one of a row's lanes.
func (l lanes[L]) at(row *laneRow, lane int) uint64 {
	return binary.LittleEndian.Uint64(row[lane*l.bits()/8:])
}

// set puts a figure in one of a row's lanes, as far as it has room, and clears the next few.
func (l lanes[L]) set(row *laneRow, lane int, figure int32) {
	binary.LittleEndian.PutUint64(row[lane*l.bits()/8:], min(uint64(figure), uint64(^L(0)>>1)))
}

// less returns a minus b, or zero where b is greater.
func (l lanes[L]) less(a, b uint64) uint64 {
	highs := l.highs()
	difference := (a | highs) - b
	enough := difference & highs
	return difference & (enough - enough>>(8*unsafe.Sizeof(L(0))-1))
}

func (l lanes[L]) least(a, b uint64) uint64 { return a - l.less(a, b) }

// plus returns a plus b, as far as each lane has room.
func (l lanes[L]) plus(a, b uint64) uint64 { return ^l.highs() - l.less(^l.highs()-a, b) }

// over divides each figure, and rounds down.
func (l lanes[L]) over(word uint64, divisor int32) uint64 {
	if divisor == 1 {
		return word
	}
	return l.overMany(word, divisor)
}

func (l lanes[L]) overMany(word uint64, divisor int32) (quotients uint64) {
	if divisor == 2 {
		return word >> 1 &^ l.highs()
	}
	for shift := 0; shift < 64; shift += l.bits() {
		quotients |= uint64(l.first(word>>shift)/divisor) << shift
	}
	return quotients
}
