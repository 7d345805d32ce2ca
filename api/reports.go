package api

import (
	"cmp"
	"fmt"
	"io"

	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/report"
)

func (s *Server) reportRoutes() []route {
	return []route{
		{"GET", "/v1/hotels/{id}/report", read, []string{"from", "to", "source", "currency", "format", "by"}, reportOf(s.service.HotelReport, report.HotelCSV)},
		{"GET", "/v1/restaurants/{id}/report", read, []string{"from", "to", "source", "format", "by"}, reportOf(s.service.RestaurantReport, report.RestaurantCSV)},
	}
}

func reportOf[Report any](figures func(string, wire.ReportQuery) (Report, error), writeCSV func(io.Writer, *Report, string) error) func(*request) error {
	return func(r *request) error {
		asCSV := r.choice("format", false, "csv", "json")
		if r.has("by") && !asCSV {
			r.Fail("by needs format=csv: the JSON has every table")
		}
		if r.Refusal != nil {
			return r.Refusal
		}
		query := wire.ReportQuery{From: r.param("from"), To: r.param("to"), Source: r.param("source"), Currency: r.param("currency")}
		found, err := figures(r.segment("id"), query)
		if err != nil || !asCSV {
			return r.answer(fasthttp.StatusOK, &found, err)
		}
		if err := writeCSV(r.http, &found, r.param("by")); err != nil {
			return err
		}
		name := fmt.Sprintf("%s-%s-by-%s.csv", r.segment("id"), query.From, cmp.Or(r.param("by"), wire.ByDay))
		r.http.Response.Header.Set(fasthttp.HeaderContentDisposition, `attachment; filename="`+name+`"`)
		r.http.SetContentType("text/csv; charset=utf-8")
		return nil
	}
}
