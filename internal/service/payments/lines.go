package payments

import (
	"cmp"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/internal/service/reservations"
)

// The longest texts that staff may write on a bill, in characters.
const maxReference, maxLineName, maxReason = 200, 100, 200

// Adjust adds a manager's line to a bill, or the line that brings it to a new total.
func Adjust(call *service.Call, id string, given *wire.Adjustment) (reservations.Reservation, error) {
	var c rules.Check
	line := booking.Line{Kind: booking.ExtraLine, Name: c.Text("name", given.Name, maxLineName)}
	why := c.Name("reason", given.Reason, maxReason)
	if given.Currency != "" {
		c.Currency(given.Currency)
	}
	switch {
	case given.Total != nil && given.Amount != nil:
		c.Note(reason.NotBoth("amount", "total"))
	case given.Total != nil && line.Name != "":
		c.Note(reason.NotBoth("name", "total"))
	case given.Total != nil:
		line.Kind = booking.AdjustmentLine
	case given.Amount == nil || *given.Amount == 0:
		c.Note(reason.Required("amount"))
	case line.Name == "":
		c.Note(reason.Required("name"))
	}
	if c.Refusal != nil {
		return reservations.Reservation{}, c.Refusal
	}
	plan := func(r reservations.Subject, amend *fsm.Amend) (refused *refusal.Refusal) {
		line.Amount, refused = amountOfLine(r.Reservation, given)
		amend.Line, amend.Currency, amend.Reason = &line, given.Currency, why
		return refused
	}
	return reservations.Amend(call, id, booking.Adjust, given, plan)
}

// amountOfLine checks an adjustment against the bill that it is for. Apply checks that the bill can take the amount.
func amountOfLine(r *booking.Reservation, given *wire.Adjustment) (int64, *refusal.Refusal) {
	var c rules.Check
	currency := cmp.Or(r.Currency(), given.Currency)
	calledOff := r.Status == booking.Cancelled || r.Status == booking.NoShow
	switch {
	case currency == "":
		return 0, reason.Required("currency")
	case given.Currency != "" && given.Currency != currency:
		return 0, reason.OtherCurrency(currency)
	case r.Status == booking.Reserved && !r.AwaitsPayment():
		return 0, reason.HoldHasNoBill()
	case calledOff && (given.Total != nil || *given.Amount > 0):
		return 0, reason.OnlyCreditsAfterCancelling()
	case given.Total == nil:
		amount := c.Amount("amount", *given.Amount, -booking.MaxAmount, booking.MaxAmount, currency)
		return amount, c.Refusal
	case *given.Total == r.Total():
		return 0, reason.TotalUnchanged(refusal.Money{Minor: r.Total(), Currency: currency})
	}
	total := c.Amount("total", *given.Total, 0, booking.MaxAmount, currency)
	return r.AmountToReach(total), c.Refusal
}
