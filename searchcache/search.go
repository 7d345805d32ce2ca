package searchcache

import (
	"cmp"
	"iter"
	"slices"
	"strconv"

	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/internal/rules/restaurant"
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
	walker walker
	batch  []match
	// fetched keeps the compiler from dropping the reads of filter.fetch.
	fetched   int
	workspace restaurant.Workspace
	windows   []window
	pages     []*restaurant.OpenTimes
	times     []restaurant.Time
	rooms     []RoomOffer
	taken     [booking.MaxNights]int32
}

// tiesConsidered is how many of the best matches are put in order of distance.
const tiesConsidered = 1000

// filter is what a search asks of each place.
type filter interface {
	passes(*Place) bool
	// fetch brings what passes will read into the processor's cache. A search is mostly cache
	// misses, and in a short loop over many places those overlap.
	fetch([]match)
}

// find yields the places that pass a filter, with their chords: nearest first or,
// given text, the best match first and of equals the nearest. Each is yielded right
// after it has passed, while the filter still holds what it found.
func (s *search) find(x *index, among *catalogue, where *Where, f filter) iter.Seq2[*Place, float64] {
	if where.Text != "" {
		return passing(matches(x, among, where, f), where.Limit, f)
	}
	return func(yield func(*Place, float64) bool) {
		const leastBatch, mostBatch = 8, 64
		from, reach := where.circle()
		s.walker.start(among.tree.Load(), from, reach)
		for wanted := where.Limit; wanted > 0; {
			s.batch = s.walker.next(s.batch[:0], min(max(wanted, leastBatch), mostBatch))
			if len(s.batch) == 0 {
				return
			}
			wanted = offer(s.batch, wanted, f, yield)
		}
	}
}

func (w *Where) circle() (centre point, chord float64) {
	return pointAt(w.Lat, w.Lng), chordOf(float64(w.RadiusM))
}

// offer yields up to wanted of the matches that pass, and returns how many more are wanted.
func offer(found []match, wanted int, f filter, yield func(*Place, float64) bool) int {
	f.fetch(found[:min(len(found), wanted)])
	for i := 0; i < len(found) && wanted > 0; i++ {
		if !f.passes(found[i].place) {
			continue
		}
		wanted--
		if !yield(found[i].place, found[i].chord) {
			return 0
		}
	}
	return wanted
}

func passing(found []match, limit int, f filter) iter.Seq2[*Place, float64] {
	return func(yield func(*Place, float64) bool) { offer(found, limit, f, yield) }
}

type match struct {
	place *Place
	score float32
	chord float64
}

func matches(x *index, among *catalogue, where *Where, f filter) (found []match) {
	from, reach := where.circle()
	limit := where.Limit
	if where.HasPosition {
		limit = max(limit, tiesConsidered)
	}
	keep := func(number uint32) bool {
		place := x.at(number)
		return place.Listed() && (!where.HasPosition || from.chord(&place.point) <= reach) && f.passes(place)
	}
	for _, m := range among.names.Search(where.Text, limit, keep) {
		if place := x.at(m.ID); place.Listed() {
			found = append(found, match{place: place, score: m.Score, chord: from.chord(&place.point)})
		}
	}
	if where.HasPosition {
		slices.SortStableFunc(found, func(a, b match) int {
			return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.chord, b.chord))
		})
	}
	return found
}

// beginResult appends a place's ID, name and distance, and leaves its object open.
func beginResult(out []byte, place *Place, where *Where, chord float64) []byte {
	out = append(comma(out), place.head...)
	if where.HasPosition {
		out = strconv.AppendInt(append(out, `,"distance_m":`...), int64(where.distanceM(chord)), 10)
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
