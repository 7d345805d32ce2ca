package reservations

import (
	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/internal/rules"
)

// describeMoney adds a reservation's bill, card and checkout to its document.
func describeMoney(doc *wire.Reservation, r *booking.Reservation, zone rules.Zone) {
	describeBill(doc, r, zone)
	if card := r.Card; card != nil {
		doc.Card = &wire.Card{
			Status: card.Status.String(), Fee: r.Fee(), Currency: card.Currency,
			FeeText: rules.FormatMoney(r.Fee(), card.Currency), Terms: rules.FeeTerms(r),
			Decline: card.Decline, DeclineCode: card.DeclineCode,
		}
		if card.Status == booking.FeeDue {
			doc.Card.ChargeAt = zone.Format(card.ChargeAt)
		}
	}
	switch checkout := r.Checkout; {
	case checkout == nil:
	case checkout.Closed:
		doc.Checkout = &wire.Checkout{Status: "closed", Failure: checkout.Failure}
	case checkout.URL == "":
		doc.Checkout = &wire.Checkout{Status: "opening"}
	default:
		doc.Checkout = &wire.Checkout{Status: "open", URL: checkout.URL}
	}
}
