package sheet

import (
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/service/reservations"
	"github.com/maitred/maitred/internal/service/venues"
)

func TestTheTimelineHasEveryPartyOnceAndEveryLaneIsWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		zone := time.FixedZone("", rapid.SampledFrom([]int{0, -5 * 3600, 5*3600 + 2700}).Draw(t, "offset"))
		at := func(minutes int) time.Time { return time.Date(2027, 1, 8, 17, minutes, 0, 0, zone) }
		day, want := venues.Sheet{Tables: []wire.SheetTable{{Name: "a"}, {Name: "b"}}}, 0
		for i, start := 0, -60; i < rapid.IntRange(0, 12).Draw(t, "parties"); i++ {
			start += rapid.IntRange(0, 50).Draw(t, "gap")
			var r reservations.Reservation
			r.ID, r.When.End = fmt.Sprint(i), at(start+rapid.IntRange(0, 130).Draw(t, "turn"))
			r.Status = rapid.SampledFrom([]string{wire.StatusBooked, wire.StatusArrived, wire.StatusCompleted, wire.StatusNoShow}).Draw(t, "status")
			r.When.Start, r.Tables = at(start), rapid.SampledFrom([][]string{nil, {"a"}, {"b"}, {"gone"}}).Draw(t, "tables")
			day.Parties = append(day.Parties, r)
			if r.Status != wire.StatusNoShow {
				want++
			}
		}
		clock := func(instant int64) string { return time.Unix(instant, 0).In(zone).Format("15:04") }
		day.Open = []int64{at(15).Unix()}
		line := New(&day, at(rapid.IntRange(-100, 600).Draw(t, "now")).Unix(), clock).Timeline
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
	at := func(clock string) time.Time {
		when, _ := time.Parse(time.DateTime, "2027-01-08 "+clock+":00")
		return when
	}
	party := func(status, start, end string, size int, table string) (r reservations.Reservation) {
		r.Status, r.When.Start, r.When.End, r.Party, r.Tables = status, at(start), at(end), size, []string{table}
		return r
	}
	day := venues.Sheet{
		Tables: []wire.SheetTable{{Name: "large", Seats: 8}, {Name: "small", Seats: 2}, {Name: "own", Seats: 4}, {Name: "soon", Seats: 4}, {Name: "left", Seats: 4}, {Name: "after", Seats: 6}},
		Parties: []reservations.Reservation{
			party(wire.StatusCompleted, "18:00", "19:10", 4, "left"), party(wire.StatusArrived, "19:00", "20:30", 3, "own"),
			party(wire.StatusBooked, "19:30", "21:00", 4, "soon"), party(wire.StatusBooked, "20:30", "22:00", 4, "after"),
		},
	}
	var offered [][]string
	for _, p := range New(&day, at("19:10").Unix(), func(at int64) string { return time.Unix(at, 0).UTC().Format("15:04") }).Parties {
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
