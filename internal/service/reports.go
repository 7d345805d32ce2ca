package service

import (
	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/totals"
	"github.com/maitred/maitred/internal/report"
	"github.com/maitred/maitred/searchcache"
)

// HotelReport returns a hotel's figures.
func (s *Service) HotelReport(id string, asked wire.ReportQuery) (wire.HotelReport, error) {
	place, query, found, err := s.totals(hotels, id, asked)
	if err != nil {
		return wire.HotelReport{}, err
	}
	return report.Hotel(place.Venue, query, found), nil
}

// RestaurantReport returns a restaurant's figures.
func (s *Service) RestaurantReport(id string, asked wire.ReportQuery) (wire.RestaurantReport, error) {
	place, query, found, err := s.totals(restaurants, id, asked)
	if err != nil {
		return wire.RestaurantReport{}, err
	}
	return report.Restaurant(place.Restaurant, query, found), nil
}

func (s *Service) totals(k kind, id string, asked wire.ReportQuery) (place *searchcache.Place, query report.Query, found *totals.Range, err error) {
	query, refusal := report.Parse(asked)
	if refusal != nil {
		return nil, query, nil, refusal
	}
	if place, err = s.place(k, id); err == nil {
		err = s.node.State().View(func(state *fsm.State) { found = state.Totals(state.Ledger(id), query.From, query.To) })
	}
	return place, query, found, err
}
