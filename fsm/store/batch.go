package store

import (
	"iter"
	"maps"
	"slices"
)

// Batch is writes in memory. Its rows lie in one array, which a later batch uses again.
type Batch struct {
	data   []byte
	tables [tableCount]writes
	count  int
	// blocks holds what Commit hands to bbolt.
	blocks []byte
}

// writes are one table's. Most are appends, so those with the highest numbers are kept as a run.
type writes struct {
	first  uint64
	run    []span
	before map[uint64]span
}

// span is where a row lies in the data. An empty row is a deletion.
type span struct{ from, to int }

func (b *Batch) size() int {
	const rowOverheadBytes = 48
	return len(b.data) + b.count*rowOverheadBytes
}

// emptied returns a batch without writes. It has b's memory, unless a burst made that large.
func (b *Batch) emptied() *Batch {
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
