package faults

import (
	"testing"
	"time"

	"github.com/maitred/maitred/api/wire"
)

func TestAStaleReadMayMissAVenueOnlyIfItSaysThatItIsOlder(t *testing.T) {
	for since, judged := range map[time.Duration]int{4 * time.Second: 0, 6 * time.Second: 1} {
		v := &venue{opened: 5 * time.Second}
		v.recordStale(&request{}, answer{refusal: wire.CodeNotFound}, "n1", since, 7*time.Second)
		if len(v.stale) != judged {
			t.Errorf("a copy as of %v left %d reads to judge, want %d", since, len(v.stale), judged)
		}
	}
}
