package sheet

import (
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/maitred/maitred/api/wire"
)

func TestTheTimelineHasEveryPartyOnceAndEveryLaneIsWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		zone := time.FixedZone("", rapid.SampledFrom([]int{0, -5 * 3600, 5*3600 + 2700}).Draw(t, "offset"))
		at := func(minutes int) time.Time { return time.Date(2027, 1, 8, 17, minutes, 0, 0, zone) }
		day, want := wire.Sheet{Tables: []wire.SheetTable{{Name: "a"}, {Name: "b"}}}, 0
		for i, start := 0, -60; i < rapid.IntRange(0, 12).Draw(t, "parties"); i++ {
			start += rapid.IntRange(0, 50).Draw(t, "gap")
			r := wire.Reservation{
				ID: fmt.Sprint(i), End: at(start + rapid.IntRange(0, 130).Draw(t, "turn")).Format(time.RFC3339),
				Status: rapid.SampledFrom([]string{wire.StatusBooked, wire.StatusArrived, wire.StatusCompleted, wire.StatusNoShow}).Draw(t, "status"),
			}
			r.Start, r.Tables = at(start).Format(time.RFC3339), rapid.SampledFrom([][]string{nil, {"a"}, {"b"}, {"gone"}}).Draw(t, "tables")
			if day.Parties = append(day.Parties, r); r.Status != wire.StatusNoShow {
				want++
			}
		}
		clock := func(instant int64) string { return time.Unix(instant, 0).In(zone).Format("15:04") }
		line := New(&day, []wire.PlanSlot{{Start: at(15).Format(time.RFC3339)}}, at(rapid.IntRange(-100, 600).Draw(t, "now")).Unix(), clock).Timeline
		if len(line.Columns) != 4*len(line.Hours) || line.Hours[0][3:] != "00" {
			t.Fatalf("%d columns under %v", len(line.Columns), line.Hours)
		}
		left, _ := time.ParseInLocation("2006-01-02 15:04", "2027-01-08 "+line.Hours[0], zone)
		for _, lane := range line.Lanes {
			column := 0
			for _, bar := range lane.Bars {
				drawn := left.Unix() + int64(column+bar.Gap)*quarter
				if bar.Gap < 0 || bar.Span < 1 || max(drawn-bar.start, bar.start-drawn) > quarter {
					t.Fatalf("a party of %s is drawn at %s: %+v", bar.Time, clock(drawn), bar)
				}
				column, want = column+bar.Gap+bar.Span, want-1
			}
			if lane.Rest < 0 || column+lane.Rest != len(line.Columns) {
				t.Fatalf("a lane has %d and %d of %d columns", column, lane.Rest, len(line.Columns))
			}
		}
		if want != 0 {
			t.Fatalf("%d parties are missing", want)
		}
	})
}

func TestARowOffersTheSmallestTablesThatNobodyNeeds(t *testing.T) {
	party := func(status, start, end string, size int, table string) wire.Reservation {
		r := wire.Reservation{Status: status, End: "2027-01-08T" + end + ":00Z"}
		r.Start, r.Party, r.Tables = "2027-01-08T"+start+":00Z", size, []string{table}
		return r
	}
	day := wire.Sheet{
		Tables: []wire.SheetTable{{Name: "large", Seats: 8}, {Name: "small", Seats: 2}, {Name: "own", Seats: 4}, {Name: "soon", Seats: 4}, {Name: "left", Seats: 4}, {Name: "after", Seats: 6}},
		Parties: []wire.Reservation{
			party(wire.StatusCompleted, "18:00", "19:10", 4, "left"), party(wire.StatusArrived, "19:00", "20:30", 3, "own"),
			party(wire.StatusBooked, "19:30", "21:00", 4, "soon"), party(wire.StatusBooked, "20:30", "22:00", 4, "after"),
		},
	}
	var offered [][]string
	for _, p := range New(&day, nil, seconds("2027-01-08T19:10:00Z"), func(at int64) string { return time.Unix(at, 0).UTC().Format("15:04") }).Parties {
		var tables []string
		for _, move := range p.Moves {
			tables = append(tables, move.Label)
		}
		offered = append(offered, tables)
	}
	if got, want := fmt.Sprint(offered), "[[] [left after] [left large] []]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
