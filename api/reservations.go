package api

import (
	"slices"
	"sync"

	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/internal/service"
)

func (s *Server) reservationRoutes() []route {
	filters := []string{"restaurant_id", "hotel_id", "date", "view", "status", "active", "q", "limit", "cursor"}
	return []route{
		{"POST", "/v1/reservations", write, nil, func(r *request) error { return s.book(r, "") }},
		{"POST", "/v1/reservations/{id}", write, nil, func(r *request) error { return s.book(r, r.segment("id")) }},
		{"POST", "/v1/waitlist", write, nil, s.wait},
		{"GET", "/v1/reservations", read, filters, s.listReservations},
		{"GET", "/v1/reservations/{id}", read, nil, s.getReservation},
		{"GET", "/v1/reservations/{id}/history", read, []string{"limit", "cursor"}, paged(s.history)},
		{"DELETE", "/v1/reservations/{id}", write, []string{"by"}, s.cancel},
		{"PATCH", "/v1/reservations/{id}", write, nil, actionWith(s.service.Change)},
		{"POST", "/v1/reservations/{id}/book", write, nil, actionWith(s.service.Keep)},
		{"POST", "/v1/reservations/{id}/confirm", write, nil, action(s.service.Confirm)},
		{"POST", "/v1/reservations/{id}/arrive", write, nil, actionWith(s.service.Arrive)},
		{"POST", "/v1/reservations/{id}/complete", write, nil, action(s.service.Complete)},
		{"POST", "/v1/reservations/{id}/no-show", write, nil, action(s.service.MarkNoShow)},
		{"POST", "/v1/reservations/{id}/undo-no-show", write, nil, actionWith(s.service.UndoNoShow)},
		{"POST", "/v1/reservations/{id}/undo-arrive", write, nil, action(s.service.UndoArrive)},
		{"POST", "/v1/reservations/{id}/undo-complete", write, nil, actionWith(s.service.UndoComplete)},
		{"POST", "/v1/reservations/{id}/payment", write, nil, actionWith(s.service.Pay)},
	}
}

// recycled keeps zero values for use again. A booking's two documents would be a fifth of its garbage.
type recycled[T any] struct{ pool sync.Pool }

func (r *recycled[T]) get() *T {
	if value, ok := r.pool.Get().(*T); ok {
		return value
	}
	return new(T)
}

func (r *recycled[T]) put(value *T) {
	*value = *new(T)
	r.pool.Put(value)
}

func (s *Server) book(r *request, ownID string) error {
	asked := s.bookings.get()
	defer s.bookings.put(asked)
	if err := r.decode(asked); err != nil {
		return err
	}
	booked, err := s.service.Book(&r.call, ownID, asked)
	doc := s.documents.get()
	defer s.documents.put(doc)
	*doc = booked
	return r.answerVersion(fasthttp.StatusCreated, doc, doc.Version, err)
}

func (s *Server) wait(r *request) error {
	var asked wire.Booking
	if err := r.decode(&asked); err != nil {
		return err
	}
	doc, err := s.service.Wait(&r.call, &asked)
	return r.answerVersion(fasthttp.StatusCreated, &doc, doc.Version, err)
}

// actionWith handles an action on a reservation. No body is the same as {}.
func actionWith[Body any](do func(*service.Call, string, *Body) (wire.Reservation, error)) func(*request) error {
	return func(r *request) error {
		var body Body
		if len(r.http.PostBody()) > 0 {
			if err := r.decode(&body); err != nil {
				return err
			}
		}
		return r.answerReservation(do(&r.call, r.segment("id"), &body))
	}
}

func action(do func(*service.Call, string) (wire.Reservation, error)) func(*request) error {
	return actionWith(func(call *service.Call, id string, _ *struct{}) (wire.Reservation, error) { return do(call, id) })
}

func (r *request) answerReservation(doc wire.Reservation, err error) error {
	return r.answerVersion(fasthttp.StatusOK, &doc, doc.Version, err)
}

func (s *Server) getReservation(r *request) error {
	return r.answerReservation(s.service.Reservation(r.segment("id")))
}

func (s *Server) history(r *request, paging service.Paging) (wire.Page[wire.HistoryEntry], error) {
	return s.service.History(&r.call, r.segment("id"), paging)
}

func (s *Server) cancel(r *request) error {
	byVenue := r.choice("by", false, "venue", "guest")
	if r.Refusal != nil {
		return r.Refusal
	}
	return r.answerReservation(s.service.Cancel(&r.call, r.segment("id"), byVenue))
}

func (s *Server) listReservations(r *request) error {
	paging := r.paging()
	filter := service.ReservationFilter{
		RestaurantID: r.param("restaurant_id"), HotelID: r.param("hotel_id"), Day: r.optionalDay("date"),
		View: service.View(r.param("view")), Text: r.Text("q", r.param("q"), 200),
	}
	if filter.RestaurantID != "" && filter.HotelID != "" {
		r.Fail("give restaurant_id or hotel_id, not both")
	}
	if views := []service.View{service.Arrivals, service.Departures, service.InHouse}; filter.View != "" {
		if !slices.Contains(views, filter.View) || filter.HotelID == "" || filter.Day == 0 {
			r.Fail("view is arrivals, departures or in_house, and needs hotel_id and date")
		}
	}
	if r.has("active") {
		filter.Active = new(r.flag("active"))
	}
	if r.has("status") {
		var known bool
		if filter.Status, known = booking.ParseStatus(r.param("status")); !known {
			r.Fail("status must be one that a reservation can have, such as booked")
		}
	}
	if r.Refusal != nil {
		return r.Refusal
	}
	page, err := s.service.Reservations(&r.call, filter, paging)
	return r.answer(fasthttp.StatusOK, &page, err)
}
