// Package restaurant turns requests for tables into claims, and counters into open times.
//
// Both come from the same three sources: the hours, a party's band, and the
// limits. So a time is offered exactly when it would book.
package restaurant

import (
	"cmp"
	"math"
	"slices"

	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/codec"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/rules/restaurant/hours"
)

// A slot is a UTC quarter hour.
const (
	SlotSeconds = 15 * 60
	SlotsPerDay = rules.DaySeconds / SlotSeconds
)

// SlotOf returns the slot that holds an instant.
func SlotOf(instant int64) inventory.Unit { return inventory.Unit(instant / SlotSeconds) }

// SlotFrom returns the first slot that begins at or after an instant.
func SlotFrom(instant int64) inventory.Unit { return SlotOf(instant + SlotSeconds - 1) }

// StartOf returns the instant at which a slot begins.
func StartOf(slot inventory.Unit) int64 { return int64(slot) * SlotSeconds }

// The class of a table size is its number of seats. Covers counts the guests
// who start in a slot, even without pacing, so that pacing is right from the
// moment when it is turned on.
const covers inventory.Class = 0

// Rules is one version of a restaurant, ready to use. It never changes.
type Rules struct {
	// What a search reads comes first, to share a cache line.
	Zone rules.Zone
	// usualBands has each small party's band, plus one, so that a search need not read the bands.
	usualBands    [16]uint8
	noticeSeconds int64
	horizonDays   int
	paused, paced bool

	// A booking reads these. On a large book each pointer that it follows is a wait
	// for memory, so they are inline, or shared by the restaurants that are alike.
	bands []band
	hours *hours.Hours
	// optional is read for the rules that most restaurants leave off, and then is noOptions.
	optional *venue.Restaurant
	sizes    []size
	sizeRoom [4]size

	Venue   *venue.Venue
	special []*hours.Hours // for each of the venue's SpecialDays
}

var noOptions venue.Restaurant

// size is how many tables of a class there are, and how many of them can be booked ahead.
type size struct{ class, count, ahead uint16 }

// band is a run of party sizes that get the same tables for the same time.
type band struct {
	largestParty int
	turnSeconds  int64
	// seatings is in order of preference.
	seatings []seating
	// classes are the table sizes in the seatings.
	classes []inventory.Class
	// plain means that the only seating is one table, as it is by default.
	plain bool
}

// seating is one way to seat a party: a table, or several joined.
type seating struct {
	seats int
	parts []part
}

type part struct {
	class  inventory.Class
	tables int32
}

// Compile prepares a stored restaurant.
func Compile(v *venue.Venue, zones *rules.Zones) (*Rules, *refusal.Refusal) {
	return new(Shared).Compile(new(Rules), v, zones)
}

// Shared has the parts that restaurants have in common. It is for one goroutine, and the zero value is ready.
type Shared struct {
	hours map[string]*hours.Hours
	bands map[string][]band
}

// Compile is the function of that name, into memory that the caller provides.
func (s *Shared) Compile(r *Rules, v *venue.Venue, zones *rules.Zones) (*Rules, *refusal.Refusal) {
	stored := v.Restaurant
	if !withinLimits(v) {
		return nil, reason.RestaurantOutsideLimits()
	}
	zone, refused := zones.Of(v)
	if refused != nil {
		return nil, refused
	}
	const mostShared = 1 << 16
	if s.hours == nil || len(s.hours)+len(s.bands) > mostShared {
		s.hours, s.bands = map[string]*hours.Hours{}, map[string][]band{}
	}
	*r = Rules{
		Zone: zone, Venue: v, bands: s.bandsOf(stored), horizonDays: v.HorizonDays, optional: &noOptions, sizes: r.sizeRoom[:0],
		noticeSeconds: int64(stored.MinNoticeMinutes) * 60, paused: stored.OnlinePaused, paced: stored.CoversPerSlot > 0,
	}
	takesMoney := stored.Card != nil || stored.Deposit != nil || len(stored.Menus) > 0
	hasDates := len(stored.Holidays)+len(stored.SpecialDays)+len(stored.Blocks) > 0
	if r.paced || stored.LastSeatingMinutes != 0 || takesMoney || hasDates {
		r.optional = stored
	}
	for _, t := range stored.Tables {
		r.sizes = append(r.sizes, size{uint16(t.Seats), uint16(t.Count), uint16(t.Count - t.WalkIn)})
	}
	for party := range r.usualBands {
		r.usualBands[party] = uint8(r.findBand(party) + 1)
	}
	r.hours, refused = s.hoursOf("hours", stored.Hours)
	if refused != nil {
		return nil, refused
	}
	for _, days := range stored.SpecialDays {
		special, refused := s.hoursOf("special_days.hours", days.Hours)
		if refused != nil {
			return nil, refused
		}
		r.special = append(r.special, special)
	}
	return r, nil
}

func (s *Shared) hoursOf(field, text string) (*hours.Hours, *refusal.Refusal) {
	if s.hours[text] == nil {
		parsed, err := hours.ParseField(field, text)
		if err != nil {
			return nil, err.(*refusal.Refusal)
		}
		s.hours[text] = parsed
	}
	return s.hours[text], nil
}

func (s *Shared) bandsOf(stored *venue.Restaurant) []band {
	// Bands depend only on these fields, so their encoding is the key under which bands are shared.
	layout := &venue.Restaurant{
		TurnMinutes: stored.TurnMinutes, Turns: stored.Turns, Joins: stored.Joins, LargerSizes: stored.LargerSizes,
	}
	for _, t := range stored.Tables {
		layout.Tables = append(layout.Tables, venue.TableSize{Seats: t.Seats})
	}
	key := string(codec.Append(nil, layout))
	if s.bands[key] == nil {
		s.bands[key] = bands(layout)
	}
	return s.bands[key]
}

