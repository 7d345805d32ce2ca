package service

import "iter"

// Between yields the numbers from first to last, both included.
func Between(first, last uint64) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for number := first; number <= last && yield(number); number++ {
		}
	}
}

// Merged yields the numbers of ascending lists in order, each once. It reads a list only as far as it must.
func Merged(lists []iter.Seq[uint64]) iter.Seq[uint64] {
	if len(lists) == 0 {
		return Between(1, 0)
	} else if len(lists) == 1 {
		return lists[0]
	}
	return func(yield func(uint64) bool) {
		next, stop := iter.Pull(Merged(lists[len(lists)/2:]))
		defer stop()
		other, more := next()
		for number := range Merged(lists[:len(lists)/2]) {
			for ; more && other <= number; other, more = next() {
				if other < number && !yield(other) {
					return
				}
			}
			if !yield(number) {
				return
			}
		}
		for more && yield(other) {
			other, more = next()
		}
	}
}

// FirstOf collects the beginning of a list.
func FirstOf(list iter.Seq[uint64], most int) (numbers []uint64) {
	for number := range list {
		numbers = append(numbers, number)
		if len(numbers) == most {
			break
		}
	}
	return numbers
}
