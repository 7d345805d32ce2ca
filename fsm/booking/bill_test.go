package booking

import (
	"bytes"
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/maitred/maitred/fsm/codec"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
)

const (
	hour    = 60 * 60
	checkIn = 1000 * hour
)

// stayOf is a stay with one room at these prices a night, free to cancel until a day before.
func stayOf(prices ...int64) Terms {
	terms := Terms{
		Start: checkIn, FreeCancelUntil: checkIn - 24*hour, Nights: len(prices),
		Claims: make([]inventory.Claim, 1), Stay: &Stay{Currency: "EUR"},
	}
	for _, price := range prices {
		terms.Stay.Rates = append(terms.Stay.Rates, Rate{Price: price, Quantity: 1})
	}
	return terms
}

// inSteps keeps the first night from 100 hours before check-in, and half from 24.
func inSteps(terms Terms) Terms {
	steps := []venue.CancelStep{{Hours: 100, Keep: venue.Share{Nights: 1}}, {Hours: 24, Keep: venue.Share{Percent: 50}}}
	terms.Price = &Price{Cancellation: Schedule(steps, checkIn)}
	terms.FreeCancelUntil = terms.Price.Cancellation[0].From
	return terms
}

func paidStay(t *testing.T, terms Terms, payment Payment) *Reservation {
	r := &Reservation{Status: Booked, Terms: terms}
	payment.Reference, payment.Status = "p", Paid
	if _, refused := r.Notice(payment, false); refused != nil {
		t.Fatal(refused)
	}
	return r
}

func expect(t *testing.T, r *Reservation, want Standing) {
	t.Helper()
	if got := r.Standing(); got != want {
		t.Errorf("the bill stands at %+v, want %+v", got, want)
	}
}

func TestACancellationKeepsWhatItsStepSays(t *testing.T) {
	for _, c := range []struct {
		action         Action
		at, paid, kept int64
	}{
		{CancelByGuest, checkIn - 100*hour - 1, 600, 0},
		{CancelByGuest, checkIn - 100*hour, 600, 100},
		{CancelByGuest, checkIn - 24*hour, 600, 300},
		{CancelByGuest, checkIn, 180, 180},
		{CancelByVenue, checkIn, 600, 0},
		{MarkNoShow, 0, 600, 300},
	} {
		r := paidStay(t, inSteps(stayOf(100, 200, 300)), Payment{Amount: c.paid})
		r.Do(c.action, c.at)
		expect(t, r, Standing{Total: 600, Paid: c.paid, RefundDue: c.paid - c.kept})
	}
}

func TestShrinkingAndThenCancellingCostsAsMuchAsCancelling(t *testing.T) {
	r := paidStay(t, inSteps(stayOf(100, 200, 300)), Payment{})
	r.SetTerms(r.WithChangeFee(inSteps(stayOf(100, 200)), checkIn-hour), checkIn-hour)
	expect(t, r, Standing{Total: 450, Paid: 600, RefundDue: 150})
	r.Do(CancelByGuest, checkIn-hour)
	expect(t, r, Standing{Total: 450, Paid: 600, RefundDue: 300})
}

func TestAPercentageIsRoundedToWhatTheCurrencyCanPay(t *testing.T) {
	r := &Reservation{Status: Reserved, Terms: stayOf(77_050)}
	r.Price = &Price{Unit: 10, Deposit: venue.Share{Percent: 50}}
	if got := r.Balance(); got != 38_530 {
		t.Errorf("the deposit is %d", got)
	}
}

func TestGoodwillDoesNotSwallowARefundThatIsOwed(t *testing.T) {
	goodwill := Refund{Reference: "gift", Amount: 120, Outside: true, ByStripe: true}
	for name, order := range map[string]func(*Reservation){
		"before": func(r *Reservation) { r.NoteRefund("p", goodwill); r.Do(CancelByGuest, checkIn) },
		"after":  func(r *Reservation) { r.Do(CancelByGuest, checkIn); r.NoteRefund("p", goodwill) },
	} {
		t.Run(name, func(t *testing.T) {
			r := paidStay(t, inSteps(stayOf(300, 300)), Payment{Amount: 600, ByStripe: true})
			order(r)
			expect(t, r, Standing{Total: 480, Paid: 480, RefundDue: 300, Refunded: 120})
		})
	}
}

func TestARefundThatFailsLaterIsDueAgainAndWaitsForStaff(t *testing.T) {
	r := paidStay(t, stayOf(600), Payment{Amount: 600, ByStripe: true})
	r.SetTerms(stayOf(400), 0)
	for _, step := range []struct {
		status RefundStatus
		want   Standing
	}{
		{RefundPending, Standing{Total: 400, Paid: 600, RefundDue: 200}},
		{RefundMade, Standing{Total: 400, Paid: 400, Refunded: 200}},
		{RefundFailed, Standing{Total: 400, Paid: 600, RefundDue: 200}},
	} {
		r.NoteRefund("p", Refund{Reference: "re", Amount: 200, Status: step.status, ByStripe: true})
		expect(t, r, step.want)
		if again := r.Payments[0].Refundable(); again != 0 {
			t.Errorf("once it is %s, %d would be sent again", step.status, again)
		}
	}
	r.NoteRefund("p", Refund{Reference: "by hand", Amount: 200, Outside: true, ByStripe: true})
	expect(t, r, Standing{Total: 400, Paid: 400, Refunded: 200})
}

