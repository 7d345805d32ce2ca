package service

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestMergedListsAreInOrderWithoutRepeats(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		var lists []iter.Seq[uint64]
		var all []uint64
		for range rng.IntN(8) {
			var list []uint64
			for n := 1 + rng.Uint64N(30); n < 25; n += 1 + rng.Uint64N(6) {
				list = append(list, n)
			}
			lists, all = append(lists, slices.Values(list)), append(all, list...)
		}
		all = slices.Compact(slices.Sorted(slices.Values(all)))
		most := 1 + rng.IntN(30)
		if got, want := FirstOf(Merged(lists), most), all[:min(most, len(all))]; !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestMergingReadsNoFurtherThanItMust(t *testing.T) {
	read := 0
	endless := func(yield func(uint64) bool) {
		for number := range Between(1, math.MaxInt64) {
			if read++; !yield(number) {
				return
			}
		}
	}
	if FirstOf(Merged([]iter.Seq[uint64]{endless, endless}), 10); read > 22 {
		t.Errorf("%d numbers were read for 10", read)
	}
}
