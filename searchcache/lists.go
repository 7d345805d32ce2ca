package searchcache

import (
	"cmp"
	"iter"
	"slices"

	"github.com/maitred/maitred/searchcache/names"
)

// Numbers returns, in order, those of the hotels or else of the restaurants, even deleted ones. The caller must not change them.
func (c *Cache) Numbers(hotels bool) []uint32 {
	if hotels {
		return c.index.Load().hotels.all()
	}
	return c.index.Load().restaurants.all()
}

func (c *catalogue) all() []uint32 {
	if numbers := c.numbers.Load(); numbers != nil {
		return *numbers
	}
	return nil
}

// Named yields the venues that match a text, the best first and up to most of each kind. Without a text, it yields them all in order.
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
