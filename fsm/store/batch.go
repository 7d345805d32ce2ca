package store

import (
	"iter"
	"maps"
	"slices"
)

// Batch holds writes in memory. Their encoded rows share one buffer, which a later batch reuses.
type Batch struct {
	data   []byte
	tables [tableCount]writes
	count  int
	// blocks is the buffer for the values that Commit passes to bbolt.
	blocks []byte
}

// writes holds one table's rows. Most writes are appends, so the consecutive rows from first
// on are kept in the slice run, and only those with lower numbers in the map before.
type writes struct {
	first  uint64
	run    []span
	before map[uint64]span
}

// span is where a row lies in the batch's buffer. An empty row is a deletion.
type span struct{ from, to int }

func (b *Batch) size() int {
	const rowOverheadBytes = 48
	return len(b.data) + b.count*rowOverheadBytes
}

// reset returns an empty batch. It reuses b's buffers, unless a burst of writes made them large.
func (b *Batch) reset() *Batch {
	const keptBytes = 16 << 20
	if b == nil || b.size() > keptBytes {
		return new(Batch)
	}
	b.data, b.blocks, b.count = b.data[:0], b.blocks[:0], 0
	for i := range b.tables {
		b.tables[i] = writes{run: b.tables[i].run[:0]}
	}
	return b
}

func (b *Batch) set(table Table, number uint64, row span) {
	b.count++
	switch w := &b.tables[table]; {
	case number < w.first:
		w.setBefore(number, row)
	case number-w.first < uint64(len(w.run)):
		w.run[number-w.first] = row
	case number-w.first == uint64(len(w.run)):
		w.run = append(w.run, row)
	default:
		for i, row := range w.run {
			w.setBefore(w.first+uint64(i), row)
		}
		w.first, w.run = number, append(w.run[:0], row)
	}
}

func (w *writes) setBefore(number uint64, row span) {
	if w.before == nil {
		w.before = map[uint64]span{}
	}
	w.before[number] = row
}

func (b *Batch) get(table Table, number uint64) (row []byte, written bool) {
	w := &b.tables[table]
	at, written := w.before[number]
	if number >= w.first && number-w.first < uint64(len(w.run)) {
		at, written = w.run[number-w.first], true
	}
	return b.data[at.from:at.to], written
}

// rows yields a table's writes in order of number.
func (b *Batch) rows(table Table) iter.Seq2[uint64, []byte] {
	return func(yield func(uint64, []byte) bool) {
		w := &b.tables[table]
		for _, number := range slices.Sorted(maps.Keys(w.before)) {
			if at := w.before[number]; !yield(number, b.data[at.from:at.to]) {
				return
			}
		}
		for i, at := range w.run {
			if !yield(w.first+uint64(i), b.data[at.from:at.to]) {
				return
			}
		}
	}
}
