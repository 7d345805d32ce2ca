package op

import (
	"cmp"
	"fmt"
	"io"

	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/report"
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/internal/service/venues"
)

var (
	GetHotelReport = declare("GET /v1/hotels/{id}/report", Read, itsManagers,
		reportOf(venues.HotelReport, report.HotelCSV), "from", "to", "source", "currency", "format", "by")
	GetRestaurantReport = declare("GET /v1/restaurants/{id}/report", Read, itsManagers,
		reportOf(venues.RestaurantReport, report.RestaurantCSV), "from", "to", "source", "format", "by")
)

func reportOf[Report any](
	figures func(*service.Call, string, wire.ReportQuery) (Report, error),
	writeCSV func(io.Writer, *Report, string) error,
) Handler {
	return func(r *Request) error {
		asCSV := r.choice("format", false, "csv", "json")
		if r.has("by") && !asCSV {
			r.Note(reason.ByNeedsCSV())
		}
		if err := r.Err(); err != nil {
			return err
		}
		query := wire.ReportQuery{
			From: r.param("from"), To: r.param("to"), Source: r.param("source"), Currency: r.param("currency"),
		}
		found, err := figures(&r.Call, r.id(), query)
		if err != nil || !asCSV {
			return r.answerOK(&found, err)
		}
		if err := writeCSV(r.HTTP, &found, r.param("by")); err != nil {
			return err
		}
		name := fmt.Sprintf("%s-%s-by-%s.csv", r.id(), query.From, cmp.Or(r.param("by"), wire.ByDay))
		r.HTTP.Response.Header.Set(fasthttp.HeaderContentDisposition, `attachment; filename="`+name+`"`)
		r.HTTP.SetContentType("text/csv; charset=utf-8")
		return nil
	}
}
