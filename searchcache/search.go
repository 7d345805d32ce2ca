package searchcache

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strconv"

	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/rules/restaurant"
)

// Where is what restaurant and hotel searches share. It has a position, or
// text, or both.
type Where struct {
	HasPosition bool
	Lat, Lng    float64
	RadiusM     int
	Text        string
	Limit       int
}

// search is the memory of one search, kept for the next.
type search struct {
	walker  walker
	reader  reader
	windows []window
	times   []restaurant.Time
	rooms   []roomOffer
	taken   [booking.MaxNights]int32
}

// tiesConsidered is how many of the best matches are put in order of distance.
const tiesConsidered = 1000

// find yields the places that pass a test, with their chords: nearest first or,
// given text, the best match first and of equals the nearest. Each has just
// passed the test when it is yielded.
func (s *search) find(x *index, among *catalogue, where *Where, passes func(*Place) bool) iter.Seq2[*Place, float64] {
	if where.Text != "" {
		return passing(matches(x, among, where, passes), where.Limit, passes)
	}
	return func(yield func(*Place, float64) bool) {
		from, reach := where.circle()
		s.walker.nearest(among.tree.Load(), from, reach)(limited(where.Limit, passes, yield))
	}
}

func (w *Where) circle() (centre point, chord float64) {
	return pointAt(w.Lat, w.Lng), chordOf(float64(w.RadiusM))
}

// limited passes on to yield the first few places that pass a test.
func limited(limit int, passes func(*Place) bool, yield func(*Place, float64) bool) func(*Place, float64) bool {
	return func(place *Place, chord float64) bool {
		if !passes(place) {
			return true
		}
		limit--
		return yield(place, chord) && limit > 0
	}
}

func passing(found []match, limit int, passes func(*Place) bool) iter.Seq2[*Place, float64] {
	return func(yield func(*Place, float64) bool) {
		offer := limited(limit, passes, yield)
		for _, m := range found {
			if !offer(m.place, m.chord) {
				return
			}
		}
	}
}

type match struct {
	place *Place
	score float32
	chord float64
	price int64
}

func matches(x *index, among *catalogue, where *Where, passes func(*Place) bool) (found []match) {
	from, reach := where.circle()
	limit := where.Limit
	if where.HasPosition {
		limit = max(limit, tiesConsidered)
	}
	keep := func(number uint32) bool {
		place := x.at(number)
		return place.Listed() && (!where.HasPosition || from.chord(&place.point) <= reach) && passes(place)
	}
	for _, m := range among.names.Search(where.Text, limit, keep) {
		if place := x.at(m.ID); place.Listed() {
			found = append(found, match{place: place, score: m.Score, chord: from.chord(&place.point)})
		}
	}
	if where.HasPosition {
		slices.SortStableFunc(found, func(a, b match) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.chord, b.chord)) })
	}
	return found
}

// beginResult appends a place's ID, name and distance, and leaves its object open.
func beginResult(out []byte, place *Place, where *Where, chord float64) []byte {
	out = append(comma(out), place.head...)
	if where.HasPosition {
		out = strconv.AppendInt(append(out, `,"distance_m":`...), int64(math.Round(metresOf(chord))), 10)
	}
	return out
}

// comma separates the elements of a JSON array.
func comma(out []byte) []byte {
	if out[len(out)-1] == '[' {
		return out
	}
	return append(out, ',')
}
