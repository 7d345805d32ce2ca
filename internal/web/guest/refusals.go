package guest

import (
	"errors"
	"strings"

	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/service/reservations"
	"github.com/maitred/maitred/internal/web"
)

// showsRefusal is Request.Refused in a guest's words. The service's own are for programmers.
func showsRefusal(r *web.Request, err error) bool {
	if !r.Refused(err) {
		return false
	}
	refused, _ := errors.AsType[*refusal.Refusal](err)
	more, _ := errors.AsType[*reservations.Explained](err)
	switch refused.Code {
	case refusal.SoldOut:
		if r.Problem = "That time is full."; more != nil && more.Night != "" {
			r.Problem = "That room is full on the night of " + web.Format(web.TypedDate(more.Night), "Monday 2 January") + "."
		}
	case refusal.PriceChanged:
		r.Problem = "The price has changed, so nothing was done. Please look at the new one."
	case refusal.KeyReused:
		r.Problem = "This form has been sent before with other answers. Check your bookings before you send it again."
	case refusal.BeyondHorizon:
		r.Problem = "Bookings are not open that far ahead."
	case refusal.ShortNotice:
		r.Problem = "That is too soon to book online. Choose a later time, or call the restaurant."
	case refusal.Invalid:
		r.Problem = web.Sentence(strings.NewReplacer(
			"guest.", "", "start_date", "check-in", "end_date", "check-out", "qty", "rooms", "q:", "your search:",
			"q ma", "your search ma", "q mu", "your search mu", "party must", "guests must", "at must", "time must",
		).Replace(refused.Detail))
	}
	return true
}

// alternatives are the open times nearest to one that was refused.
func alternatives(err error) []reservations.OpenTime {
	if more, ok := errors.AsType[*reservations.Explained](err); ok {
		return more.Alternatives
	}
	return nil
}
