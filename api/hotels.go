package api

import (
	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/rules/hotel"
	"github.com/maitred/maitred/internal/service"
)

func (s *Server) hotelRoutes() []route {
	return []route{
		{"POST", "/v1/hotels", write, []string{"dry_run"}, creating(hotelVersion, s.service.CreateHotel)},
		{"GET", "/v1/hotels", read, []string{"limit", "cursor"}, listOf(s.service.Hotels)},
		{"GET", "/v1/hotels/{id}", publicRead, nil, s.getHotel},
		{"PUT", "/v1/hotels/{id}", write, nil, replacing(hotelVersion, s.service.ReplaceHotel)},
		{"DELETE", "/v1/hotels/{id}", write, nil, byID(s.service.DeleteHotel)},
		{"GET", "/v1/hotels/{id}/availability", publicRead, []string{"start_date", "end_date", "guests", "qty"}, s.roomsLeft},
		{"GET", "/v1/hotels/{id}/conflicts", read, []string{"limit", "cursor"}, pageOf(s.service.HotelConflicts)},
		{"POST", "/v1/hotels/{id}/rooms", write, []string{"dry_run"}, storing(fasthttp.StatusCreated, roomVersion, s.createRoom)},
		{"GET", "/v1/hotels/{id}/rooms", publicRead, []string{"limit", "cursor"}, pageOf(s.service.Rooms)},
		{"GET", "/v1/hotels/{id}/rooms/{room}", publicRead, nil, s.getRoom},
		{"PUT", "/v1/hotels/{id}/rooms/{room}", write, nil, storing(fasthttp.StatusOK, roomVersion, s.replaceRoom)},
		{"DELETE", "/v1/hotels/{id}/rooms/{room}", write, nil, s.deleteRoom},
		{"GET", "/v1/hotels/{id}/rooms/{room}/calendar", read, []string{"from", "to"}, s.calendar},
		{"PATCH", "/v1/hotels/{id}/rooms/{room}/calendar", write, nil, s.editCalendar},
	}
}

func hotelVersion(doc *wire.Hotel) uint64 { return doc.Version }

func (s *Server) getHotel(r *request) error {
	doc, err := s.service.Hotel(r.segment("id"))
	return r.answerVersion(fasthttp.StatusOK, &doc, doc.Version, err)
}

func (r *request) room() service.RoomRef {
	return service.RoomRef{HotelID: r.segment("id"), RoomID: r.segment("room")}
}

func roomVersion(doc *wire.Room) uint64 { return doc.Version }

func (s *Server) createRoom(r *request, doc *wire.Room) (wire.Room, error) {
	return s.service.CreateRoom(&r.call, r.segment("id"), doc)
}

func (s *Server) replaceRoom(r *request, doc *wire.Room) (wire.Room, error) {
	return s.service.ReplaceRoom(&r.call, r.room(), doc)
}

func (s *Server) getRoom(r *request) error {
	doc, err := s.service.Room(r.room())
	return r.answerVersion(fasthttp.StatusOK, &doc, doc.Version, err)
}

func (s *Server) deleteRoom(r *request) error {
	return r.answerNothing(s.service.DeleteRoom(&r.call, r.room()))
}

func (s *Server) roomsLeft(r *request) error {
	stay := r.stay(true)
	if r.Refusal != nil {
		return r.Refusal
	}
	left, err := s.service.RoomsLeft(r.segment("id"), stay)
	return r.answer(fasthttp.StatusOK, &left, err)
}

func (s *Server) calendar(r *request) error {
	from, to := hotel.ParseRange(&r.Check, r.param("from"), r.param("to"))
	if r.Refusal != nil {
		return r.Refusal
	}
	calendar, err := s.service.Calendar(r.room(), from, to)
	return r.answer(fasthttp.StatusOK, &calendar, err)
}

func (s *Server) editCalendar(r *request) error {
	var edit wire.CalendarEdit
	if err := r.decode(&edit); err != nil {
		return err
	}
	calendar, err := s.service.EditCalendar(&r.call, r.room(), &edit)
	return r.answer(fasthttp.StatusOK, &calendar, err)
}
