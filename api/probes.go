package api

import (
	_ "embed"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/valyala/fasthttp"
	"github.com/valyala/fasthttp/fasthttpadaptor"

	"github.com/maitred/maitred/internal/refusal"
)

//go:embed openapi.yaml
var openAPI string

func (s *Server) probeRoutes() []route {
	metrics := fasthttpadaptor.NewFastHTTPHandler(promhttp.HandlerFor(s.metrics.registry, promhttp.HandlerOpts{}))
	return []route{
		{"GET", "/healthz", probe, nil, func(r *request) error { return r.answer(fasthttp.StatusOK, health{true}, nil) }},
		{"GET", "/readyz", probe, nil, s.ready},
		{"GET", "/metrics", local, nil, func(r *request) error {
			metrics(r.http)
			return nil
		}},
		{"GET", "/openapi.yaml", probe, nil, func(r *request) error {
			r.http.SuccessString("application/yaml", openAPI)
			return nil
		}},
	}
}

type health struct {
	OK bool `json:"ok"`
}

func (s *Server) ready(r *request) error {
	if err := s.node.Ready(); err != nil {
		return refusal.New(refusal.Unavailable, "%v", err)
	}
	return r.answer(fasthttp.StatusOK, health{true}, nil)
}
