package export

import (
	"io"
	"iter"
	"strconv"
	"strings"

	"github.com/maitred/maitred/api/wire"
)

// Movement is one change of what a reservation has paid.
type Movement struct {
	At int64 `parquet:"at,timestamp(millisecond)"`
	// Date is on the venue's calendar.
	Date   int32  `parquet:"date,date"`
	Kind   string `parquet:"kind,dict"`
	Method string `parquet:"method,dict"`
	Amount int64  `parquet:"amount_minor"`
	// Reference is that of the payment.
	Reference string `parquet:"reference"`
}

// Payment is a movement, with the reference of its payment and its reservation.
type Payment struct {
	wire.Movement
	Reference string
	Of        *wire.Reservation
}

func (p *Payment) date() string {
	date, _, _ := strings.Cut(p.At, "T")
	return date
}

func (p *Payment) columns() Movement {
	return Movement{
		At: millis(p.At), Date: days(p.date()), Kind: p.Kind, Method: p.Method, Amount: p.Amount, Reference: p.Reference,
	}
}

func paymentsOf(r *wire.Reservation) (all []Payment) {
	if r.Payment == nil {
		return nil
	}
	for _, item := range r.Payment.Items {
		for _, m := range item.Movements {
			all = append(all, Payment{m, item.Reference, r})
		}
	}
	return all
}

func movementsOf(r *wire.Reservation) (movements []Movement) {
	for _, p := range paymentsOf(r) {
		movements = append(movements, p.columns())
	}
	return movements
}

// Payments is what a file of payments is written from. An error ends it, and the file is then incomplete.
type Payments = iter.Seq2[Payment, error]

// PaymentsBetween yields the movements from one date up to, not including, another. Either may be empty.
func PaymentsBetween(all Reservations, from, to string) Payments {
	return func(yield func(Payment, error) bool) {
		for r, err := range all {
			if err != nil {
				yield(Payment{}, err)
				return
			}
			for _, p := range paymentsOf(&r) {
				if within(p.date(), from, to) && !yield(p, nil) {
					return
				}
			}
		}
	}
}

type paymentRow struct {
	ReservationID string `parquet:"reservation_id"`
	VenueID       string `parquet:"venue_id,dict"`
	Source        string `parquet:"source,dict"`
	Test          bool   `parquet:"test"`
	Movement
	Currency string `parquet:"currency,dict"`
}

// PaymentsParquet writes a row for each movement, and returns how many.
func PaymentsParquet(to io.Writer, all Payments) (count int, err error) {
	return writeParquet(to, all, func(p *Payment) paymentRow {
		return paymentRow{p.Of.ID, venueOf(p.Of), p.Of.Source, p.Of.Test, p.columns(), p.Of.Currency}
	})
}

// PaymentsCSV writes a header and a line for each movement, and returns how many.
func PaymentsCSV(to io.Writer, all Payments) (count int, err error) {
	const header = "reservation_id,venue_id,source,test,at,date,kind,method,amount,currency,reference"
	return writeCSV(to, header, all, func(p *Payment) []string {
		// A negative amount is a number to a spreadsheet, so only what users wrote is guarded.
		return []string{
			Text(p.Of.ID), Text(venueOf(p.Of)), p.Of.Source, strconv.FormatBool(p.Of.Test),
			p.At, p.date(), p.Kind, p.Method, decimal(&p.Amount, p.Of.Currency), p.Of.Currency, Text(p.Reference),
		}
	})
}
