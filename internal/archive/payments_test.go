package archive

import (
	"testing"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/history"
	"github.com/maitred/maitred/fsm/venue"
)

// format1Log retires as format 1 did, and counts no payments afterwards.
type format1Log struct{ *house }

func (l format1Log) Propose(command *fsm.Command) (fsm.Result, error) {
	if command.Upkeep.CountPayments != nil {
		return fsm.Result{}, nil
	}
	if retire := command.Upkeep.Retire; retire != nil {
		retire.CountPayments = false
	}
	return l.house.Propose(command)
}

func TestPaymentsThatRetiredInFormat1AreCountedOnce(t *testing.T) {
	h := newHouse(t, 1, 3, Policy{})
	today := venue.Day(h.Clock.Unix() / daySeconds)
	for range 3 {
		number := h.Do(h.booking()).Reservation.Number
		h.Amend(number, &fsm.Amend{Action: booking.NotePayment, Notice: &booking.Payment{Reference: "a", Status: booking.Paid}})
	}
	each := h.Reservation(1).Standing().Paid
	all := each + h.Reservation(2).Standing().Paid + h.Reservation(3).Standing().Paid
	expect := func(when string, want int64) {
		t.Helper()
		found, err := h.Totals(venueID(0), today, today+1)
		h.Must(err)
		var got int64
		for _, sum := range found.Payments {
			got += sum.Amount
		}
		if got != want || each == 0 {
			t.Errorf("%s, the totals have %d, want %d", when, got, want)
		}
	}
	recall := func(number uint64) {
		retired := h.retired(number)
		records, err := NewReader(h.Machine, nil).Read(t.Context(), retired)
		h.Must(err)
		h.Do(&fsm.Command{Upkeep: &fsm.Upkeep{Recall: &fsm.Recall{Block: retired[0].Block, Record: *records[0]}}})
	}
	expect("while they are live", all)
	h.wait(120)
	h.keeper.Log = format1Log{h}
	h.Must(h.keeper.Round(t.Context()))
	expect("before the upgrade", 0)
	recall(1)
	expect("once one is recalled", each)

	h.keeper.Log = h
	h.Must(h.keeper.Round(t.Context()))
	h.Must(h.keeper.countPayments(t.Context(), NewReader(h.Machine, nil), history.SectionOf(1), 1))
	expect("after the upgrade", all)
	recall(2)
	h.Restart()
	expect("once another is recalled", all)
}
