package searchcache

import (
	"hash/maphash"
	"sync/atomic"
)

// directory finds places by ID, for one writer and any readers. On 50,000 venues a
// lookup waits for memory twice, and one in a sync.Map seven times. The zero value is empty.
type directory struct {
	table atomic.Pointer[placeTable]
	count int
}

// placeTable is a hash table with linear probing, at most a third full. No ID ever leaves.
type placeTable struct {
	seed  maphash.Seed
	slots []atomic.Pointer[Place]
}

// slot returns where an ID's place is, or would be, and what was there.
func (t *placeTable) slot(id string) (*atomic.Pointer[Place], *Place) {
	for i := maphash.String(t.seed, id); ; i++ {
		slot := &t.slots[i&uint64(len(t.slots)-1)]
		if place := slot.Load(); place == nil || place.is(id) {
			return slot, place
		}
	}
}

func (d *directory) find(id string) (place *Place) {
	if table := d.table.Load(); table != nil {
		_, place = table.slot(id)
	}
	return place
}

func (d *directory) put(place *Place) {
	table := d.table.Load()
	if table == nil {
		table = &placeTable{maphash.MakeSeed(), make([]atomic.Pointer[Place], 16)}
	} else if old := table.slots; 3*d.count > len(old) {
		table = &placeTable{table.seed, make([]atomic.Pointer[Place], 2*len(old))}
		for i := range old {
			if moved := old[i].Load(); moved != nil {
				slot, _ := table.slot(moved.Venue.ID)
				slot.Store(moved)
			}
		}
	}
	slot, old := table.slot(place.Venue.ID)
	if old == nil {
		d.count++
	}
	slot.Store(place)
	d.table.Store(table)
}
