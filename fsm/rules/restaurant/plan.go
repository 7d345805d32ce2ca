package restaurant

import (
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/rules"
)

// A table that nobody closes is completed this long after its end, which leaves
// the host until the next day to mark a no-show.
const closeAfterSeconds = 18 * 60 * 60

// Request asks for a table.
type Request struct {
	Start  int64
	Party  int
	Source booking.Source
	// Override records what really happened: no limit or closing time refuses it.
	Override bool
}

// Plan returns the terms on which a request can book, in order of preference.
func (r *Rules) Plan(request Request, now int64) ([]booking.Terms, *booking.Refusal) {
	b, refusal := r.bandFor(request)
	if refusal != nil {
		return nil, refusal
	}
	s, open := r.shiftAt(request.Start)
	if !open {
		s.day = r.Zone.Day(request.Start)
	}
	if refusal := r.checkTime(request, now); refusal != nil {
		return nil, refusal
	}
	switch {
	case request.Override:
	case !open:
		return nil, booking.Refuse(booking.Closed, "the restaurant is closed at %s", r.Zone.Format(request.Start))
	case request.Source != booking.WalkIn && request.Start > r.lastStart(s, b):
		return nil, booking.Refuse(booking.Closed, "%s is too late for a table: the restaurant closes at %s", r.Zone.Format(request.Start), r.Zone.Format(s.closes))
	}
	return r.options(request, b.seatings, booking.Terms{Day: s.day, End: request.Start + b.turnSeconds}), nil
}

func (r *Rules) bandFor(request Request) (*band, *booking.Refusal) {
	if i := r.band(request.Party); i >= 0 {
		return &r.bands[i], nil
	}
	largest := &r.bands[len(r.bands)-1]
	if request.Override {
		return largest, nil
	}
	return nil, booking.Refuse(booking.PartyTooLarge, "the largest party that this restaurant seats is %d", largest.largestParty)
}

// checkTime refuses a start that is not on sale now, whatever the hours.
func (r *Rules) checkTime(request Request, now int64) *booking.Refusal {
	start := request.Start
	switch {
	case request.Source == booking.WalkIn:
	case start%SlotSeconds != 0:
		return rules.Invalid("start must be on the quarter hour")
	case start < now && !(request.Override && start > now-closeAfterSeconds):
		return booking.Refuse(booking.Past, "%s has passed", r.Zone.Format(start))
	case r.beforeHorizon(start, now) < start:
		return booking.Refuse(booking.BeyondHorizon, "this restaurant books up to %d days ahead", r.horizonDays)
	case request.Override:
	case r.paused && request.Source == booking.Online:
		return booking.Refuse(booking.Paused, "this restaurant is not taking online bookings now; try calling it")
	case start < r.earliest(request.Source, now):
		return booking.Refuse(booking.ShortNotice, "this restaurant needs %d minutes' notice online; try calling it", r.noticeSeconds/60)
	}
	return nil
}

// options completes terms, which have their Day and End, once for each seating.
func (r *Rules) options(request Request, seatings []seating, terms booking.Terms) []booking.Terms {
	terms.Start, terms.Party, terms.Override = request.Start, request.Party, request.Override
	terms.FreeCancelUntil, terms.CloseAt = terms.Start, terms.End+closeAfterSeconds
	run := Slots{SlotOf(terms.Start), SlotFrom(terms.End)}
	options := make([]booking.Terms, len(seatings))
	for i, s := range seatings {
		terms.Claims = make([]inventory.Claim, 0, len(s.parts)+1)
		for _, p := range s.parts {
			terms.Claims = r.claim(terms.Claims, request.Source, p.class, run, p.tables)
		}
		terms.Claims = r.claim(terms.Claims, request.Source, covers, Slots{run.From, run.From + 1}, int32(request.Party))
		options[i] = terms
	}
	if request.Override {
		// Within the limits if that is possible, and past them only if not.
		options = append(options, unlimited(options[0]))
	}
	return options
}

func (r *Rules) claim(claims []inventory.Claim, source booking.Source, class inventory.Class, run Slots, quantity int32) []inventory.Claim {
	limits := make([]int32, run.To-run.From)
	r.limits(class, source, run.From, limits)
	return inventory.AppendClaims(claims, class, run.From, quantity, limits)
}

func unlimited(terms booking.Terms) booking.Terms {
	claims := make([]inventory.Claim, len(terms.Claims))
	for i, claim := range terms.Claims {
		claim.Limit = inventory.NoLimit
		claims[i] = claim
	}
	terms.Claims = claims
	return terms
}
