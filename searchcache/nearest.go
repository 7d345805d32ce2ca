package searchcache

import (
	"cmp"
	"math"
	"slices"
)

// walker visits a tree's places nearest first, and opens only the nodes that it
// must. It keeps its memory between walks.
type walker struct {
	from  point
	reach float64
	nodes queue
	// seen has the places of the leaves that have been opened, in no order. Those that are nearer than
	// every unopened node move to sorted, by way of nearer. The first given of sorted have been returned.
	seen, nearer, sorted []candidate
	given                int
}

// candidate is a place and its distance, as the square of a chord.
type candidate struct {
	chord float64
	place *Place
}

// start begins a walk of the places within reach of a point.
func (w *walker) start(root *node, from point, reach float64) {
	w.from, w.reach, w.nodes, w.seen, w.sorted, w.given = from, reach, w.nodes[:0], w.seen[:0], w.sorted[:0], 0
	if root != nil {
		w.nodes.push(0, root)
	}
}

// next appends the next few places, and none if the walk has ended.
func (w *walker) next(found []match, count int) []match {
	if w.given == len(w.sorted) {
		w.advance(count)
	}
	for end := min(w.given+count, len(w.sorted)); w.given < end; w.given++ {
		found = append(found, match{place: w.sorted[w.given].place, chord: w.sorted[w.given].chord})
	}
	return found
}

// advance opens nodes until the next count places are known, and sorts those.
func (w *walker) advance(count int) {
	for len(w.nodes) > 0 && (len(w.seen) < count || w.within(w.nodes[0].chord) < count) {
		w.open(w.nodes.pop(), &w.from, w.reach)
	}
	frontier := math.Inf(1)
	if len(w.nodes) > 0 {
		frontier = w.nodes[0].chord
	}
	// A branch here would often be mispredicted, so each place is written to both lists, and only one of them grows.
	nearer, near, far := slices.Grow(w.nearer[:0], len(w.seen))[:len(w.seen)], 0, 0
	for _, s := range w.seen {
		nearer[near], w.seen[far] = s, s
		is := oneIf(s.chord <= frontier)
		near, far = near+is, far+1-is
	}
	w.nearer, w.seen, w.given = nearer[:near], w.seen[:far], 0
	w.sorted = sortNearest(slices.Grow(w.sorted[:0], near)[:near], w.nearer)
}

func (w *walker) within(chord float64) (count int) {
	for i := range w.seen {
		count += oneIf(w.seen[i].chord <= chord)
	}
	return count
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// sortNearest sorts from into sorted, by a bucket sort and then an insertion sort. The square of a chord
// grows with the area that it encloses, so each bucket, a ring, holds about the same number of places.
func sortNearest(sorted, from []candidate) []candidate {
	const rings = 128
	if len(from) > 2*rings {
		copy(sorted, from)
		slices.SortFunc(sorted, func(a, b candidate) int { return cmp.Compare(a.chord, b.chord) })
		return sorted
	}
	farthest := 1e-30
	for i := range from {
		if from[i].chord > farthest {
			farthest = from[i].chord
		}
	}
	var starts [rings + 1]uint16
	scale := (rings - 1) / farthest
	for i := range from {
		starts[int(from[i].chord*scale)+1]++
	}
	for ring, sum := 0, uint16(0); ring < rings; ring++ {
		sum += starts[ring]
		starts[ring] = sum
	}
	for _, s := range from {
		ring := int(s.chord * scale)
		sorted[starts[ring]] = s
		starts[ring]++
	}
	for i, s := range sorted {
		for ; i > 0 && sorted[i-1].chord > s.chord; i-- {
			sorted[i], sorted[i-1] = sorted[i-1], s
		}
	}
	return sorted
}

// open goes down from a node to its nearest leaf, and queues the other child at each level.
func (w *walker) open(n *node, from *point, reach float64) {
	for n.spots == nil {
		near, far := n.children[0], n.children[1]
		nearChord, farChord := near.chord(from), far.chord(from)
		if farChord < nearChord {
			near, far, nearChord, farChord = far, near, farChord, nearChord
		}
		if nearChord > reach {
			return
		}
		n = near
		if farChord <= reach {
			w.nodes.push(farChord, far)
		}
	}
	for i := range n.spots {
		if chord := from.chord(&n.spots[i].point); chord <= reach {
			w.seen = append(w.seen, candidate{chord, n.spots[i].place})
		}
	}
}

// queue is a binary heap. container/heap would allocate for each item.
type queue []queued

type queued struct {
	chord float64
	node  *node
}

func (q *queue) push(chord float64, n *node) {
	*q = append(*q, queued{})
	(*q).raise(len(*q)-1, queued{chord, n})
}

func (q queue) raise(i int, item queued) {
	for ; i > 0 && q[(i-1)/2].chord > item.chord; i = (i - 1) / 2 {
		q[i] = q[(i-1)/2]
	}
	q[i] = item
}

func (q *queue) pop() *node {
	items := *q
	top, last, hole := items[0], len(items)-1, 0
	for child := 1; child < last; child = 2*hole + 1 {
		var right int
		if items[child+1].chord < items[child].chord {
			right = 1
		}
		items[hole], hole = items[child+right], child+right
	}
	items.raise(hole, items[last])
	*q = items[:last]
	return top.node
}
