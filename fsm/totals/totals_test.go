package totals

import (
	"encoding/hex"
	"reflect"
	"testing"

	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/codec"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/venue"
)

const firstNight = 740 * PeriodDays

// stay takes rooms of class 1 for one night. It is cancelled if it has a second lead.
func stay(night venue.Day, rooms int32, leads ...venue.Day) *booking.Reservation {
	const daySeconds = 24 * hourSeconds
	r := &booking.Reservation{Status: booking.Completed, CreatedAt: int64(night-leads[0]) * daySeconds, Terms: booking.Terms{
		Day: night, Nights: 1, Claims: []inventory.Claim{{Class: 1, From: inventory.Unit(night), To: inventory.Unit(night + 1), Quantity: rooms}},
		Stay: &booking.Stay{Currency: "EUR", Rates: []booking.Rate{{Price: 100, Quantity: int(rooms)}}},
	}}
	if len(leads) > 1 {
		r.Status, r.CancelledAt = booking.Cancelled, int64(night-leads[1])*daySeconds
	}
	return r
}

func TestTheUsualPaceIsThatOfAYearOfWholePeriods(t *testing.T) {
	var pace Pace
	pace.Count(stay(firstNight-1, 9, 400), 1, firstNight) // Sales began within this period.
	for night := venue.Day(firstNight); night < firstNight+PeriodDays; night++ {
		pace.Count(stay(night, 5, 7), 1, night)
		pace.Count(stay(night, 2, 60, 3), 1, night)
	}
	rooms := []venue.Room{{Number: 1, Active: true, Quantity: 10}, {Number: 2, Active: true, Quantity: 90}}
	want := &Curve{5000, 5000, 7000, 2000, 2000, 2000}
	for days, want := range map[venue.Day]*Curve{PeriodDays - 1: nil, PeriodDays: want, 14*PeriodDays - 1: want, 14 * PeriodDays: nil} {
		if got := pace.Usual(rooms, firstNight+days); !reflect.DeepEqual(got, want) {
			t.Errorf("after %d days it is %v, want %v", days, got, want)
		}
	}
	pace.Count(stay(firstNight+20*PeriodDays, 1, 0), 1, firstNight+20*PeriodDays)
	if len(pace.periods) != 1 {
		t.Errorf("old periods are kept: %v", pace.periods)
	}
}

func TestStoredTotalsKeepTheirFormat(t *testing.T) {
	var segment Segment
	var pace Pace
	var sizes Sizes
	sums, r := Sums{}, stay(firstNight, 2, 3)
	sums.Count(r, 1)
	for _, cells := range sums.BySegment() {
		segment.Add(cells)
	}
	pace.Count(r, 1, firstNight)
	sizes.End(firstNight, 12)
	for record, want := range map[codec.Message]string{
		&segment: "0a1880e0c30202080685faff8fd5aa1104019003fc0504019003",
		&pace:    "0a1a08e0c30210021804180418001800180018001800180018001800",
		&sizes:   "0a0608e0c3021018",
	} {
		read := reflect.New(reflect.TypeOf(record).Elem()).Interface().(codec.Message)
		data := codec.Append(nil, record)
		if err := codec.Decode(data, read); err != nil || !reflect.DeepEqual(read, record) || hex.EncodeToString(data) != want {
			t.Errorf("%T is %x and reads back as %#v: %v", record, data, read, err)
		}
	}
}
