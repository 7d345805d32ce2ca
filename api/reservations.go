package api

import (
	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/api/service"
	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm/booking"
)

func (s *Server) reservationRoutes() []route {
	return []route{
		{"POST", "/v1/reservations", write, nil, func(r *request) error { return s.book(r, "") }},
		{"POST", "/v1/reservations/{id}", write, nil, func(r *request) error { return s.book(r, r.segment("id")) }},
		{"GET", "/v1/reservations", read, []string{"restaurant_id", "date", "status", "limit", "cursor"}, s.listReservations},
		{"GET", "/v1/reservations/{id}", read, nil, s.getReservation},
		{"DELETE", "/v1/reservations/{id}", write, []string{"by"}, s.cancel},
	}
}

func (s *Server) book(r *request, ownID string) error {
	var asked wire.Booking
	if err := r.decode(&asked); err != nil {
		return err
	}
	doc, err := s.service.Book(&r.call, ownID, &asked)
	return r.answerVersion(fasthttp.StatusCreated, &doc, doc.Version, err)
}

func (r *request) answerReservation(doc wire.Reservation, err error) error {
	return r.answerVersion(fasthttp.StatusOK, &doc, doc.Version, err)
}

func (s *Server) getReservation(r *request) error {
	return r.answerReservation(s.service.Reservation(r.segment("id")))
}

func (s *Server) cancel(r *request) error {
	byVenue := r.choice("by", false, "venue", "guest")
	if r.Refusal != nil {
		return r.Refusal
	}
	return r.answerReservation(s.service.Cancel(&r.call, r.segment("id"), byVenue))
}

func (s *Server) listReservations(r *request) error {
	filter, paging := service.ReservationFilter{RestaurantID: r.param("restaurant_id")}, r.paging()
	if r.has("date") {
		filter.Day = r.Day("date", r.param("date"))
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
	page, err := s.service.Reservations(filter, paging)
	return r.answer(fasthttp.StatusOK, &page, err)
}
