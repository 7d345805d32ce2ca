package names

import (
	"fmt"
	"math/bits"
	"slices"
	"unicode"
)

// The limits on a query. In a script without spaces, each pair of neighbouring letters is a word.
const (
	MaxQueryBytes = 256
	MaxQueryWords = 24
)

const (
	correctedWords = 6  // Typos are forgiven in this many of a query's first words.
	trustedUses    = 50 // A word that occurs this often is no typo.
)

// Likeness: how similar a venue's word is to the query's, in hundredths.
const (
	exact         = 100
	completed     = 90 // Less a little for each letter added.
	leastComplete = 70
	oneEdit       = 80
	furtherEdit   = -15
	soundsAlike   = 55
	// A query word that some venue has is probably no typo, so words one edit from it rank below even a match in a place.
	editOfKnownWord = 30
)

// A venue scores, for each word of the query, the points of its best match.
const (
	// Likeness is multiplied by a weight from commonWeight, for a word that every
	// venue has, to about twice that for a rare one. A match in the place gets half.
	commonWeight = 16
	// anyMatch exceeds what the two below can add, so that matching one more word counts for more.
	anyMatch      = 600
	wholeNameGain = 2 * wholeName
	samePosition  = 8
	pointsPerUnit = exact * commonWeight
)

// Match is a venue that a query found. Scores compare within one search only.
type Match struct {
	ID    uint32
	Score float32
}

// CheckQuery refuses a query of which Search would ignore a part.
func CheckQuery(q string) error {
	if len(q) > MaxQueryBytes || len(split(q, MaxQueryWords+1, false)) > MaxQueryWords {
		return fmt.Errorf("the text to search for may have %d bytes and %d words at most", MaxQueryBytes, MaxQueryWords)
	}
	return nil
}

// Search returns up to limit venues that match any word of q, the best first, and of equals the lowest ID.
// If keep is not nil, only the venues that it accepts are returned. It is called at most once for a venue,
// and not for one that could not make the list.
func (x *Index) Search(q string, limit int, keep func(id uint32) bool) []Match {
	words := x.respace(split(q[:min(len(q), MaxQueryBytes)], MaxQueryWords, false))
	if len(words) == 0 || limit <= 0 {
		return nil
	}
	t := x.tallies.Get().(*tally)
	defer x.tallies.Put(t)
	venues := x.ids.Load()
	t.reset(int(venues))
	for i, word := range words {
		if slices.ContainsFunc(words[:i], func(w []rune) bool { return slices.Equal(w, word) }) {
			continue
		}
		var uses int
		t.hits, uses = x.completions(t.hits[:0], word, i == len(words)-1)
		if i < correctedWords {
			t.hits = x.corrections(t.hits, word, uses, len(words) > 1)
		}
		weight := commonWeight + max(0, bits.Len32(venues)-bits.Len(uint(frequency(t.hits))))
		for _, h := range t.hits {
			t.count(h.postings, i, h.likeness*weight, h.likeness)
		}
	}
	return t.best(limit, keep)
}

// hit is an indexed word that may be what a query's word means.
type hit struct {
	postings []posting
	likeness int
}

// completions appends the word itself and the words that begin with it, and returns how often the word itself
// occurs. A word of one or two letters is completed only if it is the query's last, which may still be being typed.
func (x *Index) completions(hits []hit, word []rune, last bool) (_ []hit, uses int) {
	n := x.rootFor(word).find(word)
	if n == nil {
		return hits, 0
	}
	own := n.postings.load()
	if len(own) > 0 {
		hits = append(hits, hit{own, exact})
	}
	if last || len(word) >= 3 || isUnspaced(word[0]) {
		n.completions(0, func(postings []posting, added int) {
			hits = append(hits, hit{postings, max(leastComplete, completed-2*added)})
		})
	}
	return hits, len(own)
}

// corrections appends the words of which this one may be a misspelling. The
// search is costly, so the more reason there is to trust the word, the narrower it is.
func (x *Index) corrections(hits []hit, word []rune, uses int, hasOtherWords bool) []hit {
	tooShort := len(word) < 2 || len(word) == 2 && (!hasOtherWords || isUnspaced(word[0]))
	trusted := uses > 0 && len(word) < 4 || uses >= trustedUses
	if tooShort || trusted || slices.ContainsFunc(word, unicode.IsDigit) {
		return hits
	}
	before := len(hits)
	within := func(edits int) {
		x.spaced.misspellings(word, edits, func(postings []posting, edits int) {
			likeness := oneEdit + furtherEdit*(edits-1)
			if uses > 0 {
				likeness = editOfKnownWord
			}
			hits = append(hits, hit{postings, likeness})
		})
	}
	if uses > 0 || len(word) < 5 {
		within(1)
		return hits
	}
	within(2)
	if len(hits) == before && len(word) >= 7 {
		within(maxEdits)
	}
	if n := x.sounds.find(sound(word)); n != nil { // With no sound this is the root, which has no postings.
		hits = append(hits, hit{n.postings.load(), soundsAlike})
	}
	return hits
}

// frequency returns how often the hits with the highest likeness occur.
func frequency(hits []hit) (count int) {
	likeliest := 0
	for _, h := range hits {
		if h.likeness > likeliest {
			likeliest, count = h.likeness, 0
		}
		if h.likeness == likeliest {
			count += len(h.postings)
		}
	}
	return count
}
