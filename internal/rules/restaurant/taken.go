package restaurant

import (
	"math"
	"slices"

	"github.com/maitred/maitred/fsm/inventory"
)

// Taken is a copy of a restaurant's counters, laid out for searches. It says nothing of hours or limits, so most
// edits of the restaurant keep it. The zero value belongs to no restaurant.
type Taken struct {
	among *neighbours
	// first is the restaurant's first word in each watch.
	first int32
}

// row is where one class's counters are among a restaurant's words of a watch.
type row struct {
	word uint8
	// A slot's cell has 1<<cellShift bits.
	cellShift uint8
}

const (
	nibbleShift, byteShift, wideShift = 2, 3, 4
	// These are the highest values of a cell. All but a nibble keep their highest bit clear, as lanes need.
	mostInNibble, mostInByte, mostInWide = 15, math.MaxInt8, math.MaxInt16
)

func (r row) words() int32 { return 1 << (r.cellShift - nibbleShift) }

// address is that of one of the row's words, which are numbered from 1970 on.
func (r row) address(t Taken, number int32) address {
	return address{number >> (r.cellShift - nibbleShift), t.first + int32(r.word) + number&(r.words()-1)}
}

// slots returns those that one of the row's words holds, and wordOf the word that holds a slot.
func (r row) slots(number int32) Slots {
	each := inventory.Unit(64 >> r.cellShift)
	return Slots{inventory.Unit(number) * each, inventory.Unit(number+1) * each}
}

func (r row) wordOf(slot inventory.Unit) int32 { return int32(slot >> (6 - r.cellShift)) }

// cells returns what a run of counters puts in one word. A cell stops at its highest value, since no limit is above that.
func (r row) cells(number int32, run *inventory.Claim) uint64 {
	kinds := &[...]struct{ ones, most uint64 }{
		{0x1111111111111111, mostInNibble}, {0x0101010101010101, mostInByte}, {0x0001000100010001, mostInWide},
	}
	kind, slots := kinds[r.cellShift-nibbleShift], r.slots(number)
	before, after := uint(max(run.From-slots.From, 0))<<r.cellShift, uint(max(slots.To-run.To, 0))<<r.cellShift
	return kind.ones * min(uint64(max(run.Quantity, 0)), kind.most) >> ((before + after) & 63) << (before & 63)
}

// layRows gives a row to each table size, and to the covers if there is pacing.
func (r *Rules) layRows() {
	stored := r.Venue.Restaurant
	r.wide = max(CountTables(stored.Tables), mostCovers(stored)) > mostInByte
	lay := func(most int) row {
		next := row{r.words, nibbleShift}
		if r.wide {
			next.cellShift = wideShift
		} else if most > mostInNibble {
			next.cellShift = byteShift
		}
		r.words += uint8(next.words())
		return next
	}
	for i := range r.sizes {
		r.sizes[i].row = lay(int(r.sizes[i].count))
	}
	if r.paced {
		r.covers = lay(mostCovers(stored))
	}
}

// Keeps reports whether the Taken of a restaurant's earlier rules serves for these too.
func (r *Rules) Keeps(earlier *Rules) bool {
	alike := func(a, b size) bool { return a.class == b.class && a.row == b.row }
	return r.covers == earlier.covers && slices.EqualFunc(r.sizes, earlier.sizes, alike)
}

func (r *Rules) rowOf(class inventory.Class) (_ row, found bool) {
	for _, s := range r.sizes {
		if inventory.Class(s.class) == class {
			return s.row, true
		}
	}
	return r.covers, class == covers && r.paced
}

// Copier makes each Taken, and keeps it current. It is for one goroutine.
type Copier struct {
	// From is the slot before which nothing is kept. It begins a UTC day, and never goes back.
	From inventory.Unit
	// Words counts those that it has worked out. Its owner may reset it.
	Words   int
	drafted []*neighbours
}

func (c *Copier) oldestWatch() int32 { return int32(c.From >> watchBits) }

// Copy returns a restaurant's Taken. That lies beside another's, or else with others that did not fit there.
func (c *Copier) Copy(r *Rules, counters *inventory.Counters, beside Taken) Taken {
	among := beside.among.withRoomFor(int32(r.words))
	t := Taken{among, among.used}
	among.used += int32(r.words)
	for _, s := range r.sizes {
		c.copyRow(t, s.row, counters, inventory.Class(s.class))
	}
	if r.paced {
		c.copyRow(t, r.covers, counters, covers)
	}
	return t
}

// copyRow writes words that no reader has yet.
func (c *Copier) copyRow(t Taken, row row, counters *inventory.Counters, class inventory.Class) {
	var word *uint64
	written := int32(-1)
	for run := range counters.Runs(class, c.From, inventory.Forever) {
		for number := row.wordOf(run.From); number <= row.wordOf(run.To-1); number++ {
			if number != written {
				word, written = t.among.word(row.address(t, number), c.oldestWatch()), number
				c.Words++
			}
			*word |= row.cells(number, &run)
		}
	}
}

// Follow notes a change in one class's counters. Readers see it after Publish, until when the counters must not change.
func (c *Copier) Follow(r *Rules, t Taken, counters *inventory.Counters, class inventory.Class, changed Slots) {
	row, kept := r.rowOf(class)
	for number := row.wordOf(max(changed.From, c.From)); kept && number <= row.wordOf(changed.To-1); number++ {
		next, slots := write{address: row.address(t, number)}, row.slots(number)
		for run := range counters.Runs(class, slots.From, slots.To) {
			next.value |= row.cells(number, &run)
		}
		c.Words++
		if next.value == t.among.watches.Load().load(next.address) {
			continue
		}
		if t.among.draft == nil {
			c.drafted = append(c.drafted, t.among)
		}
		t.among.draft = append(t.among.draft, next)
	}
}

// Publish shows readers the changes that have been followed, all of one restaurant's at once.
func (c *Copier) Publish() {
	for _, among := range c.drafted {
		among.publish(c.oldestWatch())
	}
	clear(c.drafted)
	c.drafted = c.drafted[:0]
}

// lanesFrom returns a row's counters from a slot on, as two words of lanes.
func (r row) lanesFrom(v *view, t Taken, slot inventory.Unit) (first, second uint64) {
	t.among.shedPatch(v)
	if r.cellShift == nibbleShift {
		watch, word, skipped := int32(slot>>watchBits), t.first+int32(r.word), uint(slot)<<nibbleShift
		nibbles := spliced(v.load(address{watch, word}), v.load(address{watch + 1, word}), skipped)
		return widened(uint32(nibbles)), widened(uint32(nibbles >> 32))
	}
	number, skipped := r.wordOf(slot), uint(slot)<<r.cellShift
	middle := v.load(r.address(t, number+1))
	return spliced(v.load(r.address(t, number)), middle, skipped), spliced(middle, v.load(r.address(t, number+2)), skipped)
}

// spliced returns the word that begins some bits into one word, modulo 64, and goes on into the next.
func spliced(word, next uint64, bits uint) uint64 { return word>>(bits&63) | next<<1<<(^bits&63) }

// widened turns eight nibbles into eight bytes.
func widened(nibbles uint32) uint64 {
	word := uint64(nibbles)
	word = (word | word<<16) & 0x0000ffff0000ffff
	word = (word | word<<8) & 0x00ff00ff00ff00ff
	return (word | word<<4) & 0x0f0f0f0f0f0f0f0f
}
