package restaurant

import (
	"iter"
	"math"
	"math/bits"
	"sync/atomic"

	"github.com/maitred/maitred/fsm/inventory"
)

// OpenTimes is what is left at each start of a run of UTC days. It does not
// depend on the time of asking.
//
// It is one array without pointers, changed in place, because an object for
// each of millions of evenings kept the garbage collector busy. Readers take no
// lock: each figure that they see was true at some moment during the read.
type OpenTimes struct {
	// Each day has dayWords: the set of its starts, then rows cells for each start.
	// A band's cell is notOffered, or one more than the bookings left. With
	// pacing, the last cell is the covers left.
	words    []atomic.Uint64
	slots    Slots
	dayWords int
	rows     int
	// A cell has 1<<cellShift bits.
	cellShift uint8
}

const notOffered = 0

type slotSet [2]uint64

func (s *slotSet) add(slot int)      { s[slot>>6&1] |= 1 << (slot & 63) }
func (s *slotSet) has(slot int) bool { return s[slot>>6&1]>>(slot&63)&1 != 0 }

// below counts the members before a slot.
func (s *slotSet) below(slot int) int {
	if slot < 64 {
		return bits.OnesCount64(s[0] & (1<<slot - 1))
	}
	return bits.OnesCount64(s[0]) + bits.OnesCount64(s[1]&(1<<(slot-64)-1))
}

// newOpenTimes has room for some days' starts and for figures up to most. Nothing is offered yet.
func newOpenTimes(first inventory.Unit, days []slotSet, rows, most int) *OpenTimes {
	o := &OpenTimes{slots: Slots{first, first + inventory.Unit(len(days))*SlotsPerDay}, rows: rows, cellShift: 3}
	if most >= math.MaxUint8 {
		o.cellShift = 4
	}
	for _, starts := range days {
		o.dayWords = max(o.dayWords, len(starts)+(starts.below(SlotsPerDay)*rows<<o.cellShift+63)/64)
	}
	o.words = make([]atomic.Uint64, len(days)*o.dayWords)
	for i, starts := range days {
		o.words[i*o.dayWords].Store(starts[0])
		o.words[i*o.dayWords+1].Store(starts[1])
	}
	return o
}

// openDay is a view of one day.
type openDay struct {
	starts    slotSet
	first     inventory.Unit
	cellShift uint8
	rows      int
	words     []atomic.Uint64
}

func (o *OpenTimes) wordsOf(slot inventory.Unit) []atomic.Uint64 {
	return o.words[int(slot-o.slots.From)/SlotsPerDay*o.dayWords:][:o.dayWords]
}

func (o *OpenTimes) day(slot inventory.Unit) openDay {
	words := o.wordsOf(slot)
	return openDay{slotSet{words[0].Load(), words[1].Load()}, slot - slot%SlotsPerDay, o.cellShift, o.rows, words[2:]}
}

// Touch brings a slot's day into the processor's cache. Its result means nothing.
func (o *OpenTimes) Touch(slot inventory.Unit) int {
	words := o.wordsOf(slot)
	return int(words[0].Load() + words[len(words)/2].Load() + words[len(words)-1].Load())
}

// allow lets a band start in one of the starts.
func (o *OpenTimes) allow(band int, slot inventory.Unit) {
	day := o.day(slot)
	day.set(day.starts.below(int(slot-day.first))*day.rows+band, notOffered+1)
}

// runs yields each day that has starts within some slots, with the slots from its first such start to its last.
func (o *OpenTimes) runs(within Slots) iter.Seq2[openDay, Slots] {
	return func(yield func(openDay, Slots) bool) {
		for slot := max(within.From, o.slots.From); slot < min(within.To, o.slots.To); slot += SlotsPerDay - slot%SlotsPerDay {
			day := o.day(slot)
			run := Slots{slot, min(within.To, day.first+SlotsPerDay)}
			for run.From < run.To && !day.starts.has(int(run.From-day.first)) {
				run.From++
			}
			for run.From < run.To && !day.starts.has(int(run.To-1-day.first)) {
				run.To--
			}
			if run.From < run.To && !yield(day, run) {
				return
			}
		}
	}
}

// cells yields the day's starts within some slots, which begin in the day, each with the place of its cell in a row.
func (d *openDay) cells(row int, within Slots) iter.Seq2[inventory.Unit, int] {
	return func(yield func(inventory.Unit, int) bool) {
		cell := d.starts.below(int(within.From-d.first))*d.rows + row
		for slot := within.From; slot < min(within.To, d.first+SlotsPerDay); slot++ {
			if d.starts.has(int(slot - d.first)) {
				if !yield(slot, cell) {
					return
				}
				cell += d.rows
			}
		}
	}
}

func (d *openDay) get(cell int) uint64 {
	bit := cell << d.cellShift
	return d.words[bit>>6].Load() >> (bit & 63) & (1<<(1<<d.cellShift) - 1)
}

func (d *openDay) set(cell int, value uint64) {
	if bit, flip := cell<<d.cellShift, d.get(cell)^value; flip != 0 {
		d.words[bit>>6].Store(d.words[bit>>6].Load() ^ flip<<(bit&63))
	}
}
