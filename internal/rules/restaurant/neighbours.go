package restaurant

import (
	"sync/atomic"
	"weak"
)

const (
	// A watch is 16 slots, or four hours.
	watchBits, watchSlots = 4, 1 << 4
	// chunkWords is enough for one watch of about forty restaurants, or of the largest: four words for each size and the covers.
	chunkWords = max(128, 4*(maxTableSizes+1))
)

// neighbours is the memory in which some restaurants near each other keep what is taken. Each has the same words of
// every watch, so a search finds one evening of them all side by side. A watch that none has booked takes no memory.
//
// One goroutine writes, and readers never wait for it. It first publishes all of an entry's writes as a patch, and
// only then makes them. A reader takes the patch's words in place of the stored ones, and starts again
// if another patch came meanwhile. So what it reads is as one entry left it.
type neighbours struct {
	watches atomic.Pointer[watches]
	patch   atomic.Pointer[[]write]
	patches atomic.Uint32

	// These belong to the writer. used is how many words of a watch have been given out.
	used  int32
	draft []write
	// overflow takes the restaurants that come once these are full. It is weak, since they may all leave it again.
	overflow weak.Pointer[neighbours]
}

// watches has a chunk for each of a run of watches.
type watches struct {
	first  int32
	chunks []atomic.Pointer[chunk]
}

type chunk [chunkWords]uint64

// unbooked stands for every chunk that has not been written, which spares readers a branch that they could not predict.
var (
	unbooked   chunk
	outOfReach atomic.Pointer[chunk]
)

func init() { outOfReach.Store(&unbooked) }

// address is a word's watch, and its place among the words of that watch.
type address struct{ watch, word int32 }

type write struct {
	address
	value uint64
}

var noWatches watches

func newNeighbours() *neighbours {
	n := new(neighbours)
	n.watches.Store(&noWatches)
	return n
}

// withRoomFor returns n, which may be nil, or its overflow. A restaurant that was alone would pay for whole chunks.
func (n *neighbours) withRoomFor(words int32) *neighbours {
	if n == nil {
		return newNeighbours()
	}
	for _, among := range [...]*neighbours{n, n.overflow.Value()} {
		if among != nil && among.used+words <= chunkWords {
			return among
		}
	}
	next := newNeighbours()
	n.overflow = weak.Make(next)
	return next
}

func (w *watches) chunkOf(watch int32) *atomic.Pointer[chunk] {
	if i := uint(watch - w.first); i < uint(len(w.chunks)) {
		return &w.chunks[i]
	}
	return &outOfReach
}

func (w *watches) load(a address) uint64 {
	return atomic.LoadUint64(&w.chunkOf(a.watch).Load()[a.word])
}

// view is one attempt to read. What it has read holds only if it is still current afterwards.
type view struct {
	patches uint32
	patch   *[]write
	watches *watches
}

func (n *neighbours) view() view { return view{n.patches.Load(), n.patch.Load(), n.watches.Load()} }

func (n *neighbours) current(v *view) bool { return n.patches.Load() == v.patches }

// shedPatch spares a view from searching a patch whose writes have all been made.
func (n *neighbours) shedPatch(v *view) {
	if v.patch != nil && n.patch.Load() == nil {
		v.patch, v.watches = nil, n.watches.Load()
	}
}

func (v *view) load(a address) uint64 {
	if v.patch != nil {
		for _, w := range *v.patch {
			if w.address == a {
				return w.value
			}
		}
	}
	return v.watches.load(a)
}

// word returns the memory for an address. It drops the watches before oldest when it has a day of them.
func (n *neighbours) word(a address, oldest int32) *uint64 {
	w := n.watches.Load()
	if w.chunkOf(a.watch) == &outOfReach || w.first+SlotsPerDay/watchSlots < oldest {
		w = w.reaching(a.watch, oldest)
		n.watches.Store(w)
	}
	slot := &w.chunks[a.watch-w.first]
	if slot.Load() == &unbooked {
		slot.Store(new(chunk))
	}
	return &slot.Load()[a.word]
}

// reaching returns a copy that has room for a watch and some around it, and nothing before oldest.
func (w *watches) reaching(watch, oldest int32) *watches {
	count := int32(len(w.chunks))
	spare := max(count/4, 2*SlotsPerDay/watchSlots)
	first, end := watch-spare, watch+spare
	if count > 0 && watch >= w.first {
		first = w.first
	}
	if count > 0 && watch < w.first+count {
		end = w.first + count
	}
	first = max(first, oldest)
	next := &watches{first, make([]atomic.Pointer[chunk], end-first)}
	for i := range next.chunks {
		next.chunks[i].Store(w.chunkOf(first + int32(i)).Load())
	}
	return next
}

// publish makes the writes that have been drafted, as one.
func (n *neighbours) publish(oldest int32) {
	patch := n.draft
	n.draft = nil
	n.patch.Store(&patch)
	n.patches.Add(1)
	for _, w := range patch {
		atomic.StoreUint64(n.word(w.address, oldest), w.value)
	}
	n.patch.Store(nil)
}
