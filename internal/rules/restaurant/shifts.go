package restaurant

import (
	"cmp"
	"slices"
	"strings"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/rules/restaurant/hours"
)

const (
	maxShifts          = 10
	maxShiftHoursRunes = 200
)

// shift is a stored shift, ready to use.
type shift struct {
	*venue.Shift
	number int
	hours  *hours.Hours
}

func parseShifts(c *rules.Check, given []wire.Shift) (shifts []venue.Shift) {
	c.Count("shifts", len(given), maxShifts)
	if c.Refusal != nil {
		return nil
	}
	for _, s := range given {
		shift := venue.Shift{
			Name:  c.Name("shifts.name", s.Name, MaxNameLength),
			Hours: c.Name("shifts.hours", s.Hours, maxShiftHoursRunes),
			Turns: parseTurns(c, "shifts.turns", s.Turns),
			Card:  parseCardRule(c, "shifts.card", s.Card),

			Deposit:       parseDeposit(c, "shifts.deposit", s.Deposit),
			TurnMinutes:   c.OptionalDuration("shifts.turn_minutes", s.TurnMinutes, 0, 15, maxTurnMinutes, refusal.Minutes),
			CoversPerSlot: c.Optional("shifts.covers_per_slot", s.CoversPerSlot, 0, 0, maxCoversPerSlot),
			Unpaced:       s.CoversPerSlot != nil && *s.CoversPerSlot == 0,
		}
		shift.LastSeatingMinutes = c.Duration("shifts.last_seating_minutes", s.LastSeatingMinutes,
			0, maxTurnMinutes, refusal.Minutes)
		if slices.ContainsFunc(shifts, func(other venue.Shift) bool { return strings.EqualFold(other.Name, shift.Name) }) {
			c.Note(reason.ShiftTwice("shifts", shift.Name))
		}
		shifts = append(shifts, shift)
	}
	return shifts
}

func shiftDocument(s *venue.Shift) wire.Shift {
	doc := wire.Shift{
		Name: s.Name, Hours: s.Hours, Turns: turnDocuments(s.Turns), LastSeatingMinutes: s.LastSeatingMinutes,
		Card: cardRuleDocument(s.Card),
	}
	if s.TurnMinutes != 0 {
		doc.TurnMinutes = new(s.TurnMinutes)
	}
	if s.CoversPerSlot != 0 || s.Unpaced {
		doc.CoversPerSlot = new(s.CoversPerSlot)
	}
	if s.Deposit != nil {
		doc.Deposit = new(depositRuleDocument(s.Deposit))
	}
	return doc
}

// shiftAt returns the shift that holds an instant, or nil.
func (r *Rules) shiftAt(instant int64) *shift {
	if !r.hasShifts {
		return nil
	}
	return r.findShift(instant).shift
}

// shiftRun is a shift on one occasion. It ends so many minutes past a day's midnight.
type shiftRun struct {
	shift      *shift
	day        venue.Day
	endMinutes int
}

// findShift goes by the wall clock. Like the opening hours, a shift's hours may run past midnight.
func (r *Rules) findShift(instant int64) shiftRun {
	const dayMinutes = 24 * 60
	wall := (instant + r.Zone.Offset(instant)) / 60
	today := venue.Day(wall / dayMinutes)
	holidays := [2]bool{r.isHoliday(today), r.isHoliday(today - 1)}
	for i := range r.shifts {
		for back, holiday := range holidays {
			day, minute := today-venue.Day(back), int(wall%dayMinutes)+back*dayMinutes
			for _, span := range r.shifts[i].hours.On(int32(day), holiday) {
				if span.From <= minute && minute < span.To {
					return shiftRun{&r.shifts[i], day, span.To}
				}
			}
		}
	}
	return shiftRun{}
}

// ShiftAt returns the name of the shift that holds an instant, if any does.
func (r *Rules) ShiftAt(instant int64) string {
	if s := r.shiftAt(instant); s != nil {
		return s.Name
	}
	return ""
}

// SameService reports whether two tables start on one day and in one shift, and so are under the same rules.
func (r *Rules) SameService(a, b *booking.Terms) bool {
	return a.Day == b.Day && r.shiftAt(a.Start) == r.shiftAt(b.Start)
}

// byShift appends the parts of the openings that have starts within some slots, cut where the shift changes.
func (r *Rules) byShift(parts, openings []opening, within Slots) []opening {
	for _, o := range openings {
		first := len(parts)
		for slot := max(SlotFrom(o.from), within.From); slot < min(SlotFrom(o.to), within.To); slot++ {
			run := r.findShift(StartOf(slot))
			if len(parts) == first || parts[len(parts)-1].shiftRun != run {
				parts = append(parts, opening{day: o.day, from: StartOf(slot), closes: o.closes, shiftRun: run})
			}
			parts[len(parts)-1].to = min(o.to, StartOf(slot+1))
		}
	}
	return parts
}

// pacing fills in, from a slot on, how many guests may start in each.
func (r *Rules) pacing(from inventory.Unit, limits []int32) {
	for i := range limits {
		limits[i] = r.coversIn(r.shiftAt(StartOf(from + inventory.Unit(i))))
	}
}

// coversIn returns how many guests may start in each slot of a shift, which may be nil.
func (r *Rules) coversIn(s *shift) int32 {
	most := r.coversPerSlot
	if s != nil && (s.CoversPerSlot > 0 || s.Unpaced) {
		most = s.CoversPerSlot
	}
	return cmp.Or(int32(most), inventory.NoLimit)
}

// mostCovers returns a restaurant's highest pacing, or zero if it has none.
func mostCovers(stored *venue.Restaurant) int {
	most := stored.CoversPerSlot
	for i := range stored.Shifts {
		most = max(most, stored.Shifts[i].CoversPerSlot)
	}
	return most
}
