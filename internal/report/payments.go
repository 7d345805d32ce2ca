package report

import (
	"cmp"
	"io"
	"slices"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/totals"
	"github.com/maitred/maitred/internal/rules"
)

// payments sums the money that moved on a report's dates, by the venue's calendar.
func payments(zone rules.Zone, q Query, found *totals.Range) wire.PaymentsReport {
	whole, daily := paymentRows{}, paymentRows{}
	for key, sum := range found.Payments {
		day := zone.Day(sum.At)
		if !q.covers(key) || day < q.From || day >= q.To {
			continue
		}
		whole.add(paymentRow{"", key.Currency(), sum.MethodName()}, sum)
		daily.add(paymentRow{rules.FormatDay(day), key.Currency(), sum.MethodName()}, sum)
	}
	return wire.PaymentsReport{Totals: whole.inOrder(), Days: daily.inOrder()}
}

type paymentRow struct{ date, currency, method string }

type paymentRows map[paymentRow][booking.DisputeMovement + 1]int64

func (rows paymentRows) add(row paymentRow, sum booking.Movement) {
	byKind := rows[row]
	byKind[sum.Kind] += sum.Amount
	rows[row] = byKind
}

func (rows paymentRows) inOrder() []wire.PaymentFigures {
	figures := make([]wire.PaymentFigures, 0, len(rows))
	for row, byKind := range rows {
		f := wire.PaymentFigures{
			Date: row.date, Currency: row.currency, Method: row.method,
			Payments: byKind[booking.PaymentMovement], Refunds: byKind[booking.RefundMovement],
			Corrections: byKind[booking.CorrectionMovement], Disputes: byKind[booking.DisputeMovement],
		}
		f.Net = f.Payments + f.Refunds + f.Corrections + f.Disputes
		figures = append(figures, f)
	}
	slices.SortFunc(figures, func(a, b wire.PaymentFigures) int {
		return cmp.Or(cmp.Compare(a.Date, b.Date), cmp.Compare(a.Currency, b.Currency), cmp.Compare(a.Method, b.Method))
	})
	return figures
}

func paymentsCSV(out io.Writer, report wire.PaymentsReport) error {
	return writeCSV(out, report.Days, func(f wire.PaymentFigures) []cell {
		money := func(column string, amount int64) cell { return cell{column, rules.DecimalMoney(amount, f.Currency)} }
		return []cell{
			{"date", f.Date}, {"currency", f.Currency}, {"method", f.Method},
			money("payments", f.Payments), money("refunds", f.Refunds), money("corrections", f.Corrections),
			money("disputes", f.Disputes), money("net", f.Net),
		}
	})
}
