package report_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/internal/report"
)

// takingsRow names a sum of money. A bill's own sums have no date.
type takingsRow struct{ venue, source, date, currency, method string }

// moveMoney pays, refunds or corrects something on a recent booking. A plain table first gets a line to pay for.
func (tr *trial) moveMoney() {
	var r *booking.Reservation
	tr.Read(func(s *fsm.State) {
		r = s.Live(s.LastReservation() - min(tr.random.Uint64N(8), s.LastReservation()-1))
	})
	if r == nil {
		return
	}
	if r.Currency() == "" {
		line := &booking.Line{Kind: booking.ExtraLine, Name: "Cake", Amount: 9000}
		added := tr.Amend(r.Number, &fsm.Amend{Action: booking.Adjust, Line: line, Currency: pick(tr.world, "EUR", "KWD")})
		if added.Refusal != nil || added.Stale {
			return
		}
	}
	method, name := pick(tr.world, booking.Cash, booking.Terminal, booking.Transfer), fmt.Sprint(tr.Applied())
	amend := &fsm.Amend{Action: booking.NotePayment}
	amend.Notice = &booking.Payment{Reference: name, Status: booking.Paid, Method: method, Amount: 1 + tr.random.Int64N(9000)}
	if len(r.Payments) > 0 && tr.random.IntN(4) > 0 {
		p := pick(tr.world, r.Payments...)
		amend.Notice = &booking.Payment{Reference: p.Reference, Status: pick(tr.world, booking.Refunded, booking.Refunded, booking.Voided)}
		if amend.Notice.Status == booking.Refunded {
			amend.Refund = &booking.Refund{Reference: name, Method: method, Amount: pick(tr.world, p.Due, 1+p.Amount/4)}
		} else if len(p.Refunds) > 0 {
			amend.Refund = &booking.Refund{Reference: pick(tr.world, p.Refunds...).Reference}
		}
	}
	tr.Amend(r.Number, amend)
}

func venueOf(r *booking.Reservation) string {
	if r.Stay != nil {
		return "rooms"
	}
	return "tables"
}

// sumsByMethod reads a bill's payments and refunds, and not its movements.
func sumsByMethod(r *booking.Reservation) map[takingsRow]int64 {
	sums := map[takingsRow]int64{}
	add := func(method string, amount int64) {
		sums[takingsRow{venueOf(r), r.Source.String(), "", r.Currency(), method}] += amount
	}
	for _, p := range r.Payments {
		// A payment that had failed and is then reported as refunded has come and gone in one step.
		cameAndWent := p.Status == booking.Refunded && len(p.Refunds) == 0
		if p.Status != booking.Voided && p.Status != booking.Failed && !cameAndWent {
			add(p.MethodName(), p.Amount)
		}
		for _, refund := range p.Refunds {
			if refund.Status == booking.RefundMade {
				add(refund.MethodName(), -refund.Amount)
			}
		}
	}
	return sums
}

// noteTakings puts whatever the last step did to a bill under today's date.
func (tr *trial) noteTakings() {
	date := tr.Clock.In(tr.zone).Format(time.DateOnly)
	count := func(sums map[takingsRow]int64, sign int64) {
		for row, amount := range sums {
			row.date = date
			tr.takings[row] += sign * amount
		}
	}
	tr.Read(func(s *fsm.State) {
		// No step reaches further back than this.
		for number := s.LastReservation() - min(25, s.LastReservation()); number <= s.LastReservation(); number++ {
			if r := s.Live(max(number, 1)); r != nil && !r.Test {
				count(tr.bills[r.Number], -1)
				tr.bills[r.Number] = sumsByMethod(r)
				count(tr.bills[r.Number], 1)
			}
		}
	})
}

func (tr *trial) comparePayments(id string, asked wire.ReportQuery, got wire.PaymentsReport, all []*booking.Reservation) {
	difference, paid := map[takingsRow]int64{}, map[string]int64{}
	for row, amount := range tr.takings {
		if row.venue == id && row.date >= asked.From && row.date < asked.To && (asked.Source == "" || asked.Source == row.source) {
			difference[takingsRow{date: row.date, currency: row.currency, method: row.method}] += amount
			difference[takingsRow{currency: row.currency, method: row.method}] += amount
		}
	}
	for _, f := range slices.Concat(got.Days, got.Totals) {
		difference[takingsRow{date: f.Date, currency: f.Currency, method: f.Method}] -= f.Net
		for name, amount := range map[string]int64{"payments": f.Payments, "refunds": f.Refunds, "corrections": f.Corrections} {
			tr.seen[id+" "+name] = tr.seen[id+" "+name] || amount != 0
		}
	}
	maps.DeleteFunc(difference, func(_ takingsRow, amount int64) bool { return amount == 0 })
	if len(difference) > 0 {
		tr.t.Fatalf("%s %+v: the bills have this much more than the report: %v", id, asked, difference)
	}
	if asked.Source != "" {
		return
	}
	for _, r := range all {
		if venueOf(r) == id && !r.Test {
			paid[r.Currency()] += r.Standing().Paid
			tr.seen["retired with money"] = tr.seen["retired with money"] || tr.retired[r.Number] != nil && r.Standing().Paid > 0
		}
	}
	for _, f := range got.Totals {
		paid[f.Currency] -= f.Net
	}
	for currency, amount := range paid {
		if amount != 0 {
			tr.t.Fatalf("%s: the bills say that %d %s more is paid than the report does", id, amount, currency)
		}
	}
}

func TestACorrectionLeavesTheDayOfTheMistakeAsItWasCounted(t *testing.T) {
	w := newWorld(t, 0, "Asia/Kathmandu", 1, 1)
	number := w.Do(w.stay()).Reservation.Number
	note := func(wall string, payment booking.Payment, refund *booking.Refund) {
		at, err := time.ParseInLocation(time.DateTime, wall, w.zone)
		w.Must(err)
		w.Advance(at)
		if refused := w.Amend(number, &fsm.Amend{Action: booking.NotePayment, Notice: &payment, Refund: refund}).Refusal; refused != nil {
			t.Fatal(refused)
		}
	}
	note("2027-03-08 23:59:59", booking.Payment{Reference: "a", Status: booking.Paid, Method: booking.Cash, Amount: 500}, nil)
	note("2027-03-09 00:00:00", booking.Payment{Reference: "a", Status: booking.Voided}, nil)
	note("2027-03-09 00:00:00", booking.Payment{Reference: "b", Status: booking.Paid, Method: booking.Terminal, Amount: 5000}, nil)
	note("2027-03-10 12:00:00", booking.Payment{Reference: "b", Status: booking.Refunded}, &booking.Refund{Amount: 700, Method: booking.Cash})
	var out strings.Builder
	figures := w.hotelReport(wire.ReportQuery{From: "2027-03-08", To: "2027-03-11"})
	w.Must(report.HotelCSV(&out, &figures, wire.ByPayment))
	const want = `date,currency,method,payments,refunds,corrections,disputes,net
2027-03-08,JPY,cash,500,0,0,0,500
2027-03-09,JPY,cash,0,0,-500,0,-500
2027-03-09,JPY,terminal,5000,0,0,0,5000
2027-03-10,JPY,cash,0,-700,0,0,-700
`
	if out.String() != want {
		t.Errorf("got\n%s", &out)
	}
}
