package raftnode

import (
	"errors"
	"strings"
	"testing"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/venue"
)

func TestACommandThatIsTooLargeNeverReachesTheLog(t *testing.T) {
	leader := startCluster(t, 1).leader()
	for nameBytes, want := range map[int]error{fsm.MaxCommandBytes: ErrTooLarge, 256 << 10: nil} {
		put := &fsm.PutVenue{Venue: venue.Venue{Name: strings.Repeat("x", nameBytes)}}
		if _, err := leader.Propose(&fsm.Command{Basis: fsm.Basis{VenueID: "a"}, PutVenue: put}); !errors.Is(err, want) {
			t.Errorf("a name of %d bytes gave %v, want %v", nameBytes, err, want)
		}
	}
	if venues := leader.State().Stats().Venues; venues != 1 {
		t.Errorf("there are %d venues", venues)
	}
}
