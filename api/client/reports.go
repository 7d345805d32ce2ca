package client

import (
	"context"
	"io"

	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/api/wire"
)

func reportCall(collection, id string, query wire.ReportQuery) call {
	r := call{method: fasthttp.MethodGet, path: pathTo(collection, id) + "/report", atLeader: true}
	r.query.text("from", query.From)
	r.query.text("to", query.To)
	r.query.text("source", query.Source)
	r.query.text("currency", query.Currency)
	return r
}

func (r call) asCSV(by string, out io.Writer) call {
	r.query.text("format", "csv")
	r.query.text("by", by)
	r.out = out
	return r
}

// HotelReport returns a hotel's figures, in all, by source and by day.
func (c *Client) HotelReport(
	ctx context.Context, id string, query wire.ReportQuery, options ...Option,
) (wire.HotelReport, error) {
	return fetch[wire.HotelReport](ctx, c, reportCall(hotelsPath, id, query), options)
}

// HotelReportCSV writes one table of a hotel's report, wire.ByDay or wire.BySource.
func (c *Client) HotelReportCSV(
	ctx context.Context, id string, query wire.ReportQuery, by string, out io.Writer, options ...Option,
) error {
	return c.do(ctx, reportCall(hotelsPath, id, query).asCSV(by, out), options)
}

// RestaurantReport returns a restaurant's figures, in all, by source, by day and by hour.
func (c *Client) RestaurantReport(
	ctx context.Context, id string, query wire.ReportQuery, options ...Option,
) (wire.RestaurantReport, error) {
	return fetch[wire.RestaurantReport](ctx, c, reportCall(restaurantsPath, id, query), options)
}

// RestaurantReportCSV writes one table of a restaurant's report, wire.ByDay, wire.BySource or wire.ByHour.
func (c *Client) RestaurantReportCSV(
	ctx context.Context, id string, query wire.ReportQuery, by string, out io.Writer, options ...Option,
) error {
	return c.do(ctx, reportCall(restaurantsPath, id, query).asCSV(by, out), options)
}
