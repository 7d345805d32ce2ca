package venues

import (
	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/totals"
	"github.com/maitred/maitred/internal/registry"
	"github.com/maitred/maitred/internal/report"
	"github.com/maitred/maitred/internal/service"
)

// HotelReport returns a hotel's figures.
func HotelReport(call *service.Call, id string, asked wire.ReportQuery) (wire.HotelReport, error) {
	entry, query, found, err := totalsOf(call, service.Hotels, id, asked)
	if err != nil {
		return wire.HotelReport{}, err
	}
	return report.Hotel(entry.Venue, query, found), nil
}

// RestaurantReport returns a restaurant's figures.
func RestaurantReport(call *service.Call, id string, asked wire.ReportQuery) (wire.RestaurantReport, error) {
	entry, query, found, err := totalsOf(call, service.Restaurants, id, asked)
	if err != nil {
		return wire.RestaurantReport{}, err
	}
	return report.Restaurant(entry.Restaurant, query, found), nil
}

func totalsOf(call *service.Call, k service.Kind, id string, asked wire.ReportQuery) (
	entry *registry.Entry, query report.Query, found *totals.Range, err error,
) {
	query, refusal := report.Parse(asked)
	if refusal != nil {
		return nil, query, nil, refusal
	}
	entry, err = call.Venue(k, id)
	if err == nil {
		err = call.View(func(state *fsm.State) { found = state.Totals(state.Ledger(id), query.From, query.To) })
	}
	return entry, query, found, err
}
