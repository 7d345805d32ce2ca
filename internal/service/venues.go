package service

import (
	"cmp"
	"slices"
	"sort"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/codec"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/searchcache"
)

// kind tells restaurants from hotels, which share their IDs and their handling.
type kind string

const (
	restaurants kind = "restaurant"
	hotels      kind = "hotel"
)

func kindOf(v *venue.Venue) kind {
	if v.Restaurant != nil {
		return restaurants
	}
	return hotels
}

// maxVenueBytes keeps a venue's command well within a log entry.
const maxVenueBytes = 256 << 10

// usable refuses a place, which may be nil, unless it is a listed venue of the kind.
func usable(place *searchcache.Place, k kind) *refusal.Refusal {
	if place != nil && place.Listed() && (place.Hotel != nil) == (k == hotels) {
		return nil // The venue itself is a wait for memory away.
	}
	if place == nil || place.Venue.Deleted || kindOf(place.Venue) != k {
		return refusal.New(refusal.NotFound, "there is no %s with this ID", k)
	}
	return broken(place)
}

func broken(place *searchcache.Place) *refusal.Refusal {
	if place.Broken != nil {
		return refusal.New(refusal.Unavailable, "this node cannot use the venue's rules (%s); upgrade it", place.Broken.Detail)
	}
	return nil
}

// place returns a listed venue.
func (s *Service) place(k kind, id string) (*searchcache.Place, error) {
	place := s.cache.Place(id)
	if refused := usable(place, k); refused != nil {
		return nil, refused
	}
	return place, nil
}

// basePlan notes in a command the venue that it is planned from, which may be nil.
func (s *Service) basePlan(command *fsm.Command, id string) *searchcache.Place {
	place := s.cache.Place(id)
	if command.Basis.VenueID = id; place != nil {
		command.Basis.VenueNumber, command.Basis.VenueVersion = place.Number, place.Version
	}
	return place
}

func checkID(field, id string) error {
	var c rules.Check
	c.ID(field, id)
	return refusalOrNil(c.Refusal)
}

// createVenue stores a venue under its own ID or a new one, and returns it as it stands.
func (s *Service) createVenue(call *Call, request booking.Request, id string, v *venue.Venue) (*venue.Venue, error) {
	if id == "" {
		id = newID("v", request)
	}
	if err := cmp.Or(checkID("id", id), refusalOrNil(call.may(createAnyID, id))); err != nil {
		return nil, err
	}
	return s.putVenue(call, request, func(command *fsm.Command) *refusal.Refusal {
		if taken := s.basePlan(command, id); taken != nil && taken.Venue.Deleted {
			return refusal.New(refusal.Exists, "a deleted venue had this ID, and IDs are not given out again; choose another")
		} else if taken != nil {
			return refusal.New(refusal.Exists, "a %s has this ID already; choose another", kindOf(taken.Venue))
		}
		command.PutVenue = &fsm.PutVenue{Venue: *v}
		return s.roomOnDisk(request)
	})
}

// changeVenue stores what edit makes of a listed venue, and returns it as it stands.
func (s *Service) changeVenue(call *Call, request booking.Request, k kind, id string, edit func(*searchcache.Place) (*fsm.PutVenue, *refusal.Refusal)) (*venue.Venue, error) {
	if checkID("id", id) != nil {
		return nil, usable(nil, k)
	}
	return s.putVenue(call, request, func(command *fsm.Command) (refused *refusal.Refusal) {
		place := s.basePlan(command, id)
		if refused = usable(place, k); refused != nil {
			return refused
		}
		if command.PutVenue, refused = edit(place); refused != nil {
			return refused
		}
		next := &command.PutVenue.Venue
		command.PutVenue.NeedsIdle = next.Deleted || next.TimeZone != place.Venue.TimeZone
		return nil
	})
}

func (s *Service) putVenue(call *Call, request booking.Request, plan func(*fsm.Command) *refusal.Refusal) (*venue.Venue, error) {
	bounded := func(command *fsm.Command) *refusal.Refusal {
		refused := plan(command)
		if refused == nil && len(codec.Append(nil, &command.PutVenue.Venue)) > maxVenueBytes {
			return rules.Invalid("a venue with all its rules may take at most %d KiB; remove some", maxVenueBytes>>10)
		}
		return refused
	}
	if call.DryRun {
		return s.tryVenue(call, bounded)
	}
	result, err := s.write(call, request, bounded)
	return result.Venue, err
}

// tryVenue answers as putVenue would, and writes nothing.
func (s *Service) tryVenue(call *Call, plan func(*fsm.Command) *refusal.Refusal) (*venue.Venue, error) {
	command, err := s.rehearse(call, plan)
	if err != nil {
		return nil, err
	}
	var refused *refusal.Refusal
	if err := s.node.State().View(func(state *fsm.State) { refused = state.Forbids(command.Basis.VenueID, command.PutVenue) }); err != nil {
		return nil, err
	}
	v := &command.PutVenue.Venue
	v.ID, v.Version = command.Basis.VenueID, command.Basis.VenueVersion
	return v, refusalOrNil(refused)
}

func (s *Service) deleteVenue(call *Call, k kind, id string) error {
	_, err := s.changeVenue(call, call.request("delete "+string(k), id, nil), k, id, func(place *searchcache.Place) (*fsm.PutVenue, *refusal.Refusal) {
		put := &fsm.PutVenue{Venue: *place.Venue}
		put.Venue.Deleted = true
		if k == hotels {
			return put, call.matches(place.Venue.Hotel.Version)
		}
		return put, call.matches(place.Venue.Version)
	})
	return err
}

// sameID checks the ID in a document against the one in its address.
func sameID(inDocument, id string) error {
	if inDocument != "" && inDocument != id {
		return rules.Invalid("id cannot be changed; leave it out, or give the one in the address")
	}
	return nil
}

// venuesNear returns, in order, the numbers above after of the caller's venues, or else of all of a kind.
func (s *Service) venuesNear(call *Call, k kind, after uint64) (numbers []uint32) {
	if !call.Role.AtVenues() {
		numbers = s.cache.Numbers(k == hotels)
	} else {
		for _, id := range call.venues {
			if place := s.cache.Place(id); place != nil {
				numbers = append(numbers, place.Venue.Number)
			}
		}
		slices.Sort(numbers)
	}
	return numbers[sort.Search(len(numbers), func(i int) bool { return uint64(numbers[i]) > after }):]
}

func listVenues[T any](s *Service, call *Call, k kind, paging Paging, document func(*searchcache.Place) T) wire.Page[T] {
	var page wire.Page[T]
	for _, number := range s.venuesNear(call, k, paging.After) {
		place := s.cache.At(number)
		if usable(place, k) != nil {
			continue
		}
		if endsBefore(&page, paging, uint64(number)) {
			break
		}
		page.Items = append(page.Items, document(place))
	}
	return page
}
