package restaurant

import (
	"cmp"
	"slices"

	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
)

// MaxWaitSeconds bounds the range of times that a party waits for, and how long one waits at the door.
const MaxWaitSeconds = 4 * 60 * 60

// Wait returns the terms under which a party waits for a start from the
// request's up to latest, and what it may be offered. It refuses a party that
// could be offered nothing.
func (r *Rules) Wait(request Request, latest, now int64) (booking.Terms, []booking.Offer, *refusal.Refusal) {
	if latest < request.Start || latest > request.Start+MaxWaitSeconds {
		return booking.Terms{}, nil, reason.WaitTooLong(MaxWaitSeconds / 3600)
	}
	var offers []booking.Offer
	var first *refusal.Refusal
	if request.Source == booking.WalkIn {
		offers, first = r.doorOffers(request, latest, now)
	} else {
		offers, first = r.timedOffers(request, latest, now)
	}
	if len(offers) == 0 {
		return booking.Terms{}, nil, cmp.Or(first, reason.NoQuarterHourInWait())
	}
	terms := booking.Terms{Day: offers[0].Terms.Day, Start: request.Start, End: offers[len(offers)-1].Terms.End, Party: request.Party}
	return terms, offers, nil
}

// timedOffers has each start in the range, for as long as it could be booked.
func (r *Rules) timedOffers(request Request, latest, now int64) (offers []booking.Offer, first *refusal.Refusal) {
	for slot := SlotFrom(request.Start); slot <= SlotOf(latest); slot++ {
		request.Start = StartOf(slot)
		options, refused := r.Plan(request, now)
		first = cmp.Or(first, refused)
		for _, terms := range options {
			offers = append(offers, booking.Offer{Until: request.Start - r.earliest(request.Source, 0) + 1, Terms: terms})
		}
	}
	return offers, first
}

// doorOffers has a table during each slot until the doors shut. The party may
// sit down at the slot's very end, and still has a whole turn.
func (r *Rules) doorOffers(request Request, latest, now int64) (offers []booking.Offer, _ *refusal.Refusal) {
	b, refused := r.bandFor(request)
	for slot := SlotOf(now); slot <= SlotOf(latest) && refused == nil; slot++ {
		request.Start = max(StartOf(slot), now)
		terms := booking.Terms{Start: request.Start}
		if terms.Day, refused = r.checkHours(request, b); refused != nil {
			break
		}
		terms.End = StartOf(slot+1) + b.turnSeconds
		for _, option := range r.options(request, b.seatings, terms, slot) {
			offers = append(offers, booking.Offer{From: StartOf(slot), Until: StartOf(slot + 1), Terms: option})
		}
	}
	return offers, refused
}

// Quote returns when a party at the door can expect its table, if at all, and
// takes that table from the counters so that the next party's quote allows for it.
func Quote(wait *booking.Wait, counters *inventory.Counters) (at int64, ok bool) {
	i := slices.IndexFunc(wait.Offers, func(offer booking.Offer) bool {
		_, fits := counters.Fits(nil, offer.Terms.Claims)
		return fits
	})
	if i < 0 {
		return 0, false
	}
	counters.Swap(nil, wait.Offers[i].Terms.Claims)
	return wait.Offers[i].From, true
}
