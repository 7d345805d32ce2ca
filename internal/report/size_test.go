package report_test

import (
	"io"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/rules/restaurant"
)

// serve books some tables a day, from 17:00 to 22:00 and a week ahead. A third are by phone, and a fifth are cancelled
// or do not come.
func (w *world) serve(days, perDay int) {
	for day := range days {
		var commands []*fsm.Command
		for range perDay {
			ask := restaurant.Request{
				Start: w.restaurant().Zone.At(w.today()+7, 17*60+15*w.random.IntN(21)),
				Party: pick(w, 3, 4), Source: pick(w, booking.Online, booking.Online, booking.Phone),
			}
			options, _ := w.restaurant().Plan(ask, w.now())
			commands = append(commands, w.command("tables", &fsm.Book{Status: booking.Booked, Source: ask.Source, Options: options}))
		}
		booked := w.Batch(commands...)
		for _, result := range booked[:perDay/5] {
			w.Amend(result.Reservation.Number, &fsm.Amend{Action: pick(w, booking.CancelByGuest, booking.CancelByGuest, booking.MarkNoShow)})
		}
		w.Advance(w.Clock.Add(24 * time.Hour))
		if day%10 == 0 {
			w.retire(uint64(max(day-40, 0)*perDay) + 1)
			clear(w.retired)
		}
	}
}

func (w *world) lastTwoYears() wire.ReportQuery {
	return wire.ReportQuery{From: rules.FormatDay(w.today() - 723), To: rules.FormatDay(w.today() + 8)}
}

func TestStoredTotalsTakeAboutTwoBytesAReservation(t *testing.T) {
	const days, perDay = 64, 20
	w := newWorld(t, 0, "America/New_York", 20, 1)
	w.serve(days, perDay)
	w.Advance(w.Clock.AddDate(0, 0, 10))
	w.Advance(w.Clock.AddDate(0, 0, 10))
	w.retire(1)
	_, found := w.totals("tables", w.lastTwoYears())
	stored := 0
	for _, segment := range found.Segments {
		stored += len(segment.Packed)
	}
	t.Logf("%d bytes a day", stored/days)
	if counted := w.restaurantReport(w.lastTwoYears()).Totals.Reservations; counted != days*perDay || len(found.Live) > 0 || stored > 50*days {
		t.Errorf("%d reservations take %d bytes, and %d sums are still live", counted, stored, len(found.Live))
	}
}

// BenchmarkTwoYears times a report with its JSON, and the part of it for which apply waits. It fails past the target.
func BenchmarkTwoYears(b *testing.B) {
	const target = 50 * time.Millisecond
	w := newWorld(b, 0, "America/New_York", 200, 500)
	w.serve(730, 200)
	for range 400 {
		w.importStays(100, 720)
	}
	w.Must(w.Flush())
	asked := w.lastTwoYears()
	for name, run := range map[string]func(){
		"restaurant":        func() { w.Must(json.MarshalWrite(io.Discard, w.restaurantReport(asked))) },
		"restaurant/locked": func() { w.totals("tables", asked) },
		"hotel":             func() { w.Must(json.MarshalWrite(io.Discard, w.hotelReport(asked))) },
		"hotel/locked":      func() { w.totals("rooms", asked) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run()
			}
			if each := b.Elapsed() / time.Duration(b.N); each > target {
				b.Errorf("it takes %v, and the target is %v", each, target)
			}
		})
	}
}
