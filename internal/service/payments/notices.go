package payments

import (
	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/internal/service/reservations"
)

// notePayment takes a notice through the life cycle, whichever service it is from.
func notePayment(call *service.Call, id string, body any, notice *booking.Payment) (reservations.Reservation, error) {
	return reservations.Amend(call, id, booking.NotePayment, body, func(r reservations.Subject, amend *fsm.Amend) *refusal.Refusal {
		amend.Notice = notice
		if r.CancelReason == booking.Expired && r.Stay != nil && r.Entry.Listed() {
			amend.Options = r.Entry.Hotel.Revive(r.Terms, r.Now)
		}
		return nil
	})
}

// WaiveFee lets a diner off the no-show fee for good, and refunds it if it has been charged.
func WaiveFee(call *service.Call, id string) (reservations.Reservation, error) {
	return reservations.Amend(call, id, booking.WaiveFee, nil, func(r reservations.Subject, _ *fsm.Amend) *refusal.Refusal {
		if r.FeeStatus() == booking.CardAwaited {
			return reason.NoCardNoFee()
		}
		return nil
	})
}

// Pay records a payment service's notice.
func Pay(call *service.Call, id string, given *wire.Notice) (reservations.Reservation, error) {
	var c rules.Check
	notice := &booking.Payment{Reference: c.Name("reference", given.Reference, 200)}
	switch given.Outcome {
	case "succeeded":
		notice.Status = booking.Paid
	case "failed":
		notice.Status = booking.Failed
	case "refunded":
		notice.Status = booking.Refunded
	default:
		c.Note(reason.NotOneOf("outcome", []string{"succeeded", "failed", "refunded"}))
	}
	if c.Refusal != nil {
		return reservations.Reservation{}, c.Refusal
	}
	doc, err := notePayment(call, id, given, notice)
	if !call.Can(service.SeeGuest, "") {
		doc.Guest, doc.Notes, doc.Occasion = wire.Guest{}, "", ""
	}
	return doc, err
}
