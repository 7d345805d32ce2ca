package retime_test

import (
	"testing"
	"time"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/outbox"
	"github.com/maitred/maitred/internal/rules/hotel"
)

func keeps(percent, daysBefore int) wire.CancelStep {
	return wire.CancelStep{HoursBefore: new(24 * daysBefore), Share: wire.Share{Percent: percent}}
}

func (w *town) stepsShow(number uint64, want string) {
	w.t.Helper()
	r := w.Reservation(number)
	instants := []int64{r.FreeCancelUntil}
	for _, step := range r.Price.Cancellation {
		instants = append(instants, step.From)
	}
	w.shows(inn, want, instants...)
}

func (w *town) textsWaiting() (count int) {
	w.Read(func(s *fsm.State) { count = s.OutboxCount(outbox.Text, outbox.Waiting) })
	return count
}

func TestCancellationStepsKeepTheirWallTimeUnlessTheyHaveBegun(t *testing.T) {
	w := newTown(t, losAngeles)
	w.openInn(keeps(10, 30), keeps(50, 7), keeps(100, 1))
	winter, spring := w.bookStay(w.planStay("2027-02-10", 2, 1)), w.bookStay(w.planStay("2027-04-01", 2, 1))
	paid := &booking.Payment{Reference: "all", Status: booking.Paid, Amount: 20_000}
	w.accept(w.Amend(winter, &fsm.Amend{Action: booking.NotePayment, Notice: paid}).Refusal)
	w.Advance(time.Date(2027, 1, 20, 12, 0, 0, 0, time.UTC))
	w.stepsShow(winter, "01-11T15:00-08 01-11T15:00-08 02-03T15:00-08 02-09T15:00-08")
	// The clocks change between this one's first step and its arrival.
	w.stepsShow(spring, "03-02T14:00-08 03-02T14:00-08 03-25T15:00-07 03-31T15:00-07")

	texts := w.textsWaiting()
	w.hostHas("2099a", phoenix)
	w.round(false, 1)
	w.Restart()
	w.stepsShow(winter, "01-11T16:00-07 01-11T16:00-07 02-03T15:00-07 02-09T15:00-07")
	w.stepsShow(spring, "03-02T14:00-07 03-02T14:00-07 03-25T15:00-07 03-31T15:00-07")
	if now := w.textsWaiting(); now != texts {
		t.Errorf("%d texts were waiting, and after the move %d are", texts, now)
	}

	// This is 15:00 by the new rules, and 14:00 by the old.
	w.Advance(time.Date(2027, 2, 3, 22, 0, 0, 0, time.UTC))
	cancelled := w.Amend(winter, &fsm.Amend{Action: booking.CancelByGuest})
	w.accept(cancelled.Refusal)
	if kept := cancelled.Reservation.Standing().Kept(); kept != 10_000 {
		t.Errorf("at the second step the inn keeps %d", kept)
	}
}

func TestTheLargestStaysMove(t *testing.T) {
	w := newTown(t, losAngeles)
	w.openInn()
	terms := w.planStay("2027-02-10", booking.MaxNights, 10)
	for night := range terms.Stay.Rates {
		for lot := range int64(9) {
			rate := &terms.Stay.Rates[night]
			rate.Later = append(rate.Later, booking.Lot{Price: hotel.MaxPrice - lot, Quantity: 1})
		}
	}
	for range 20 {
		w.bookStay(terms)
	}
	w.hostHas("2099a", phoenix)
	w.round(false, 1)
	for _, r := range w.Coming(inn) {
		w.shows(inn, "02-10T15:00-07", r.Start)
	}
}
