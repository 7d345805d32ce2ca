package venues

import (
	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm/totals"
	"github.com/maitred/maitred/internal/registry"
	"github.com/maitred/maitred/internal/report"
	"github.com/maitred/maitred/internal/service"
)

// HotelReport returns a hotel's figures.
func HotelReport(call *service.Call, id string, asked wire.ReportQuery) (figures wire.HotelReport, err error) {
	err = withTotals(call, service.Hotels, id, asked, func(entry *registry.Entry, q report.Query, found *totals.Range) {
		figures = report.Hotel(entry.Hotel, q, found)
	})
	return figures, err
}

// RestaurantReport returns a restaurant's figures.
func RestaurantReport(call *service.Call, id string, asked wire.ReportQuery) (figures wire.RestaurantReport, err error) {
	err = withTotals(call, service.Restaurants, id, asked, func(entry *registry.Entry, q report.Query, found *totals.Range) {
		figures = report.Restaurant(entry.Restaurant, q, found)
	})
	return figures, err
}

// withTotals reads the totals that a query asks for, and calls use with them in the venue's turn.
func withTotals(
	call *service.Call, k service.Kind, id string, asked wire.ReportQuery,
	use func(*registry.Entry, report.Query, *totals.Range),
) error {
	query, refused := report.Parse(asked)
	if refused != nil {
		return refused
	}
	entry, err := call.Venue(k, id)
	if err != nil {
		return err
	}
	return call.ReadInTurn(id, func() error {
		found, err := call.Node.State().Totals(id, query.From, query.To)
		if err == nil {
			use(entry, query, found)
		}
		return err
	})
}
