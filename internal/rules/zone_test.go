package rules_test

import (
	"testing"
	"time"

	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/zoneinfo"
)

func locationOf(name string) *time.Location { return zoneinfo.Default().Sources[0].Load(name) }

// TestWallTimesMatchAClockThatIsWatched reads each zone's clock every quarter
// hour for a year, in a year that zone files list and in one that they leave to a rule.
func TestWallTimesMatchAClockThatIsWatched(t *testing.T) {
	const layout, step = "2006-01-02T15:04", 15 * time.Minute
	for name, year := range map[string]int{
		"America/New_York": 2060, "Europe/Dublin": 2027, "Australia/Lord_Howe": 2027, "America/Havana": 2027,
		"Africa/Casablanca": 2027, "Pacific/Chatham": 2027, "Pacific/Apia": 2011,
	} {
		zone, refused := new(rules.Zones).Load(name)
		location := locationOf(name)
		if refused != nil {
			t.Fatal(refused)
		}
		first := time.Date(year, 1, 2, 0, 0, 0, 0, time.UTC)
		shown := map[int64][]int64{}
		for at := first.AddDate(0, 0, -1); at.Before(first.AddDate(1, 0, 2)); at = at.Add(step) {
			_, offset := at.In(location).Zone()
			shown[at.Unix()+int64(offset)] = append(shown[at.Unix()+int64(offset)], at.Unix())
		}
		var reached int64 // Going backwards, this is when the clock reaches a time that it skips.
		for wall := first.AddDate(1, 0, 0); wall.After(first); wall = wall.Add(-step) {
			instants := shown[wall.Unix()]
			if len(instants) > 0 {
				reached = instants[0]
			}
			moment, _ := rules.ParseMoment("at", wall.Format(layout))
			instant, refused := moment.Instant(zone)
			want := [...]refusal.Code{refusal.SkippedTime, "", refusal.RepeatedTime}[len(instants)]
			if moment.Nearest(zone) != reached || (refused == nil) != (want == "") || refused == nil && instant != reached || refused != nil && refused.Code != want {
				t.Fatalf("%s in %s is %d, %v; the clock shows it at %v", wall.Format(layout), name, instant, refused, instants)
			}
		}
	}
}

func TestOffsetsMatchPackageTime(t *testing.T) {
	for _, name := range []string{"UTC", "America/New_York", "Australia/Lord_Howe", "Africa/Casablanca", "Asia/Gaza", "Asia/Kolkata", "America/Santiago"} {
		zone, _ := new(rules.Zones).Load(name)
		location := locationOf(name)
		for at := time.Date(1999, 1, 1, 0, 0, 0, 0, location); at.Year() < 2104; at = at.Add(97 * time.Hour) {
			start, _ := at.ZoneBounds()
			for _, instant := range []time.Time{at, start, start.Add(-time.Second)} {
				if got, want := zone.Format(instant.Unix()), instant.In(location).Format("2006-01-02T15:04:05-07:00"); instant.Year() >= 1999 && got != want {
					t.Fatalf("%s: %s, want %s", name, got, want)
				}
			}
		}
	}
}

func TestZonesAreIANANames(t *testing.T) {
	for name, want := range map[string]bool{
		"UTC": true, "Etc/GMT+5": true, "America/Argentina/Buenos_Aires": true, "America/Port-au-Prince": true,
		"": false, "Local": false, "localtime": false, "right/UTC": false, "America": false, "+01:00": false, "Europe/../UTC": false,
	} {
		if _, refused := new(rules.Zones).Load(name); (refused == nil) != want {
			t.Errorf("loading %q gave %v", name, refused)
		}
	}
}

func TestParseMoment(t *testing.T) {
	london, _ := new(rules.Zones).Load("Europe/London")
	for text, want := range map[string]string{
		"2027-01-08T20:00": "2027-01-08T20:00:00+00:00", "2027-07-08T20:00:30": "2027-07-08T20:00:30+01:00",
		"2027-07-08T20:00Z": "2027-07-08T21:00:00+01:00", "2027-01-08T20:00:00-05:00": "2027-01-09T01:00:00+00:00",
		"2027-01-08T20:00:00.000Z": "2027-01-08T20:00:00+00:00", "2027-01-08T20:00:00.5Z": "",
		"": "", "2027-01-08": "", "2027-02-29T20:00": "", "2027-01-08T20:00 05:00": "", "2100-01-01T00:00": "",
	} {
		got := ""
		if moment, refused := rules.ParseMoment("at", text); refused == nil {
			got = london.Format(moment.Nearest(london))
		}
		if got != want {
			t.Errorf("%q is %q, want %q", text, got, want)
		}
	}
}
