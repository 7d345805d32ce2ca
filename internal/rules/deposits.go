package rules

import (
	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
)

const (
	// MaxCancelHours is the longest before its start that a booking can stop being free to cancel.
	MaxCancelHours = MaxHorizonDays * 24
	maxCancelSteps = 10
	// PayWithinHours is how long a phone booking is held for its payment, unless the venue says otherwise.
	PayWithinHours = 24
)

// Share checks a part of a price. A table has no nights, so its mostNights is zero.
func (c *Check) Share(field string, given wire.Share, mostNights int) venue.Share {
	switch {
	case given.Nights == 0:
		c.Number(field+".percent", given.Percent, 1, 100)
	case mostNights == 0:
		c.Note(reason.TableHasNoNights(field))
	case given.Percent != 0:
		c.Note(reason.NotBoth(field+".percent", field+".nights"))
	default:
		c.Number(field+".nights", given.Nights, 1, mostNights)
	}
	return venue.Share(given)
}

// Cancellation checks cancellation terms, whose steps come earliest first.
func (c *Check) Cancellation(field string, given []wire.CancelStep, mostNights int) (steps []venue.CancelStep) {
	c.Count(field, len(given), maxCancelSteps)
	for i, doc := range given {
		if doc.HoursBefore == nil {
			c.Note(reason.Required(field + ".hours_before"))
		}
		step := venue.CancelStep{
			Hours: c.OptionalDuration(field+".hours_before", doc.HoursBefore, 0, 0, MaxCancelHours, refusal.Hours),
			Keep:  c.Share(field, doc.Share, mostNights),
		}
		if i > 0 && !follows(step, steps[i-1]) {
			c.Note(reason.CancelStepsOutOfOrder(field))
		}
		steps = append(steps, step)
	}
	return steps
}

// follows reports whether a step is later than another and keeps more, as far as their shares can be compared.
func follows(step, earlier venue.CancelStep) bool {
	keepsMore := step.Keep.Percent > earlier.Keep.Percent || step.Keep.Nights > earlier.Keep.Nights
	return step.Hours < earlier.Hours && keepsMore
}

// CancellationDocument is the reverse of Cancellation.
func CancellationDocument(steps []venue.CancelStep) (docs []wire.CancelStep) {
	for _, step := range steps {
		docs = append(docs, wire.CancelStep{HoursBefore: new(step.Hours), Share: wire.Share(step.Keep)})
	}
	return docs
}

// SecondsToPay returns how long a phone booking is held while its guest pays by link: for some hours,
// or until its start if that is sooner, and always for an hour.
func SecondsToPay(hours int, start, now int64) int64 {
	const hour = 60 * 60
	return max(min(int64(hours)*hour, start-now), hour)
}
