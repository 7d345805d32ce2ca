package api

import (
	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/api/wire"
)

func (s *Server) guestRoutes() []route {
	return []route{
		{"GET", "/v1/venues/{id}/guests", read, []string{"q", "limit", "cursor"}, s.listGuests},
		{"GET", "/v1/venues/{id}/guests/{guest}", read, nil, s.getGuest},
		{"PATCH", "/v1/venues/{id}/guests/{guest}", write, nil, s.noteGuest},
		// An export is a POST only to keep the address out of URLs, which proxies log.
		{"POST", "/v1/guests/export", read, []string{"limit", "cursor"}, s.export},
		{"POST", "/v1/guests/erase", write, nil, s.erase},
	}
}

func (s *Server) listGuests(r *request) error {
	text, paging := r.Text("q", r.param("q"), 200), r.paging()
	if r.Refusal != nil {
		return r.Refusal
	}
	page, err := s.service.Guests(r.segment("id"), text, paging)
	return r.answer(fasthttp.StatusOK, &page, err)
}

func (s *Server) getGuest(r *request) error {
	entry, err := s.service.Guest(r.segment("id"), r.segment("guest"))
	return r.answerVersion(fasthttp.StatusOK, &entry, entry.Version, err)
}

func (s *Server) noteGuest(r *request) error {
	var notes wire.GuestNotes
	if err := r.decode(&notes); err != nil {
		return err
	}
	entry, err := s.service.NoteGuest(&r.call, r.segment("id"), r.segment("guest"), &notes)
	return r.answerVersion(fasthttp.StatusOK, &entry, entry.Version, err)
}

func (s *Server) export(r *request) error {
	var person wire.Person
	if err := r.decode(&person); err != nil {
		return err
	}
	paging := r.paging()
	if r.Refusal != nil {
		return r.Refusal
	}
	export, err := s.service.Export(&r.call, &person, paging)
	return r.answer(fasthttp.StatusOK, &export, err)
}

func (s *Server) erase(r *request) error {
	var person wire.Person
	if err := r.decode(&person); err != nil {
		return err
	}
	return r.answerNothing(s.service.Erase(&r.call, &person))
}
