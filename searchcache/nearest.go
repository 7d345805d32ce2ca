package searchcache

// walker visits a tree's places nearest first, and opens only the nodes that it
// must. It keeps its memory between walks.
type walker struct {
	from   point
	reach  float64
	nodes  queue[*node]
	places queue[*Place]
}

// start begins a walk of the places within reach of a point.
func (w *walker) start(root *node, from point, reach float64) {
	w.from, w.reach, w.nodes, w.places = from, reach, w.nodes[:0], w.places[:0]
	if root != nil {
		w.nodes.push(0, root)
	}
}

// next appends the next few places, or fewer if the walk ends.
func (w *walker) next(found []match, count int) []match {
	for count > 0 && (len(w.nodes) > 0 || len(w.places) > 0) {
		if len(w.places) == 0 || len(w.nodes) > 0 && w.nodes[0].chord < w.places[0].chord {
			w.open(w.nodes.pop().value, &w.from, w.reach)
		} else {
			nearest := w.places.pop()
			found, count = append(found, match{place: nearest.value, chord: nearest.chord}), count-1
		}
	}
	return found
}

// open goes down to the nearer leaf of a node, and queues what it passes.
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
		if n = near; farChord <= reach {
			w.nodes.push(farChord, far)
		}
	}
	for i := range n.spots {
		if chord := from.chord(&n.spots[i].point); chord <= reach {
			w.places.push(chord, n.spots[i].place)
		}
	}
}

// queue is a binary heap. container/heap would allocate for each item.
type queue[T any] []queued[T]

type queued[T any] struct {
	chord float64
	value T
}

func (q *queue[T]) push(chord float64, value T) {
	*q = append(*q, queued[T]{})
	(*q).raise(len(*q)-1, queued[T]{chord, value})
}

func (q queue[T]) raise(i int, item queued[T]) {
	for ; i > 0 && q[(i-1)/2].chord > item.chord; i = (i - 1) / 2 {
		q[i] = q[(i-1)/2]
	}
	q[i] = item
}

func (q *queue[T]) pop() queued[T] {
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
	return top
}
