package service

import (
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/registry"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/words"
)

// Zone returns a venue's time zone.
func (call *Call) Zone(v *venue.Venue) (rules.Zone, error) {
	zone, refused := call.Zones().Of(v)
	if refused != nil {
		return zone, reason.NodeLacksZone()
	}
	return zone, nil
}

// NoVenue refuses an ID that no venue of either kind has.
func NoVenue() *refusal.Refusal {
	return reason.NoSuchVenue()
}

// Kind tells restaurants from hotels, which share their IDs and their handling.
type Kind string

const (
	Restaurants Kind = "restaurant"
	Hotels      Kind = "hotel"
)

// KindOf returns a venue's kind.
func KindOf(v *venue.Venue) Kind {
	if v.Restaurant != nil {
		return Restaurants
	}
	return Hotels
}

// Usable refuses an entry, which may be nil, unless it is a listed venue of the kind.
func Usable(entry *registry.Entry, k Kind) *refusal.Refusal {
	if entry != nil && entry.Listed() && (entry.Hotel != nil) == (k == Hotels) {
		return nil // This path avoids loading the venue, which is a cache miss.
	}
	if entry == nil || entry.Venue.Deleted || KindOf(entry.Venue) != k {
		return reason.NoSuchVenueOfKind(string(k))
	}
	return Broken(entry)
}

// Broken refuses a venue whose rules this node cannot use.
func Broken(entry *registry.Entry) *refusal.Refusal {
	if entry.Broken != nil {
		return reason.RulesUnusable(words.ForPrograms(entry.Broken))
	}
	return nil
}

// Venue returns a listed venue.
func (call *Call) Venue(k Kind, id string) (*registry.Entry, error) {
	entry := call.Registry().Find(id)
	if refused := Usable(entry, k); refused != nil {
		return nil, refused
	}
	return entry, nil
}

// BasePlan returns the venue with an ID, or nil, and notes its version in a command. The command
// then does nothing if the venue changes before it is applied.
func (call *Call) BasePlan(command *fsm.Command, id string) *registry.Entry {
	entry := call.Registry().Find(id)
	command.Basis.VenueID = id
	if entry != nil {
		command.Basis.VenueNumber, command.Basis.VenueVersion = entry.Number, entry.Version
	}
	return entry
}

// CheckID refuses an ID of the wrong form.
func CheckID(field, id string) error {
	var c rules.Check
	c.ID(field, id)
	return AsError(c.Refusal)
}
