package searchcache

import (
	"cmp"
	"iter"
	"slices"

	"github.com/maitred/maitred/searchcache/names"
)

// Named yields the venues that match a text, the best first and up to most of each kind. Without a text, it yields
// them all in order.
func (c *Cache) Named(text string, most int) iter.Seq[*Place] {
	x := c.index.Load()
	return func(yield func(*Place) bool) {
		for number := uint32(1); text == "" && x.at(number) != nil; number++ {
			if !yield(x.at(number)) {
				return
			}
		}
		found := append(x.restaurants.names.Search(text, most, nil), x.hotels.names.Search(text, most, nil)...)
		slices.SortStableFunc(found, func(a, b names.Match) int { return cmp.Compare(b.Score, a.Score) })
		for _, m := range found {
			if !yield(x.at(m.ID)) {
				return
			}
		}
	}
}
