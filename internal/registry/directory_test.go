package registry

import (
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/maitred/maitred/fsm/venue"
)

func entryCalled(id string, version uint64) *Entry {
	return &Entry{Venue: &venue.Venue{ID: id}, Version: version, ID: []byte(id)}
}

// The IDs are prefixes of each other, and there are enough for the table to grow many times.
func TestTheDirectoryFindsEachNewestEntryWhileItGrows(t *testing.T) {
	const count = 5000
	var d directory
	if d.find("0") != nil {
		t.Fatal("an empty directory found an entry")
	}
	var stored atomic.Int64
	var reader sync.WaitGroup
	reader.Go(func() {
		for turn := int64(0); stored.Load() < count && !t.Failed(); turn++ {
			if known := stored.Load(); known > 0 && d.find(strconv.FormatInt(turn%known, 10)) == nil {
				t.Errorf("a reader missed entry %d of %d", turn%known, known)
			}
		}
	})
	for i := range count {
		d.put(entryCalled(strconv.Itoa(i), 1))
		d.put(entryCalled(strconv.Itoa(i/2), 2))
		stored.Add(1)
	}
	reader.Wait()

	for i := range count {
		id, version := strconv.Itoa(i), uint64(2-2*i/count)
		if got := d.find(id); got == nil || got.Venue.ID != id || got.Version != version {
			t.Fatalf("%s is %+v, and not at version %d", id, got, version)
		}
	}
	for _, id := range []string{"", "00", strconv.Itoa(count), `1","name":`} {
		if got := d.find(id); got != nil {
			t.Errorf("%q found %s", id, got.Venue.ID)
		}
	}
	if d.count != count {
		t.Errorf("it counts %d entries", d.count)
	}
}
