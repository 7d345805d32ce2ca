package names

import (
	"math"
	"slices"
)

// tally adds up the points of one search. It is reused, so a search allocates little.
type tally struct {
	scores  []score  // By ID.
	matched []uint32 // The IDs whose score is not zero.
	hits    []hit
	ranks   []uint64
}

// score is in whole points, so that the order of adding cannot change it.
type score struct {
	total uint32
	best  uint16 // The part of total that comes from the query's current word.
	word  uint16 // The position of that word.
}

func (t *tally) reset(venues int) {
	for _, id := range t.matched {
		t.scores[id] = score{}
	}
	t.matched = t.matched[:0]
	t.scores = slices.Grow(t.scores[:0], venues)[:venues]
}

// count gives each venue its points for the query's nth word, unless it already has more for that word.
func (t *tally) count(postings []posting, nth, points, likeness int) {
	scores, matched := t.scores, t.matched
	inPlace, inName := uint16(anyMatch+points/2), uint16(anyMatch+points)
	perShare := uint32(likeness * wholeNameGain << 8 / (exact * wholeName))
	for _, p := range postings {
		if int(p.id) >= len(scores) {
			continue // It was put after this search began.
		}
		gain := inName + uint16(uint32(p.share)*perShare>>8)
		if int(p.position) == nth {
			gain += samePosition
		}
		if p.share == 0 {
			gain = inPlace
		}
		s := scores[p.id]
		if s.total == 0 {
			matched = append(matched, p.id)
		}
		if s.word != uint16(nth) {
			s.best = 0
		}
		if gain > s.best {
			scores[p.id] = score{s.total + uint32(gain-s.best), gain, uint16(nth)}
		}
	}
	t.matched = matched
}

func (t *tally) best(limit int, keep func(id uint32) bool) []Match {
	// A rank is lower for a higher score, and then for a lower ID.
	ranks, worst := t.ranks[:0], uint64(math.MaxUint64)
	for _, id := range t.matched {
		rank := uint64(^t.scores[id].total)<<32 | uint64(id)
		if rank > worst || keep != nil && !keep(id) {
			continue
		}
		ranks = append(ranks, rank)
		if len(ranks)/2 >= limit {
			slices.Sort(ranks)
			ranks, worst = ranks[:limit], ranks[limit-1]
		}
	}
	slices.Sort(ranks)
	t.ranks = ranks
	matches := make([]Match, min(limit, len(ranks)))
	for i := range matches {
		matches[i] = Match{uint32(ranks[i]), float32(^uint32(ranks[i]>>32)) / pointsPerUnit}
	}
	return matches
}
