package searchcache

import (
	"slices"

	"github.com/maitred/maitred/internal/registry"
	"github.com/maitred/maitred/internal/rules/restaurant"
)

// RestaurantResult is a restaurant that a search found.
type RestaurantResult struct {
	*registry.Entry
	// DistanceM is zero if the search had no position.
	DistanceM int
	Times     []restaurant.Time
}

// Restaurants returns what AppendRestaurants would write.
func (c *Cache) Restaurants(q *RestaurantQuery) (results []RestaurantResult) {
	s, x := c.searches.Get().(*search), c.index.Load()
	defer c.searches.Put(s)
	for place, chord := range s.find(x, &x.restaurants, &q.Where, s.tableFilter(q)) {
		results = append(results, RestaurantResult{&place.Entry, q.distanceM(chord), slices.Clone(s.times)})
	}
	return results
}

// HotelResult is a hotel that a search found, with the room types that can sell the stay.
type HotelResult struct {
	*registry.Entry
	// DistanceM is zero if the search had no position.
	DistanceM int
	Rooms     []RoomOffer
}

// Hotels returns what AppendHotels would write.
func (c *Cache) Hotels(q *HotelQuery) (results []HotelResult) {
	s, x := c.searches.Get().(*search), c.index.Load()
	defer c.searches.Put(s)
	for place, chord := range s.findHotels(x, q) {
		result := HotelResult{Entry: &place.Entry, DistanceM: q.distanceM(chord)}
		if q.To != q.From {
			result.Rooms = slices.Clone(s.rooms)
		}
		results = append(results, result)
	}
	return results
}

func (w *Where) distanceM(chord float64) int {
	if !w.HasPosition {
		return 0
	}
	return int(metresOf(chord) + 0.5)
}
