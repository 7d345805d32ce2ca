package api

import (
	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/internal/rules/restaurant"
)

func (s *Server) restaurantRoutes() []route {
	return []route{
		{"POST", "/v1/restaurants", write, []string{"dry_run"}, creating(restaurantVersion, s.service.CreateRestaurant)},
		{"GET", "/v1/restaurants", read, []string{"limit", "cursor"}, listOf(s.service.Restaurants)},
		{"GET", "/v1/restaurants/{id}", publicRead, nil, s.getRestaurant},
		{"PUT", "/v1/restaurants/{id}", write, []string{"dry_run"}, replacing(restaurantVersion, s.service.ReplaceRestaurant)},
		{"DELETE", "/v1/restaurants/{id}", write, nil, byID(s.service.DeleteRestaurant)},
		{"GET", "/v1/restaurants/{id}/availability", publicRead, []string{"date", "party", "source"}, s.availability},
		{"GET", "/v1/restaurants/{id}/plan", read, []string{"date"}, s.plan},
		{"GET", "/v1/restaurants/{id}/sheet", read, []string{"date", "q"}, s.sheet},
		{"GET", "/v1/restaurants/{id}/conflicts", read, []string{"limit", "cursor"}, pageOf(s.service.RestaurantConflicts)},
	}
}

func restaurantVersion(doc *wire.Restaurant) uint64 { return doc.Version }

func (s *Server) getRestaurant(r *request) error {
	doc, err := s.service.Restaurant(&r.call, r.segment("id"))
	return r.answerVersion(fasthttp.StatusOK, &doc, doc.Version, err)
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

func (s *Server) sheet(r *request) error {
	day, text := r.optionalDay("date"), r.Text("q", r.param("q"), 200)
	if r.Refusal != nil {
		return r.Refusal
	}
	sheet, err := s.service.Sheet(r.segment("id"), day, text)
	return r.answer(fasthttp.StatusOK, &sheet, err)
}
