package api

import (
	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/api/wire"
)

func (s *Server) importRoutes() []route {
	return []route{{"POST", "/v1/hotels/{id}/imports", write, []string{"dry_run"}, s.importStays}}
}

func (s *Server) importStays(r *request) error {
	var given wire.StayImport
	if err := r.decode(&given); err != nil {
		return err
	}
	verdicts, err := s.service.ImportStays(&r.call, r.segment("id"), &given)
	return r.answer(fasthttp.StatusOK, &verdicts, err)
}
