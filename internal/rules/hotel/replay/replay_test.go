package replay

import (
	"fmt"
	"testing"
	"time"

	"github.com/maitred/maitred/api/wire"
)

// weekends is a year in which every Saturday filled, by bookings made some days ahead, and other nights had two rooms of ten.
func weekends(lead int) (stays []wire.ImportedStay) {
	for day := range 364 {
		night := time.Date(2025, 1, 1+day, 0, 0, 0, 0, time.UTC)
		add := func(rooms, lead int) {
			stays = append(stays, wire.ImportedStay{
				ID: fmt.Sprint(len(stays)), RoomID: "double", Qty: &rooms, Total: new(int64), StartDate: night.Format(time.DateOnly),
				EndDate: night.AddDate(0, 0, 1).Format(time.DateOnly), BookedOn: night.AddDate(0, 0, -lead).Format(time.DateOnly),
			})
		}
		add(2, 200)
		if night.Weekday() == time.Saturday {
			add(8, lead)
		}
	}
	return stays
}

func TestAPriceKnowsOnlyWhatHadBeenBookedByItsDay(t *testing.T) {
	result, err := Run(append(weekends(30), wire.ImportedStay{}))
	if err != nil || result.Stays != 364+52 || result.Skipped != 1 {
		t.Fatalf("%+v, %v", result, err)
	}
	for _, row := range result.Leads {
		want := 1.0
		if row.DaysAhead > 30 {
			want = 0.5
		}
		if row.Pace.Ranked != want || row.Occupancy.Ranked != want || row.Full == 0 {
			t.Errorf("%+v should rank %v", row, want)
		}
	}
}

func TestAReplayNeedsAHistory(t *testing.T) {
	for _, stays := range [][]wire.ImportedStay{nil, weekends(30)[:20]} {
		if _, err := Run(stays); err == nil {
			t.Errorf("%d stays were replayed", len(stays))
		}
	}
}
