package names

import (
	"slices"
	"unicode"
)

// respace mends a query's first words where a space was left out, mistyped, misplaced or added.
// It acts only on a word that no venue has, and cuts a word in two only if no single typo explains it.
func (x *Index) respace(words [][]rune) [][]rune {
	for i := 0; i < min(len(words), correctedWords); i++ {
		word, last := words[i], i == len(words)-1
		if isUnspaced(word[0]) || slices.ContainsFunc(word, unicode.IsDigit) {
			continue
		}
		if !last && (!x.has(word) || !x.has(words[i+1])) {
			if mended := x.rejoin(word, words[i+1]); mended != nil {
				words = slices.Replace(words, i, i+2, mended...)
				continue
			}
		}
		if x.has(word) || last && x.spaced.find(word) != nil {
			continue
		}
		if first, second := x.halves(word); first != nil && !x.hasNeighbour(word) {
			words = slices.Replace(words, i, i+1, first, second)
			i++
		}
	}
	return words
}

// rejoin returns the words that venues have once a space is taken out, or moved by one letter.
func (x *Index) rejoin(first, second []rune) [][]rune {
	joined := slices.Concat(first, second)
	if x.has(joined) {
		return [][]rune{joined}
	}
	for _, cut := range [...]int{len(first) - 1, len(first) + 1} {
		if x.together(joined[:cut], joined[cut:]) {
			return [][]rune{joined[:cut], joined[cut:]}
		}
	}
	return nil
}

func (x *Index) uses(word []rune) []posting {
	if n := x.spaced.find(word); n != nil {
		return n.postings.load()
	}
	return nil
}

func (x *Index) has(word []rune) bool { return len(x.uses(word)) > 0 }

// together reports whether one venue has both words. It must be the same venue, since almost any
// misspelling can be cut into two words that different venues have.
func (x *Index) together(first, second []rune) bool {
	few, many := x.uses(first), x.uses(second)
	if len(few) > len(many) {
		few, many = many, few
	}
	if len(few) == 0 {
		return false
	}
	ids := make(map[uint32]bool, len(few))
	for _, p := range few {
		ids[p.id] = true
	}
	return slices.ContainsFunc(many, func(p posting) bool { return ids[p.id] })
}

// hasNeighbour reports whether some venue has a word that is one edit away.
func (x *Index) hasNeighbour(word []rune) (found bool) {
	x.spaced.misspellings(word, 1, func([]posting, int) { found = true })
	return found
}

// halves cuts a word into two words that one venue has. It may drop one letter between them, as a mistyped space.
func (x *Index) halves(word []rune) (first, second []rune) {
	const shortest = 2
	for gap := range 2 {
		for cut := len(word) - gap - shortest; cut >= shortest; cut-- {
			if x.together(word[:cut], word[cut+gap:]) {
				return word[:cut], word[cut+gap:]
			}
		}
	}
	return nil, nil
}
