package booking

import (
	"fmt"
	"strings"
	"testing"
)

func cashBookOf(r *Reservation) string {
	var entries []string
	for _, m := range r.CashBook() {
		entries = append(entries, fmt.Sprint(m.At, " ", m.Kind, " ", m.MethodName(), " ", m.Amount))
	}
	return strings.Join(entries, ", ")
}

func TestStripesRefundsAndDisputesMoveMoneyWhenTheyEnd(t *testing.T) {
	r := &Reservation{Status: Booked, Terms: Terms{Price: &Price{Currency: "EUR", Lines: []Line{{Kind: DepositLine, Amount: 900}}}}}
	refund := func(status RefundStatus) func() {
		return func() {
			r.NoteRefund("pi", Refund{Reference: "re", Amount: 200, Status: status, ByStripe: true, Outside: true})
		}
	}
	dispute := func(status DisputeStatus) func() {
		return func() { r.NoteDispute("pi", Dispute{Reference: "dp", Amount: 900, Status: status}) }
	}
	pay := func() { r.Notice(Payment{Reference: "pi", Status: Paid, Amount: 900, ByStripe: true}, false) }
	for at, step := range []func(){
		pay, refund(RefundPending), refund(RefundMade), refund(RefundFailed),
		dispute(DisputeOpen), dispute(DisputeLost), dispute(DisputeWon),
	} {
		old := *r
		step()
		r.NoteMovements(&old, int64(at))
	}
	const want = "0 payment stripe 900, 2 refund stripe -200, 3 correction stripe 200, 5 dispute stripe -900, 6 dispute stripe 900"
	if got := cashBookOf(r); got != want {
		t.Errorf("got %s", got)
	}
}

func TestFormat1PaymentsAreDatedByTheBookingAndItsCancellation(t *testing.T) {
	old := &Reservation{Status: Cancelled, CreatedAt: 10, CancelledAt: 20, Payments: []Payment{
		{Reference: "a", Status: Failed, Amount: 900},
		{Reference: "b", Status: RefundDue, Amount: 900, Returned: 300, Due: 600, ByStripe: true},
	}}
	r := *old
	r.NoteReturned("b", 900)
	r.NoteMovements(old, 30)
	const before = "10 payment stripe 900, 20 refund stripe -300"
	if cashBookOf(old) != before || cashBookOf(&r) != before+", 30 refund stripe -600" {
		t.Errorf("it was %s, and is %s", cashBookOf(old), cashBookOf(&r))
	}
}