func TestALostDisputeIsNotRefundedAsWell(t *testing.T) {
	r := paidStay(t, stayOf(600), Payment{Amount: 600, ByStripe: true})
	r.NoteDispute("p", Dispute{Reference: "dp", Amount: 600})
	r.Do(CancelByVenue, 0)
	if p := r.Payments[0]; p.Refundable() != 0 || p.Due != 600 {
		t.Errorf("while it is open: %+v", p)
	}
	r.NoteDispute("p", Dispute{Reference: "dp", Amount: 600, Status: DisputeLost})
	expect(t, r, Standing{Total: 600})
	r.NoteDispute("p", Dispute{Reference: "dp", Amount: 600, Status: DisputeWon})
	expect(t, r, Standing{Total: 600, Paid: 600, RefundDue: 600})
}

func TestAPlainTablesBillAllocatesNothing(t *testing.T) {
	old, r := &Reservation{Status: Booked}, new(Reservation)
	allocations := testing.AllocsPerRun(10, func() {
		*r = *old
		r.Do(CancelByGuest, 0)
		r.SetTerms(old.Terms, 0)
		if r.Total() != 0 || r.OwesMoney() || r.BillChangeSince(old, r.NoteMovements(old, 0)) != nil || r.CancelledAt != 0 {
			t.Error("a plain table has a bill")
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

// till follows the money apart from the bill: what came in under each reference, and what left.
type till struct {
	*Reservation
	taken, chargedBack map[string]int64
	refunds            map[[2]string]Refund
}

var smallAmount = rapid.Int64Range(1, 100)

func drawReference(t *rapid.T) string { return fmt.Sprint(rapid.IntRange(1, 4).Draw(t, "reference")) }

// byStripe makes the odd references Stripe's.
func byStripe(reference string) bool { return reference[0]%2 == 1 }

// step runs a change on a copy, as apply does, and keeps it unless it is refused. The original must stay as it was.
func (k *till) step(t *rapid.T, change func(*Reservation) (Action, *refusal.Refusal)) (news bool) {
	before, r := codec.Append(nil, k.Reservation), *k.Reservation
	action, refused := change(&r)
	if !bytes.Equal(before, codec.Append(nil, k.Reservation)) {
		t.Fatal("the change wrote to the reservation's old form")
	}
	if refused != nil || action == 0 {
		return false
	}
	r.Do(action, checkIn)
	k.Reservation = &r
	return true
}

func (k *till) pay(t *rapid.T) {
	p := Payment{Reference: drawReference(t), Status: Paid, Amount: smallAmount.Draw(t, "amount")}
	p.ByStripe = byStripe(p.Reference)
	if !p.ByStripe {
		p.Method = rapid.SampledFrom([]Method{OtherMethod, Cash}).Draw(t, "method")
	}
	free := rapid.Bool().Draw(t, "free")
	if k.step(t, func(r *Reservation) (Action, *refusal.Refusal) { return r.Notice(p, free) }) {
		k.taken[p.Reference] = p.Amount
	}
}

func (k *till) refundByHand(t *rapid.T) {
	payment := drawReference(t)
	refund := Refund{Reference: drawReference(t), Amount: smallAmount.Draw(t, "amount"), Outside: rapid.Bool().Draw(t, "gift")}
	if k.step(t, func(r *Reservation) (Action, *refusal.Refusal) { return r.ReportRefund(payment, refund) }) {
		k.refunds[[2]string{payment, refund.Reference}] = refund
	}
}

// refundAtStripe starts the refund that is due, or a gift of some of the rest, or moves one that exists.
func (k *till) refundAtStripe(t *rapid.T) {
	p := k.Payment(drawReference(t))
	if p == nil || !p.ByStripe {
		return
	}
	key := [2]string{p.Reference, "re_" + drawReference(t)}
	refund, known := k.refunds[key]
	if !known {
		refund = Refund{Reference: key[1], Amount: p.Refundable(), ByStripe: true}
	}
	if !known && rapid.Bool().Draw(t, "gift") {
		refund.Amount, refund.Outside = min(smallAmount.Draw(t, "amount"), p.held()-p.Pending()), true
	}
	if refund.Amount <= 0 || refund.Status == RefundFailed || p.Dispute != nil {
		return
	}
	refund.Status = rapid.SampledFrom([]RefundStatus{RefundPending, RefundMade, RefundFailed}).Draw(t, "status")
	k.step(t, func(r *Reservation) (Action, *refusal.Refusal) {
		r.NoteRefund(p.Reference, refund)
		return RecordRefund, nil
	})
	k.refunds[key] = refund
}

func (k *till) dispute(t *rapid.T) {
	p := k.Payment(drawReference(t))
	if p == nil || !p.ByStripe || len(p.Refunds) > 0 {
		return
	}
	dispute := Dispute{Amount: p.Amount, Status: DisputeStatus(rapid.IntRange(0, 2).Draw(t, "status"))}
	k.step(t, func(r *Reservation) (Action, *refusal.Refusal) {
		r.NoteDispute(p.Reference, dispute)
		return RecordDispute, nil
	})
	k.chargedBack[p.Reference] = 0
	if dispute.Status == DisputeLost {
		k.chargedBack[p.Reference] = p.Amount
	}
}

func (k *till) void(t *rapid.T) {
	payment, refund := drawReference(t), drawReference(t)
	if k.step(t, func(r *Reservation) (Action, *refusal.Refusal) { return r.VoidRefund(payment, refund) }) {
		delete(k.refunds, [2]string{payment, refund})
	} else if k.step(t, func(r *Reservation) (Action, *refusal.Refusal) { return r.VoidPayment(payment) }) {
		delete(k.taken, payment)
	}
}

func (k *till) change(t *rapid.T) {
	terms := stayOf(smallAmount.Draw(t, "first"), smallAmount.Draw(t, "second"))
	terms.Price, terms.FreeCancelUntil = k.Price, k.FreeCancelUntil
	k.step(t, func(r *Reservation) (Action, *refusal.Refusal) {
		r.SetTerms(r.WithChangeFee(terms, checkIn), checkIn)
		return Change, r.Allows(Change)
	})
}

func (k *till) adjust(t *rapid.T) {
	line := Line{Kind: AdjustmentLine, Amount: rapid.Int64Range(-100, 100).Draw(t, "amount")}
	k.step(t, func(r *Reservation) (Action, *refusal.Refusal) { return Adjust, r.AddLine(line, "") })
}

func (k *till) end(t *rapid.T) {
	action := rapid.SampledFrom([]Action{Expire, CancelByGuest, CancelByVenue, MarkNoShow}).Draw(t, "how")
	before := k.Standing()
	if !k.step(t, func(r *Reservation) (Action, *refusal.Refusal) { return action, r.Allows(action) }) {
		return
	}
	if kept := k.Standing().Kept(); kept > before.Kept() || kept > 0 && (action == Expire || action == CancelByVenue) {
		t.Fatalf("%s keeps %d of %+v", action, kept, before)
	}
}

func (k *till) check(t *rapid.T) {
	var inTill, refunded int64
	for reference, amount := range k.taken {
		inTill += amount - k.chargedBack[reference]
	}
	for _, refund := range k.refunds {
		if refund.Status == RefundMade {
			refunded += refund.Amount
		}
	}
	s := k.Standing()
	if s.Paid != inTill-refunded || s.Refunded != refunded || s.Total != sumOf(k.Lines()) {
		t.Fatalf("%d came in and %d went back, but the bill is %+v with %+v", inTill, refunded, s, k.Lines())
	}
	if k.payable() && s.Kept()+s.Owed != s.Total || k.Balance() > s.Owed {
		t.Fatalf("the bill is %+v with a balance of %d", s, k.Balance())
	}
	for _, p := range k.Payments {
		if p.Due < p.Pending() || p.Due > p.held() || (p.Due > 0) != (p.Status == RefundDue) {
			t.Fatalf("%+v", p)
		}
	}
}

func TestTheBillAgreesWithTheTill(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		terms := stayOf(50, 50)
		if rapid.Bool().Draw(t, "steps") {
			terms = inSteps(terms)
			terms.Price.Deposit.Percent = 30
		}
		k := &till{
			Reservation: &Reservation{Status: Reserved, Terms: terms},
			taken:       map[string]int64{}, chargedBack: map[string]int64{}, refunds: map[[2]string]Refund{},
		}
		t.Repeat(map[string]func(*rapid.T){
			"pay": k.pay, "refund by hand": k.refundByHand, "refund at Stripe": k.refundAtStripe, "dispute": k.dispute,
			"void": k.void, "change": k.change, "adjust": k.adjust, "end": k.end, "": k.check,
		})
	})
}

func TestCashTowardAStayThatIsPaidAtTheHotelMakesNothingDueInAdvance(t *testing.T) {
	r := paidStay(t, stayOf(12_000, 12_000, 12_000), Payment{Amount: 9000, Method: Cash})
	expect(t, r, Standing{Total: 36_000, Paid: 9000, Owed: 27_000})
	if forfeits := r.Forfeits(); r.Balance() != 0 || len(forfeits) != 1 || forfeits[0].Keep != 9000 {
		t.Errorf("%d is due in advance, and cancelling is said to keep %+v", r.Balance(), forfeits)
	}
}
