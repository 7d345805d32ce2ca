package api

import (
	"bytes"

	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/internal/service"
)

func (s *Server) photoRoutes() []route {
	// An upload changes nothing in the cluster, so it is judged as a read is, on any node.
	return []route{{"POST", "/v1/venues/{id}/photos", read, nil, func(r *request) error {
		photo, err := s.service.UploadPhoto(&r.call, r.segment("id"), r.http.PostBody())
		return r.answer(fasthttp.StatusCreated, &photo, err)
	}}}
}

// limitsFor gives a photo, or a form that holds one, more room and time than other requests.
func limitsFor(header *fasthttp.RequestHeader) (limits fasthttp.RequestConfig) {
	if header.ContentLength() == 0 {
		return limits
	}
	if path, _, _ := bytes.Cut(header.RequestURI(), []byte("?")); bytes.HasSuffix(path, []byte("/photos")) && header.IsPost() {
		limits.MaxRequestBodySize, limits.ReadTimeout = service.MaxPhotoBytes+64<<10, 6*readTimeout
	}
	return limits
}
