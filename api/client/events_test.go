package client

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/maitred/maitred/api/wire"
)

const twoEvents = "retry: 1000\nevent: keep-alive\nid: 9\ndata: {}\n\n" + "id: 10\ndata: {\"seq\":10}\n\n" + "id: 12\ndata: {\"seq\":12}\n\n"

// readAll returns the events in a stream, and the cursor that it would resume from.
func readAll(t *testing.T, stream string) (seqs []uint64, cursor uint64) {
	silence := time.NewTimer(time.Hour)
	defer silence.Stop()
	f := &follower{query: EventQuery{After: new(uint64)}, yield: func(event wire.Event, _ error) bool {
		seqs = append(seqs, event.Seq)
		return true
	}}
	if f.read(strings.NewReader(stream), silence) == nil {
		t.Error("the end of a stream was taken for the caller's wish")
	}
	return seqs, *f.query.After
}

func TestAStreamThatIsCutAnywhereResumesFromItsLastWholeMessage(t *testing.T) {
	for cut := range len(twoEvents) + 1 {
		whole := strings.Count(twoEvents[:cut], "\n\n")
		seqs, cursor := readAll(t, twoEvents[:cut])
		if cursor != []uint64{0, 9, 10, 12}[whole] || !slices.Equal(seqs, []uint64{10, 12}[:max(whole-1, 0)]) {
			t.Errorf("%q gave %v and the cursor %d", twoEvents[:cut], seqs, cursor)
		}
	}
}

func FuzzStream(f *testing.F) {
	f.Add(twoEvents)
	f.Fuzz(func(t *testing.T, stream string) {
		if seqs, _ := readAll(t, stream); len(seqs) > strings.Count(stream, "data: ") {
			t.Errorf("%q gave %v", stream, seqs)
		}
	})
}
