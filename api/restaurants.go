package api

import (
	"cmp"

	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/rules/restaurant"
	"github.com/maitred/maitred/searchcache"
	"github.com/maitred/maitred/searchcache/names"
)

func (s *Server) restaurantRoutes() []route {
	return []route{
		{"POST", "/v1/restaurants", write, []string{"dry_run"}, s.createRestaurant},
		{"GET", "/v1/restaurants", read, []string{"limit", "cursor"}, s.listRestaurants},
		{"GET", "/v1/restaurants/{id}", publicRead, nil, s.getRestaurant},
		{"PUT", "/v1/restaurants/{id}", write, []string{"dry_run"}, s.replaceRestaurant},
		{"DELETE", "/v1/restaurants/{id}", write, nil, s.deleteRestaurant},
		{"GET", "/v1/restaurants/{id}/availability", publicRead, []string{"date", "party", "source"}, s.availability},
		{"GET", "/v1/restaurants/{id}/plan", read, []string{"date"}, s.plan},
		{"GET", "/v1/search/restaurants", publicRead, []string{"lat", "lng", "at", "party", "radius_m", "limit", "window", "q", "cuisine"}, s.searchRestaurants},
	}
}

func (s *Server) createRestaurant(r *request) error {
	var doc wire.Restaurant
	if err := r.decode(&doc); err != nil {
		return err
	}
	doc, err := s.service.CreateRestaurant(&r.call, &doc)
	return r.answerVersion(fasthttp.StatusCreated, &doc, doc.Version, err)
}

func (s *Server) listRestaurants(r *request) error {
	paging := r.paging()
	if r.Refusal != nil {
		return r.Refusal
	}
	return r.answer(fasthttp.StatusOK, s.service.Restaurants(paging), nil)
}

func (s *Server) getRestaurant(r *request) error {
	doc, err := s.service.Restaurant(&r.call, r.segment("id"))
	return r.answerVersion(fasthttp.StatusOK, &doc, doc.Version, err)
}

func (s *Server) replaceRestaurant(r *request) error {
	var doc wire.Restaurant
	if err := r.decode(&doc); err != nil {
		return err
	}
	doc, err := s.service.ReplaceRestaurant(&r.call, r.segment("id"), &doc)
	return r.answerVersion(fasthttp.StatusOK, &doc, doc.Version, err)
}

func (s *Server) deleteRestaurant(r *request) error {
	return r.answerNothing(s.service.DeleteRestaurant(&r.call, r.segment("id")))
}

func (s *Server) availability(r *request) error {
	day, party := r.Day("date", r.param("date")), r.integer("party", 1, restaurant.MaxParty)
	source := booking.Online
	if !r.choice("source", true, wire.SourceOnline, wire.SourcePhone) {
		source = booking.Phone
	}
	if r.Refusal != nil {
		return r.Refusal
	}
	times, err := s.service.Availability(&r.call, r.segment("id"), day, party, source)
	return r.answer(fasthttp.StatusOK, &times, err)
}

func (s *Server) plan(r *request) error {
	day := r.Day("date", r.param("date"))
	if r.Refusal != nil {
		return r.Refusal
	}
	plan, err := s.service.Plan(r.segment("id"), day)
	return r.answer(fasthttp.StatusOK, &plan, err)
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
	if where.HasPosition = cmp.Or(r.has("lat"), r.has("lng"), r.has("radius_m")); where.HasPosition {
		where.Lat, where.Lng = r.degrees("lat", 90), r.degrees("lng", 180)
	} else if where.Text == "" {
		r.Fail("a search needs lat and lng, or q")
	}
	return where
}
