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
	// The conversions forbid fused operations, so that every caller rounds alike and ties are exact.
	return float64(x*x) + float64(y*y) + float64(z*z)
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

// treeKey says where in a tree a place goes. Its first two words are the point's Morton code, which interleaves the
// coordinates' bits so that near points share leading bits. The last is the venue's number, which parts places at one point.
type treeKey [3]uint64

func keyOf(p *point, number uint32) treeKey {
	const wordBits = 21 // Of each coordinate.
	key := treeKey{2: uint64(number)}
	for axis, coordinate := range p {
		scaled := uint64((coordinate + 1) / 2 * (1<<(2*wordBits) - 1))
		for bit := range wordBits {
			key[0] |= scaled >> (wordBits + bit) & 1 << (3*bit + axis)
			key[1] |= scaled >> bit & 1 << (3*bit + axis)
		}
	}
	return key
}

// shared returns how many leading bits two keys have in common.
func (k *treeKey) shared(other *treeKey) (count int) {
	for i := range k {
		count += bits.LeadingZeros64(k[i] ^ other[i])
		if k[i] != other[i] {
			break
		}
	}
	return count
}

// bit returns the bit that follows some leading ones.
func (k *treeKey) bit(after int) uint64 { return k[after/64] >> (63 - after%64) & 1 }

// node is a k-d tree that always splits space in half, so its depth is bounded
// whatever the order of insertion. It never changes: an edit copies one path,
// and readers need no lock. The empty tree is nil.
type node struct {
	low, high point
	// least and most are the lowest and the highest number of the venues below.
	least, most uint32
	count       uint32
	// A leaf has spots. Any other node has two children, whose keys all share split leading bits with sample.
	split    int32
	spots    []spot
	children [2]*node
	sample   *treeKey
	// marks has those of all the places below.
	marks marks
}

type spot struct {
	point point
	place *Place
}

const leafSpots = 32

// treeOf returns the tree of some spots. It takes them over, and changes their order.
func treeOf(spots []spot) *node {
	if len(spots) == 0 {
		return nil
	}
	if len(spots) <= leafSpots {
		return leaf(spots)
	}
	split := math.MaxInt
	for _, s := range spots {
		split = min(split, s.place.key.shared(&spots[0].place.key))
	}
	lower := 0
	for i := range spots {
		if spots[i].place.key.bit(split) == 0 {
			spots[i], spots[lower] = spots[lower], spots[i]
			lower++
		}
	}
	return branch([2]*node{treeOf(spots[:lower]), treeOf(spots[lower:])}, split)
}

// leaf copies the spots. A part of a larger array would keep alive every place that the array ever held.
func leaf(spots []spot) *node {
	n := &node{low: spots[0].point, high: spots[0].point, least: math.MaxUint32, spots: slices.Clone(spots)}
	n.sample, n.count = &spots[0].place.key, uint32(len(spots))
	for _, s := range spots {
		n.takeIn(s.place)
	}
	return n
}

// takeIn widens a leaf's bounds and marks for one of its places.
func (n *node) takeIn(p *Place) {
	number := uint32(p.key[2]) // The key lies beside the marks, and Number a cache miss away.
	n.least, n.most = min(n.least, number), max(n.most, number)
	n.enclose(p.point, p.point)
	n.marks.add(&p.marks)
}

func branch(children [2]*node, split int) *node {
	for side, child := range children {
		if child == nil {
			return children[1-side]
		}
	}
	n, other := *children[0], children[1]
	n.spots, n.children, n.split = nil, children, int32(split)
	n.least, n.most, n.count = min(n.least, other.least), max(n.most, other.most), n.count+other.count
	n.enclose(other.low, other.high)
	n.marks.add(&other.marks)
	return &n
}

func (n *node) enclose(low, high point) {
	for axis := range low {
		n.low[axis], n.high[axis] = min(n.low[axis], low[axis]), max(n.high[axis], high[axis])
	}
}

// replace swaps one place for another. Either may be nil.
func (n *node) replace(old, p *Place) *node {
	if old == nil || p == nil || old.point != p.point || old.marks != p.marks {
		return n.without(old).with(p)
	}
	// Most edits move nothing, and then no other place need be read.
	copied := *n
	if n.spots != nil {
		copied.spots, copied.sample = slices.Clone(n.spots), &p.key
		copied.spots[slices.Index(n.spots, spot{old.point, old})].place = p
		return &copied
	}
	side := p.key.bit(int(n.split))
	copied.children[side] = n.children[side].replace(old, p)
	copied.sample = copied.children[0].sample
	return &copied
}

// with adds a place that the tree lacks, unless it is nil.
func (n *node) with(p *Place) *node {
	switch {
	case p == nil:
		return n
	case n == nil:
		return leaf([]spot{{p.point, p}})
	case n.spots != nil && len(n.spots) < leafSpots:
		// Making the leaf anew would cost a cache miss for each of its places.
		grown := *n
		grown.spots = slices.Concat(n.spots, []spot{{p.point, p}})
		grown.count++
		grown.takeIn(p)
		return &grown
	case n.spots != nil:
		return treeOf(append(append(make([]spot, 0, leafSpots+1), n.spots...), spot{p.point, p}))
	}
	children, split := n.children, int(n.split)
	if shared := p.key.shared(n.sample); shared < split {
		children, split = [2]*node{}, shared
		children[n.sample.bit(split)] = n
	}
	side := p.key.bit(split)
	children[side] = children[side].with(p)
	return branch(children, split)
}

// without removes a place that the tree has, unless it is nil.
func (n *node) without(p *Place) *node {
	switch {
	case p == nil:
		return n
	case n.spots != nil:
		spots := append(make([]spot, 0, leafSpots), n.spots...)
		return treeOf(slices.DeleteFunc(spots, func(s spot) bool { return s.place == p }))
	}
	children, side := n.children, p.key.bit(int(n.split))
	children[side] = children[side].without(p)
	return branch(children, int(n.split))
}

// newestNear returns the highest number in the leaf to which a key leads, or zero if the tree is empty.
func (n *node) newestNear(key *treeKey) uint32 {
	if n == nil {
		return 0
	}
	for n.spots == nil {
		n = n.children[key.bit(int(n.split))]
	}
	return n.most
}

// chord returns the square of the distance to the nearest point of the node's box. It rounds as point.chord does.
func (n *node) chord(p *point) (sum float64) {
	for axis, x := range p {
		gap := positive(n.low[axis]-x) + positive(x-n.high[axis])
		sum += float64(gap * gap)
	}
	return sum
}

// positive returns x, or zero if it is negative. A branch would often be mispredicted, and max takes longer over NaNs.
func positive(x float64) float64 { return (x + math.Abs(x)) / 2 }

// farChord is chord for the farthest point of the box.
func (n *node) farChord(p *point) (sum float64) {
	for axis, x := range p {
		gap := max(x-n.low[axis], n.high[axis]-x)
		sum += float64(gap * gap)
	}
	return sum
}
