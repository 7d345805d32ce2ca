package service

import (
	"cmp"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/rules/restaurant"
	"github.com/maitred/maitred/searchcache"
)

// CreateRestaurant stores a new restaurant.
func (s *Service) CreateRestaurant(call *Call, doc *wire.Restaurant) (wire.Restaurant, error) {
	parsed, refused := s.parseRestaurant(doc)
	if refused != nil {
		return wire.Restaurant{}, refused
	}
	return s.restaurantDocument(s.createVenue(call, call.request("create restaurant", "", doc), doc.ID, parsed.Venue))
}

// ReplaceRestaurant stores a restaurant's whole document. It never cancels a booking.
func (s *Service) ReplaceRestaurant(call *Call, id string, doc *wire.Restaurant) (wire.Restaurant, error) {
	parsed, refused := s.parseRestaurant(doc)
	if err := cmp.Or(refusalOrNil(refused), sameID(doc.ID, id)); err != nil {
		return wire.Restaurant{}, err
	}
	request := call.request("replace restaurant", id, doc)
	stored, err := s.restaurantDocument(s.changeVenue(call, request, restaurants, id, func(place *searchcache.Place) (*fsm.PutVenue, *refusal.Refusal) {
		return &fsm.PutVenue{Venue: *parsed.Venue, Drops: place.Restaurant.Dropped(parsed)}, call.matches(place.Venue.Version)
	}))
	if call.DryRun {
		return s.withStranded(id, parsed, stored, err)
	}
	return stored, err
}

// parseRestaurant refuses a rule about cards that would ask nobody for one.
func (s *Service) parseRestaurant(doc *wire.Restaurant) (*restaurant.Rules, *refusal.Refusal) {
	parsed, refused := restaurant.Parse(doc, &s.cache.Zones)
	if refused == nil && doc.Card != nil {
		refused = s.needStripe()
	}
	return parsed, refused
}

func (s *Service) restaurantDocument(v *venue.Venue, err error) (wire.Restaurant, error) {
	if err != nil {
		return wire.Restaurant{}, err
	}
	compiled, refused := restaurant.Compile(v, &s.cache.Zones)
	if refused != nil {
		return wire.Restaurant{}, refused
	}
	return compiled.Document(false), nil
}

// DeleteRestaurant removes a restaurant that has no coming reservations.
func (s *Service) DeleteRestaurant(call *Call, id string) error {
	return s.deleteVenue(call, restaurants, id)
}

// Restaurant returns a restaurant's document, or only its public details to all but its staff.
func (s *Service) Restaurant(call *Call, id string) (wire.Restaurant, error) {
	place, err := s.place(restaurants, id)
	if err != nil {
		return wire.Restaurant{}, err
	}
	return place.Restaurant.Document(!call.can(seeAsStaff, id)), nil
}

// Restaurants lists restaurants in order of creation.
func (s *Service) Restaurants(call *Call, paging Paging) wire.Page[wire.Restaurant] {
	return listVenues(s, call, restaurants, paging, func(place *searchcache.Place) wire.Restaurant {
		return place.Restaurant.Document(!call.can(seeAsStaff, place.Venue.ID))
	})
}

// SearchRestaurants appends the JSON of a search's answer.
func (s *Service) SearchRestaurants(out []byte, query *searchcache.RestaurantQuery) []byte {
	query.Now = s.now()
	return s.cache.AppendRestaurants(out, query)
}

// Availability returns the times at which a party can book on a service day.
func (s *Service) Availability(call *Call, id string, day venue.Day, party int, source booking.Source) (wire.Availability, error) {
	if source != booking.Online && !call.can(actAsStaff, id) {
		return wire.Availability{}, call.may(actAsStaff, id)
	}
	place, err := s.place(restaurants, id)
	if err != nil {
		return wire.Availability{}, err
	}
	times := s.cache.Availability(place, restaurant.Ask{Party: party, Source: source, Now: s.now()}, day)
	return wire.Availability{Times: openTimes(place, times)}, nil
}

func openTimes(place *searchcache.Place, times []restaurant.Time) []wire.OpenTime {
	open := make([]wire.OpenTime, len(times))
	for i, t := range times {
		open[i] = wire.OpenTime{Start: place.Restaurant.Zone.Format(restaurant.StartOf(t.Slot)), Left: int(t.Left)}
	}
	return open
}

// Plan returns a service day's counters.
func (s *Service) Plan(id string, day venue.Day) (plan wire.Plan, err error) {
	place, err := s.place(restaurants, id)
	if err != nil {
		return plan, err
	}
	runs := place.Restaurant.Service(day)
	// The days beside it can share its tables.
	counters, err := s.countersOn(id, fsm.Days{First: day - 1, Last: day + 1})
	if err != nil {
		return plan, err
	}
	for _, size := range place.Venue.Restaurant.Tables {
		row := wire.PlanRow{Seats: size.Seats, Count: size.Count}
		for _, run := range runs {
			taken := make([]int32, run.To-run.From)
			counters.Read(inventory.Class(size.Seats), run.From, taken)
			for i, n := range taken {
				start := restaurant.StartOf(run.From + inventory.Unit(i))
				row.Slots = append(row.Slots, wire.PlanSlot{Start: place.Restaurant.Zone.Format(start), Taken: int(n)})
			}
		}
		plan.Tables = append(plan.Tables, row)
	}
	return plan, nil
}