// withinLimits checks the values that index arrays. Parse lets nothing else through,
// but a later release may, and applying its venue must not stop this node.
func withinLimits(v *venue.Venue) bool {
	stored := v.Restaurant
	badTurn := func(minutes int) bool { return minutes < 1 || minutes > maxTurnMinutes }
	badSeats := func(seats int) bool { return seats < 1 || seats > MaxParty }
	unknown := func(seats int) bool { return sizeOf(stored.Tables, seats) == nil }
	return v.HorizonDays >= 0 && v.HorizonDays <= rules.MaxHorizonDays && len(stored.Tables) > 0 &&
		!badTurn(stored.TurnMinutes) &&
		!slices.ContainsFunc(stored.Tables, func(t venue.TableSize) bool {
			return badSeats(t.Seats) || t.WalkIn < 0 || t.Count < t.WalkIn || t.Count > math.MaxUint16
		}) &&
		!slices.ContainsFunc(stored.Turns, func(t venue.Turn) bool { return badTurn(t.Minutes) }) &&
		!slices.ContainsFunc(stored.Joins, func(j venue.Join) bool {
			return badSeats(j.Seats) || slices.ContainsFunc(j.Tables, unknown)
		})
}

func bands(stored *venue.Restaurant) (all []band) {
	var seatings []seating
	for _, size := range stored.Tables {
		seatings = append(seatings, seating{size.Seats, joined([]int{size.Seats})})
	}
	for _, join := range stored.Joins {
		seatings = append(seatings, seating{join.Seats, joined(join.Tables)})
	}
	slices.SortStableFunc(seatings, func(a, b seating) int { return cmp.Compare(a.seats, b.seats) })

	for party := 1; len(seatings) > 0; {
		b := band{largestParty: seatings[0].seats, turnSeconds: int64(stored.TurnMinutes) * 60}
		for _, turn := range stored.Turns {
			if turn.FromParty <= party {
				b.turnSeconds = int64(turn.Minutes) * 60
			} else {
				b.largestParty = min(b.largestParty, turn.FromParty-1)
			}
		}
		b.seatings = smallest(seatings, 1+stored.LargerSizes)
		for _, s := range b.seatings {
			for _, p := range s.parts {
				if !slices.Contains(b.classes, p.class) {
					b.classes = append(b.classes, p.class)
				}
			}
		}
		b.plain = len(b.seatings) == 1 && len(b.classes) == 1 && slices.Equal(b.seatings[0].parts, []part{{b.classes[0], 1}})
		all, party = append(all, b), b.largestParty+1
		for len(seatings) > 0 && seatings[0].seats < party {
			seatings = seatings[1:]
		}
	}
	return all
}

// smallest returns the seatings of the first few sizes.
func smallest(seatings []seating, sizes int) []seating {
	for i := 1; i < len(seatings); i++ {
		if seatings[i].seats != seatings[i-1].seats {
			sizes--
			if sizes == 0 {
				return seatings[:i]
			}
		}
	}
	return seatings
}

func joined(sizes []int) (parts []part) {
	for _, seats := range slices.Sorted(slices.Values(sizes)) {
		if last := len(parts) - 1; last >= 0 && parts[last].class == inventory.Class(seats) {
			parts[last].tables++
		} else {
			parts = append(parts, part{inventory.Class(seats), 1})
		}
	}
	return parts
}

// band returns the number of a party's band, or -1 if nothing seats it.
func (r *Rules) band(party int) int {
	if party < len(r.usualBands) {
		return int(r.usualBands[party]) - 1
	}
	return r.findBand(party)
}

func (r *Rules) findBand(party int) int {
	for i := range r.bands {
		if party <= r.bands[i].largestParty {
			return i
		}
	}
	return -1
}

// limits fills in, from a slot on, how high a booking may raise a class's counters.
func (r *Rules) limits(class inventory.Class, source booking.Source, from inventory.Unit, limits []int32) {
	limit := 0
	if class > MaxParty {
		limit = 1 // a named table
	} else if class == covers {
		limit = r.optional.CoversPerSlot
		if !r.paced || source == booking.WalkIn {
			limit = math.MaxInt32
		}
	} else if i := slices.IndexFunc(r.sizes, func(s size) bool { return inventory.Class(s.class) == class }); i >= 0 {
		limit = int(r.sizes[i].ahead)
		if source == booking.WalkIn {
			limit = int(r.sizes[i].count)
		}
	}
	// Each block is entered only where it begins and ends, and the limits are then summed.
	clear(limits)
	end := inventory.Unit(len(limits))
	for i := range r.optional.Blocks {
		block := &r.optional.Blocks[i]
		if block.Seats != int(class) {
			continue
		}
		first, past := max(SlotOf(block.Start)-from, 0), SlotFrom(block.End)-from
		if first >= min(past, end) {
			continue
		}
		limits[first] -= int32(block.Count)
		if past < end {
			limits[past] += int32(block.Count)
		}
	}
	level := int32(limit)
	for i, change := range limits {
		level += change
		limits[i] = level
	}
}

// Dropped returns the classes that these rules have and next does not.
func (r *Rules) Dropped(next *Rules) (classes []inventory.Class) {
	for _, size := range r.Venue.Restaurant.Tables {
		if sizeOf(next.Venue.Restaurant.Tables, size.Seats) == nil {
			classes = append(classes, inventory.Class(size.Seats))
		}
	}
	return classes
}
