package store

import "slices"

// Index finds records by a random key without making the file's writes random.
// It lives in memory and holds only fingerprints, so the caller confirms each
// match against its record. The zero value is empty.
type Index struct {
	first map[uint64]uint64
	// others holds the rare records whose fingerprint was taken.
	others map[uint64][]uint64
}

// Add notes a record's number, which is not zero, under a fingerprint.
func (x *Index) Add(fingerprint, number uint64) {
	if x.first == nil {
		x.first, x.others = map[uint64]uint64{}, map[uint64][]uint64{}
	}
	if x.first[fingerprint] == 0 {
		x.first[fingerprint] = number
	} else {
		x.others[fingerprint] = append(x.others[fingerprint], number)
	}
}

// Remove undoes Add.
func (x *Index) Remove(fingerprint, number uint64) {
	if x.first[fingerprint] == number {
		delete(x.first, fingerprint)
	} else if rest := slices.DeleteFunc(x.others[fingerprint], func(n uint64) bool { return n == number }); len(rest) > 0 {
		x.others[fingerprint] = rest
	} else {
		delete(x.others, fingerprint)
	}
}

// Touch brings a fingerprint's place into the processor's cache. Its result means nothing.
func (x *Index) Touch(fingerprint uint64) int { return int(x.first[fingerprint]) }

// Find reports whether confirm accepts one of the numbers under a fingerprint.
func (x *Index) Find(fingerprint uint64, confirm func(number uint64) bool) bool {
	if number := x.first[fingerprint]; number != 0 && confirm(number) {
		return true
	}
	return slices.ContainsFunc(x.others[fingerprint], confirm)
}
