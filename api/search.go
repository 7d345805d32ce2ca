package api

import (
	"slices"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/rules/hotel"
	"github.com/maitred/maitred/internal/rules/restaurant"
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/searchcache"
	"github.com/maitred/maitred/searchcache/names"
)

func (s *Server) searchRoutes() []route {
	taking := func(own ...string) []string {
		return slices.Concat([]string{"lat", "lng", "radius_m", "q", "limit"}, own)
	}
	return []route{
		{"GET", "/v1/search/restaurants", publicRead, taking("at", "party", "window", "cuisine"), s.searchRestaurants},
		{"GET", "/v1/search/hotels", publicRead, taking("start_date", "end_date", "guests", "qty", "min_price", "max_price", "sort"), s.searchHotels},
	}
}

func (s *Server) searchHotels(r *request) error {
	query := searchcache.HotelQuery{Where: r.where(), Request: r.stay(r.has("start_date") || r.has("end_date"))}
	query.MinPrice = int64(r.optionalInteger("min_price", 0, 0, hotel.MaxPrice))
	query.MaxPrice = int64(r.optionalInteger("max_price", hotel.MaxPrice, int(query.MinPrice), hotel.MaxPrice))
	switch sort := r.param("sort"); {
	case sort == "price":
		query.Order = searchcache.Cheapest
	case sort == "-price":
		query.Order = searchcache.Dearest
	case sort == "distance" && query.HasPosition:
		query.Order = searchcache.Nearest
	case sort != "" && sort != "best":
		r.Fail("sort is best, price, -price or, with lat and lng, distance")
	}
	if r.Refusal != nil {
		return r.Refusal
	}
	return r.answerAppended(func(out []byte) []byte { return s.service.SearchHotels(out, &query) })
}

func (s *Server) searchRestaurants(r *request) error {
	query := searchcache.RestaurantQuery{Where: r.where(), Cuisine: r.Text("cuisine", r.param("cuisine"), 100)}
	if query.Text == "" || r.has("at") || r.has("party") {
		query.At, query.Party = r.Moment("at", r.param("at")), r.integer("party", 1, restaurant.MaxParty)
	}
	if query.WindowMinutes = r.optionalInteger("window", 30, 0, 12*60); r.Refusal != nil {
		return r.Refusal
	}
	return r.answerAppended(func(out []byte) []byte { return s.service.SearchRestaurants(out, &query) })
}

// stay reads what a guest wants of a hotel.
func (r *request) stay(dated bool) (stay hotel.Request) {
	if dated {
		stay.From, stay.To = r.Day("start_date", r.param("start_date")), r.Day("end_date", r.param("end_date"))
		r.Note(stay.Nights.Check())
	}
	stay.Guests, stay.Qty = r.optionalInteger("guests", 0, 1, service.MaxGuests), r.optionalInteger("qty", 1, 1, hotel.MaxQty)
	return stay
}

// where reads the parameters that every search has.
func (r *request) where() searchcache.Where {
	where := searchcache.Where{
		Text:    r.Text("q", r.param("q"), names.MaxQueryBytes),
		RadiusM: r.optionalInteger("radius_m", 10_000, 1, 500_000),
		Limit:   r.optionalInteger("limit", 50, 1, wire.MaxPageSize),
	}
	if where.Text != "" {
		if err := names.CheckQuery(where.Text); err != nil {
			r.Fail("q: %v", err)
		}
	}
	if where.HasPosition = r.has("lat") || r.has("lng") || r.has("radius_m"); where.HasPosition {
		where.Lat, where.Lng = r.degrees("lat", 90), r.degrees("lng", 180)
	} else if where.Text == "" {
		r.Fail("a search needs lat and lng, or q")
	}
	return where
}
