package rules

import (
	"bytes"
	"compress/flate"
	"testing"

	"github.com/maitred/maitred/fsm/codec"
	"github.com/maitred/maitred/fsm/venue"
)

func TestAVenuesRulesAreSmallAndGiveAnyNodeTheSameOffsets(t *testing.T) {
	for name, mostBytes := range map[string]int{"UTC": 40, "America/New_York": 200, "Europe/London": 200, "Asia/Gaza": 700} {
		zone, _ := new(Zones).Load(name)
		again, refused := new(Zones).Of(&venue.Venue{TimeZone: "Unknown/Here", ZoneRules: zone.Rules()})
		if refused != nil || !again.SameFrom(zone, 0) || len(zone.Rules()) > mostBytes {
			t.Errorf("%s takes %d bytes, and reads back with other offsets or %v", name, len(zone.Rules()), refused)
		}
	}
}

func FuzzStoredRulesNeverStopANode(f *testing.F) {
	zone, _ := new(Zones).Load("Europe/London")
	f.Add(codec.Append(nil, zone.history), int64(1800000000))
	f.Fuzz(func(t *testing.T, encoded []byte, instant int64) {
		var packed bytes.Buffer
		stored, _ := flate.NewWriter(&packed, flate.NoCompression)
		stored.Write(encoded)
		stored.Close()
		zone, refused := new(Zones).Of(&venue.Venue{ZoneRules: packed.String()})
		if refused == nil && (zone.Offset(instant) >= DaySeconds || !zone.SameFrom(zone, 0)) {
			t.Fatalf("the offset at %d is %d", instant, zone.Offset(instant))
		}
	})
}
