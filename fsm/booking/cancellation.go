package booking

import (
	"cmp"
	"slices"

	"github.com/maitred/maitred/fsm/codec"
	"github.com/maitred/maitred/fsm/venue"
)

// CancelStep is one step of a booking's cancellation terms, and the instant from which it applies.
type CancelStep struct {
	Rule venue.CancelStep
	From int64
}

func (s *CancelStep) Fields(c *codec.Codec) {
	codec.Nested(c, 1, &s.Rule)
	codec.Int(c, 2, &s.From)
}

// Schedule dates a venue's cancellation steps for a booking that starts at an instant.
func Schedule(rules []venue.CancelStep, start int64) (steps []CancelStep) {
	for _, rule := range rules {
		steps = append(steps, CancelStep{Rule: rule, From: start - int64(rule.Hours)*60*60})
	}
	return steps
}

// Reschedule dates a booking's steps for a new start. A step that has begun keeps
// its date, so that moving a booking does not make it cheaper to cancel.
func Reschedule(old []CancelStep, start, now int64) (steps []CancelStep) {
	for _, step := range old {
		if step.From > now {
			step.From = start - int64(step.Rule.Hours)*60*60
		}
		steps = append(steps, step)
	}
	return steps
}

// HasCancelSteps reports whether the booking was sold with cancellation terms other than the default.
func (t *Terms) HasCancelSteps() bool { return t.Price != nil && len(t.Price.Cancellation) > 0 }

// CancelSteps returns the cancellation terms. The default is one step, which keeps everything.
func (t *Terms) CancelSteps() []CancelStep {
	if t.HasCancelSteps() {
		return t.Price.Cancellation
	}
	return []CancelStep{{Rule: venue.CancelStep{Keep: venue.Share{Percent: 100}}, From: t.FreeCancelUntil}}
}

// endOfTime is later than every cancellation step. A no-show counts as cancelling then.
const endOfTime = 1<<63 - 1

// CancellationCharge returns the most that the venue keeps if the guest cancels a booking at an instant.
// It never keeps more than was paid.
func (r *Reservation) CancellationCharge(at int64) (charge int64) {
	var least int64
	if r.Price != nil {
		least = min(r.Price.LeastKept-r.goodwill(), r.Total())
	}
	for _, step := range r.CancelSteps() {
		if step.From <= at {
			charge = max(charge, least, r.shareOfBill(step.Rule.Keep))
		}
	}
	return charge
}

// costOfCancelling returns what the venue would keep, of what has been paid, if the guest cancelled now.
func (r *Reservation) costOfCancelling(now int64) int64 {
	return min(r.CancellationCharge(now), r.Standing().Kept())
}

// Forfeit is how much the venue keeps if the guest cancels at or after an instant.
type Forfeit struct{ From, Keep int64 }

// Forfeits returns the booking's cancellation terms in money, in order of time. They cover
// what has been paid or is due in advance, so a booking with neither has none.
func (r *Reservation) Forfeits() (forfeits []Forfeit) {
	inAdvance := r.Standing().Kept() + r.Balance()
	if inAdvance == 0 || r.Status != Reserved && !r.Expected() {
		return nil
	}
	for _, step := range r.CancelSteps() {
		forfeits = append(forfeits, Forfeit{From: step.From, Keep: min(r.CancellationCharge(step.From), inAdvance)})
	}
	slices.SortFunc(forfeits, func(a, b Forfeit) int { return cmp.Compare(a.From, b.From) })
	forfeits = slices.DeleteFunc(forfeits, func(f Forfeit) bool { return f.Keep == 0 })
	return slices.CompactFunc(forfeits, func(a, b Forfeit) bool { return a.Keep == b.Keep })
}

// mostKept returns the most that the terms let the venue keep of a booking that has been cancelled or is a no-show.
func (r *Reservation) mostKept() int64 {
	switch {
	case r.Status == NoShow:
		return r.CancellationCharge(endOfTime)
	case r.CancelReason == ByGuest:
		return r.CancellationCharge(r.CancelledAt)
	}
	return 0
}

// WithChangeFee returns the terms of a change that the guest asks for. They have a fee for what the change
// gives up, and cost no less to cancel than the reservation does now.
func (r *Reservation) WithChangeFee(terms Terms, now int64) Terms {
	if r.Status == Reserved {
		return terms
	}
	changed := *r
	changed.Terms = r.addChangeFee(terms, now)
	// A step that keeps the first nights would keep less of a stay that now begins with cheaper ones, or fewer rooms.
	cost := r.costOfCancelling(now)
	if changed.HasCancelSteps() && changed.CancellationCharge(now) < cost {
		changed.Price = new(*changed.Price)
		changed.Price.LeastKept = cost + r.goodwill()
	}
	return changed.Terms
}

// addChangeFee charges as much as the cancellation terms would now keep of what new terms give up.
// Like a cancellation, that is no more than was paid, unless the guest is in the house.
func (r *Reservation) addChangeFee(terms Terms, now int64) Terms {
	if terms.Total() >= r.Terms.Total() {
		return terms
	}
	// Both prices are judged by the steps that apply before the change.
	changed := *r
	changed.Terms = terms
	changed.FreeCancelUntil = r.FreeCancelUntil
	price := Price{}
	if terms.Price != nil {
		price = *terms.Price
	}
	if r.Price != nil {
		changed.Price = new(*r.Price)
		changed.Price.Lines = price.Lines
	}
	fee := min(r.CancellationCharge(now)-changed.CancellationCharge(now), r.Terms.Total()-terms.Total())
	earlierFees := price.Line(ChangeFeeLine).Amount
	if r.Status != Arrived {
		fee = min(fee, r.Standing().Kept()-earlierFees)
	}
	// Credits could otherwise take the total below what cancelling costs.
	if cost := r.costOfCancelling(now); cost > 0 {
		fee = max(fee, changed.AmountToReach(cost))
	}
	if fee > 0 {
		terms.Price = price.With(Line{Kind: ChangeFeeLine, Amount: earlierFees + fee})
	}
	return terms
}

// applyTerms makes due whatever an action gives back. It runs before the status changes.
func (r *Reservation) applyTerms(action Action, now int64) {
	if len(r.Payments) == 0 {
		return
	}
	switch {
	case action == CancelByVenue, action == CancelByGuest && now < r.FreeCancelUntil:
		r.refundAll()
	case r.Status == Reserved && transitions[action].to == Cancelled:
		r.keepAtMost(0)
	case action == CancelByGuest:
		r.keepAtMost(r.CancellationCharge(now))
	case action == MarkNoShow:
		r.keepAtMost(r.CancellationCharge(endOfTime))
	}
}
