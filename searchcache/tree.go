package searchcache

import (
	"math"
	"math/bits"
	"slices"
)

const earthRadiusM = 6371008.8

// point is a position on the unit sphere. Straight-line distance orders points
// as great-circle distance does, with no seam at the antimeridian or the poles.
type point [3]float64

func pointAt(lat, lng float64) point {
	sinLat, cosLat := math.Sincos(lat * math.Pi / 180)
	sinLng, cosLng := math.Sincos(lng * math.Pi / 180)
	return point{cosLat * cosLng, cosLat * sinLng, sinLat}
}

// chord returns the square of the straight-line distance.
func (p *point) chord(q *point) float64 {
	x, y, z := p[0]-q[0], p[1]-q[1], p[2]-q[2]
	return x*x + y*y + z*z
}

func chordOf(metres float64) float64 {
	chord := 2 * math.Sin(metres/earthRadiusM/2)
	return chord * chord
}

func metresOf(chord float64) float64 {
	sine := math.Sqrt(chord) / 2
	// Up to 600 km the series is right to a micrometre, and math.Asin would take a tenth of a search's time.
	if square := chord / 4; sine < 0.05 {
		return 2 * earthRadiusM * sine * (1 + square*(1./6+square*(3./40+square*(15./336))))
	}
	return 2 * earthRadiusM * math.Asin(min(sine, 1))
}

// cell is the point's Morton code. It interleaves the coordinates' bits, so that near points share leading bits.
func (p *point) cell() (cell uint64) {
	const precision = 21
	for axis, coordinate := range p {
		scaled := uint64((coordinate + 1) / 2 * (1<<precision - 1))
		for bit := range precision {
			cell |= scaled >> bit & 1 << (3*bit + axis)
		}
	}
	return cell
}

// node is a k-d tree that always splits space in half, so its depth is bounded
// whatever the order of insertion. It never changes: an edit copies one path,
// and readers need no lock. The empty tree is nil.
type node struct {
	low, high point
	// A leaf has spots. Any other node has two children, and split is the highest bit in which their cells differ.
	spots    []spot
	children [2]*node
	cell     uint64
	split    int
}

type spot struct {
	point point
	place *Place
}

const leafSpots = 32

func leaf(spots []spot) *node {
	if len(spots) == 0 {
		return nil
	}
	n := &node{low: spots[0].point, high: spots[0].point, spots: spots, cell: spots[0].place.cell}
	var differing uint64
	for _, s := range spots {
		n.enclose(s.point, s.point)
		differing |= s.place.cell ^ n.cell
	}
	if len(spots) <= leafSpots || differing == 0 {
		return n
	}
	split := bits.Len64(differing) - 1
	var halves [2][]spot
	for _, s := range spots {
		side := s.place.cell >> split & 1
		halves[side] = append(halves[side], s)
	}
	return branch([2]*node{leaf(halves[0]), leaf(halves[1])}, split)
}

func branch(children [2]*node, split int) *node {
	for side, child := range children {
		if child == nil {
			return children[1-side]
		}
	}
	n := &node{low: children[0].low, high: children[0].high, children: children, cell: children[0].cell, split: split}
	n.enclose(children[1].low, children[1].high)
	return n
}

func (n *node) enclose(low, high point) {
	for axis := range low {
		n.low[axis], n.high[axis] = min(n.low[axis], low[axis]), max(n.high[axis], high[axis])
	}
}

func (n *node) with(p *Place) *node {
	added := []spot{{p.point, p}}
	if n == nil {
		return leaf(added)
	}
	if n.spots != nil {
		return leaf(slices.Concat(n.spots, added))
	}
	children, split := n.children, n.split
	if outside := bits.Len64(p.cell^n.cell) - 1; outside > split {
		children, split = [2]*node{}, outside
		children[n.cell>>split&1] = n
	}
	side := p.cell >> split & 1
	children[side] = children[side].with(p)
	return branch(children, split)
}

// without removes a place that the tree has.
func (n *node) without(p *Place) *node {
	if n.spots != nil {
		return leaf(slices.DeleteFunc(slices.Clone(n.spots), func(s spot) bool { return s.place == p }))
	}
	children, side := n.children, p.cell>>n.split&1
	children[side] = children[side].without(p)
	return branch(children, n.split)
}

// chord returns the square of the distance to the nearest point of the node's box.
func (n *node) chord(p *point) (sum float64) {
	for axis, x := range p {
		if gap := n.low[axis] - x; gap > 0 {
			sum += gap * gap
		} else if gap := x - n.high[axis]; gap > 0 {
			sum += gap * gap
		}
	}
	return sum
}
