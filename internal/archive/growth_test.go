package archive

import (
	"errors"
	"flag"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/store"
	"github.com/maitred/maitred/internal/bucket/buckettest"
)

var (
	perDay   = flag.Int("per-day", 4800, "bookings a day in BenchmarkSteadyTrade, at 20 for each venue")
	days     = flag.Int("days", 60, "days of trade")
	leadDays = flag.Int("lead-days", 14, "how far ahead they are made")
	keepDays = flag.Int("keep-guests-days", 14, "as for serve")
	ownIDs   = flag.Int("own-ids", 0, "give one booking in so many a UUID of the caller's")
	noBucket = flag.Bool("no-bucket", false, "keep every block in the cluster")
)

// historyTables leave out traces, which come and go with contacts.
var historyTables = []store.Table{store.Sections, store.Packs, store.Files, store.OpenChunks, store.Chunks, store.Directories, store.RetiredIDs}

// bytesIn returns the size of the pages that some tables, or else all, take up in the file.
func (h *house) bytesIn(tables ...store.Table) (size int) {
	h.Must(h.Flush())
	// Nothing writes to the file meanwhile, and bbolt lets only one have the original open.
	data, err := os.ReadFile(h.Path)
	h.Must(errors.Join(err, os.WriteFile(h.Path+".copy", data, 0o600)))
	db, err := bolt.Open(h.Path+".copy", 0o600, &bolt.Options{ReadOnly: true})
	h.Must(err)
	defer db.Close()
	h.Must(db.View(func(tx *bolt.Tx) error {
		return tx.ForEach(func(name []byte, table *bolt.Bucket) error {
			if tables == nil || slices.ContainsFunc(tables, func(t store.Table) bool { return t.String() == string(name) }) {
				stats := table.Stats()
				size += stats.BranchAlloc + stats.LeafAlloc + stats.InlineBucketInuse
			}
			return nil
		})
	}))
	return size
}

func heapBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // Pools are emptied by the second.
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestHistoryTakesUnderAHundredBytesAReservation(t *testing.T) {
	t.Parallel()
	h := newHouse(t, 50, 14, Policy{})
	for range 5 {
		h.trade(t, 960)
	}
	h.wait(100)
	h.Must(h.keeper.Round(t.Context()))
	if each := h.bytesIn(historyTables...) / h.made; h.Past().Retired != uint64(h.made) || each > 100 {
		t.Errorf("%d of %d have retired, and take %d bytes each", h.Past().Retired, h.made, each)
	}
}

// levelsOff compares the growth of the last 15 days with that of the first 10.
func levelsOff(t *testing.T, folder *buckettest.Folder) {
	h := newHouse(t, 12, 7, Policy{ArchiveAfterDays: 7, KeepGuestsDays: 14})
	h.keeper.Bucket = folder.Bucket()
	var sizes, listed []int
	for day := 1; day <= 60; day++ {
		h.trade(t, 240)
		if day == 10 || day == 45 || day == 60 {
			sizes, listed = append(sizes, h.bytesIn()), append(listed, h.listed())
		}
	}
	if early, late := sizes[0]/10, (sizes[2]-sizes[1])/15; late > early/10 || listed[2] > listed[1]+512 {
		t.Errorf("the file grew by %d bytes a day at first, and by %d at last; memory listed %v reservations", early, late, listed)
	}
	h.Audit()
}

func (h *house) listed() (count int) {
	h.Read(func(s *fsm.State) {
		for i := range h.venues {
			count += len(slices.Collect(s.Ledger(venueID(i)).Reservations(0, fsm.DaysFrom(0))))
		}
	})
	return count
}

// BenchmarkSteadyTrade runs once, without a restart, and logs the sizes every ten days.
// If it has a bucket and time to settle, it fails unless the last ten add under a tenth of what the first did.
func BenchmarkSteadyTrade(b *testing.B) {
	h := newHouse(b, *perDay/20, *leadDays, Policy{ArchiveAfterDays: 7, KeepGuestsDays: *keepDays})
	h.ownIDs = *ownIDs
	if !*noBucket {
		h.keeper.Bucket = buckettest.Start(b).Folder(b, "trade").Bucket()
	}
	heap, used := []float64{float64(heapBytes()) / 1e6}, []float64{0}
	for day := 1; day <= *days; day++ {
		h.trade(b, *perDay)
		if day%10 == 0 {
			heap, used = append(heap, float64(heapBytes())/1e6), append(used, float64(h.bytesIn())/1e6)
			b.Logf("day %d: made %d, live %d, heap %.1f MB, file %.1f MB, in use %.1f MB",
				day, h.made, h.listed(), heap[day/10], float64(h.Stats().FileBytes)/1e6, used[day/10])
		}
	}
	const settlingDays = 30
	for name, sizes := range map[string][]float64{"heap": heap, "file in use": used} {
		if last := len(sizes) - 1; !*noBucket && *days >= *leadDays+*keepDays+settlingDays && sizes[last]-sizes[last-1] > (sizes[1]-sizes[0])/10 {
			b.Errorf("the %s does not level off: %.1f MB", name, sizes)
		}
	}
	slices.Sort(h.steps)
	retired := float64(h.Past().Retired)
	b.ReportMetric(float64(h.bytesIn(historyTables...))/retired, "history-B/retired")
	b.ReportMetric(float64(h.Past().PackedBytes)/retired, "packed-B/retired")
	b.ReportMetric(float64(h.bytesIn(store.Traces, store.Contacts))/float64(h.made), "guests-B/made")
	b.ReportMetric(retired/float64(h.Past().LastBlock), "records/block")
	b.ReportMetric(float64(h.steps[len(h.steps)/2])/float64(time.Millisecond), "median-retire-ms")
}
