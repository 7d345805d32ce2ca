// Package names is the text index for restaurants and hotels. It matches the words
// of a venue's name and of its place (address and city) in any script, ignores case
// and accents, completes prefixes and forgives typos.
//
// One writer may change an Index while any number of readers search it, and
// neither waits for the other. A venue that is being renamed is always found by
// the words that it keeps. A ranking depends on what the index holds and on the
// highest ID so far, not on the order in which it was put there.
package names

import (
	"slices"
	"sync"
	"sync/atomic"
)

// maxFieldWords is how many words of a name, and of a place, can be searched for.
const maxFieldWords = 64

// Index finds venues by their words.
type Index struct {
	// These three are the roots of tries.
	spaced   node // Words that are written between spaces.
	unspaced node // Pairs of letters, for scripts without spaces.
	sounds   node // Phonetic keys of the words of names.

	ids     atomic.Uint32 // One more than the highest ID so far.
	tallies sync.Pool

	texts []text // By ID. Only the writer uses it.
}

type text struct{ name, place string }

// New returns an empty index.
func New() *Index {
	return &Index{tallies: sync.Pool{New: func() any { return new(tally) }}}
}

// Put adds a venue or replaces its words. Memory grows with the highest ID, so IDs should be dense.
func (x *Index) Put(id uint32, name, place string) {
	if missing := int(id) + 1 - len(x.texts); missing > 0 {
		x.texts = append(x.texts, make([]text, missing)...)
		x.ids.Store(id + 1)
	}
	old, current := x.texts[id], text{name, place}
	if old == current {
		return
	}
	x.texts[id] = current
	x.eachPosting(id, current, (*node).add)
	x.eachPosting(id, old, (*node).remove)
}

// Delete removes a venue, if it is there.
func (x *Index) Delete(id uint32) {
	if int(id) < len(x.texts) {
		x.Put(id, "", "")
	}
}

func (x *Index) eachPosting(id uint32, t text, do func(root *node, word []rune, p posting)) {
	name := split(t.name, maxFieldWords, true)
	for i, word := range name {
		p := posting{id: id, share: uint16(wholeName / len(name)), position: uint16(i)}
		do(x.rootFor(word), word, p)
		if key := sound(word); key != nil {
			do(&x.sounds, key, p)
		}
	}
	for _, word := range split(t.place, maxFieldWords, true) {
		if !slices.ContainsFunc(name, func(w []rune) bool { return slices.Equal(w, word) }) {
			do(x.rootFor(word), word, posting{id: id})
		}
	}
}

func (x *Index) rootFor(word []rune) *node {
	if isUnspaced(word[0]) {
		return &x.unspaced
	}
	return &x.spaced
}
