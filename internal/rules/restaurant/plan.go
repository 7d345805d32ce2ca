package restaurant

import (
	"slices"

	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/rules"
)

// Request asks for a table.
type Request struct {
	Start  int64
	Party  int
	Source booking.Source
	// Tables names the tables, if the host has chosen them.
	Tables []string
	// Override records what really happened: no limit or closing time refuses it.
	Override bool
}

// Plan returns the terms on which a request can book, in order of preference.
func (r *Rules) Plan(request Request, now int64) ([]booking.Terms, *refusal.Refusal) {
	b, refused := r.bandFor(request)
	if refused == nil {
		refused = r.checkTime(request, now)
	}
	if refused != nil {
		return nil, refused
	}
	day, refused := r.checkHours(request, b)
	if refused != nil {
		return nil, refused
	}
	terms := booking.Terms{Day: day, Start: request.Start, End: request.Start + b.turnSeconds}
	return r.options(request, b.seatings, terms, SlotOf(request.Start)), nil
}

// bandFor returns a party's band, with only the named tables if there are any.
func (r *Rules) bandFor(request Request) (*band, *refusal.Refusal) {
	largest := &r.bands[len(r.bands)-1]
	b := largest
	if i := r.band(request.Party); i >= 0 {
		b = &r.bands[i]
	}
	if len(request.Tables) == 0 {
		if request.Party > b.largestParty && !request.Override {
			return nil, reason.PartyTooLarge(largest.largestParty)
		}
		return b, nil
	}
	named, refused := r.named(request.Tables)
	if refused == nil && request.Party > named.seats && !request.Override {
		refused = reason.NamedTablesTooSmall(named.seats)
	}
	return &band{turnSeconds: b.turnSeconds, seatings: []seating{named}}, refused
}

// checkTime refuses a start that is not on sale now, whatever the hours.
func (r *Rules) checkTime(request Request, now int64) *refusal.Refusal {
	start := request.Start
	switch {
	case request.Source == booking.WalkIn:
	case start%SlotSeconds != 0:
		return reason.NotQuarterHour()
	case start < now && !(request.Override && start > now-rules.CloseAfterSeconds):
		return reason.TimePassed(r.Zone.Time(start))
	case r.beforeHorizon(start, now) < start:
		return reason.TableBeyondHorizon(int(r.horizonDays))
	case request.Override:
	case r.paused && request.Source == booking.Online:
		return reason.OnlinePaused()
	case start < r.earliest(request.Source, now):
		return reason.ShortNotice(int(r.noticeSeconds / 60))
	}
	return nil
}

// checkHours returns the service day to which a start belongs.
func (r *Rules) checkHours(request Request, b *band) (venue.Day, *refusal.Refusal) {
	s, open := r.shiftAt(request.Start)
	switch {
	case !open && request.Override:
		return r.Zone.Day(request.Start), nil
	case !open:
		return 0, reason.ClosedAt(r.Zone.Time(request.Start))
	case request.Source != booking.WalkIn && !request.Override && request.Start > r.lastStart(s, b):
		return 0, reason.TooLateForTable(r.Zone.Time(request.Start), r.Zone.Time(s.closes))
	}
	return s.day, nil
}

// options returns a completed copy of terms for each seating. The terms that it is given have
// their day, start and end, and any claims on the slots before from.
func (r *Rules) options(request Request, seatings []seating, terms booking.Terms, from inventory.Unit) []booking.Terms {
	terms.Party, terms.Tables, terms.Override = request.Party, request.Tables, request.Override
	terms.FreeCancelUntil, terms.CloseAt = terms.Start, terms.End+rules.CloseAfterSeconds
	terms.RemindAt = r.Zone.At(terms.Day-1, booking.RemindMinutes)
	first, past := SlotOf(terms.Start), terms.Claims
	run := Slots{from, max(from, SlotFrom(terms.End))}
	options := make([]booking.Terms, len(seatings))
	for i, s := range seatings {
		terms.Claims = append(make([]inventory.Claim, 0, len(past)+len(s.parts)+1), past...)
		for _, p := range s.parts {
			terms.Claims = r.claim(terms.Claims, request.Source, p.class, run, p.tables)
		}
		terms.Claims = r.claim(terms.Claims, request.Source, covers, Slots{first, first + 1}, int32(request.Party))
		options[i] = terms
	}
	if request.Override {
		// Within the limits if that is possible, and past them only if not.
		options = append(options, unlimited(options[0]))
	}
	return options
}

func (r *Rules) claim(
	claims []inventory.Claim, source booking.Source, class inventory.Class, run Slots, quantity int32,
) []inventory.Claim {
	limits := make([]int32, run.To-run.From)
	r.limits(class, source, run.From, limits)
	return inventory.AppendClaims(claims, class, run.From, quantity, limits)
}

func unlimited(terms booking.Terms) booking.Terms {
	terms.Claims = slices.Clone(terms.Claims)
	for i := range terms.Claims {
		terms.Claims[i].Limit = inventory.NoLimit
	}
	return terms
}
