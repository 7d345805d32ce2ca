package hotel

import (
	"cmp"
	"slices"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/rules"
)

// night returns the manager's rules for a night.
func night(room *venue.Room, day venue.Day) venue.Night {
	byEnd := func(s venue.Season, end venue.Day) int { return cmp.Compare(s.To, end) }
	i, _ := slices.BinarySearchFunc(room.Calendar, day+1, byEnd)
	if i < len(room.Calendar) && room.Calendar[i].From <= day {
		return room.Calendar[i].Night
	}
	return venue.Night{}
}

// inOrder is how many rooms can be slept in, and limit how many may be sold.
func inOrder(room *venue.Room, n venue.Night) int32 { return max(int32(room.Quantity)-n.OutOfOrder, 0) }
func limit(room *venue.Room, n venue.Night) int32   { return inOrder(room, n) + n.Overbook }

// ParseRange checks the nights that a calendar is read or edited for.
func ParseRange(c *rules.Check, fromText, toText string) (from, to venue.Day) {
	from, to = c.Day("from", fromText), c.Day("to", toText)
	if to <= from || to-from > rules.MaxHorizonDays+1 {
		c.Note(reason.RangeOfDays(rules.MaxHorizonDays + 1))
	}
	return from, to
}

// Calendar returns a room type's nights from one up to, not including, another.
func (r *Rules) Calendar(room *venue.Room, counters *inventory.Counters, from, to venue.Day, now int64) wire.Calendar {
	today := r.Zone.Day(now)
	taken := make([]int32, to-from)
	counters.Read(inventory.Class(room.Number), inventory.Unit(from), taken)
	nights, prices := make([]wire.Night, len(taken)), r.pricing(room, today)
	for i := range nights {
		day := from + venue.Day(i)
		n := night(room, day)
		nights[i] = wire.Night{
			Date: rules.FormatDay(day), TotalQty: room.Quantity, TotalReserved: int(taken[i]),
			Price: prices.price(day, n, taken[i]), PriceSet: n.Priced, PriceReason: prices.reason(day, n, taken[i]),
			StopSell: n.StopSell, MinStay: int(n.MinStay), MaxStay: int(n.MaxStay),
			ClosedToArrival: n.NoArrival, ClosedToDeparture: n.NoDeparture,
			OutOfOrder: int(n.OutOfOrder), Overbooking: int(n.Overbook),
		}
		if room.Active && !n.StopSell && day >= today && day <= today+venue.Day(r.Venue.HorizonDays) {
			nights[i].Left = int(max(limit(room, n)-taken[i], 0))
		}
	}
	return wire.Calendar{Nights: nights}
}

// Edit is a checked change to a calendar.
type Edit struct {
	From, To venue.Day
	weekdays []int // counted from Thursday, as days since 1970 are
	given    *wire.CalendarEdit
}

// ParseEdit checks a change to a calendar.
func ParseEdit(given *wire.CalendarEdit, currency string) (Edit, *refusal.Refusal) {
	var c rules.Check
	edit := Edit{given: given}
	edit.From, edit.To = ParseRange(&c, given.From, given.To)
	if given.Weekdays != nil && (len(given.Weekdays) < 1 || len(given.Weekdays) > 7) {
		c.Note(reason.WeekdaysCount())
	}
	edit.weekdays = c.Weekdays("weekdays", given.Weekdays)
	if given.Price != nil {
		c.Amount("price", *given.Price, 0, MaxPrice, currency)
		if given.ClearPrice {
			c.Note(reason.NotBoth("price", "clear_price"))
		}
	}
	c.Optional("min_stay", given.MinStay, 0, 0, booking.MaxNights)
	c.Optional("max_stay", given.MaxStay, 0, 0, booking.MaxNights)
	c.Optional("out_of_order", given.OutOfOrder, 0, 0, maxRooms)
	c.Optional("overbooking", given.Overbooking, 0, 0, maxRooms)
	return edit, c.Refusal
}

// keptNights is how far back a calendar goes. No stay that is under way can include an earlier night.
const keptNights = booking.MaxNights

// Apply returns a room type's calendar with the edit made.
func (e Edit) Apply(room *venue.Room, today venue.Day) (calendar []venue.Season, refused *refusal.Refusal) {
	first, end := today-keptNights, today+rules.MaxHorizonDays+2
	if e.From < first || e.To > end {
		return nil, reason.OutsideCalendar(first, end-1)
	}
	for day := first; day < end; day++ {
		n := night(room, day)
		if day >= e.From && day < e.To && (e.weekdays == nil || slices.Contains(e.weekdays, int(day%7))) {
			e.set(&n)
			if n.MaxStay != 0 && n.MinStay > n.MaxStay {
				return nil, reason.MinStayAboveMax(day)
			}
		}
		if last := len(calendar) - 1; last >= 0 && calendar[last].To == day && calendar[last].Night == n {
			calendar[last].To++
		} else if n != (venue.Night{}) {
			calendar = append(calendar, venue.Season{From: day, To: day + 1, Night: n})
		}
	}
	return calendar, nil
}

func (e Edit) set(n *venue.Night) {
	flag := func(rule, value *bool) {
		if value != nil {
			*rule = *value
		}
	}
	number := func(rule *int32, value *int) {
		if value != nil {
			*rule = int32(*value)
		}
	}
	if e.given.Price != nil {
		n.Priced, n.Price = true, *e.given.Price
	} else if e.given.ClearPrice {
		n.Priced, n.Price = false, 0
	}
	flag(&n.StopSell, e.given.StopSell)
	flag(&n.NoArrival, e.given.ClosedToArrival)
	flag(&n.NoDeparture, e.given.ClosedToDeparture)
	number(&n.MinStay, e.given.MinStay)
	number(&n.MaxStay, e.given.MaxStay)
	number(&n.OutOfOrder, e.given.OutOfOrder)
	number(&n.Overbook, e.given.Overbooking)
}
