package loadtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/loadtest/demand"
)

const (
	nightsAhead = 500
	stayNights  = 3
)

type hotel struct {
	account
	id, name string
	rank     uint64
	lat, lng float64
	// lastArrival is in days from today, with room for the stay and for any time zone.
	lastArrival int
	rooms       []wire.Room // those on sale, once a workload that books has read them
}

// listHotels reads the cluster's hotels, once, the most popular first.
func (s *Site) listHotels(ctx context.Context) error {
	if s.hotels != nil {
		return nil
	}
	for h, err := range s.bookers.Hotels(ctx) {
		if err != nil {
			return fmt.Errorf("listing hotels: %w", err)
		}
		horizon := nightsAhead
		if h.HorizonDays != nil {
			horizon = min(horizon, *h.HorizonDays)
		}
		s.hotels = append(s.hotels, &hotel{
			id: h.ID, name: h.Name, rank: demand.Rank(h.ID), lat: *h.Lat, lng: *h.Lng,
			lastArrival: horizon - stayNights - 1,
		})
	}
	if s.hotels == nil {
		return errors.New("the cluster has no hotels: import some, or leave out the URL for a throwaway cluster")
	}
	slices.SortFunc(s.hotels, func(a, b *hotel) int { return cmp.Compare(a.rank, b.rank) })
	return nil
}

// calendar is the coming dates.
type calendar []string

// stay picks three nights that the hotel sells.
func (c calendar) stay(g demand.Guests, h *hotel) (start, end string) {
	day := g.IntN(max(h.lastArrival-2, 1)) // The calendar begins two days from today.
	return c[day], c[day+stayNights]
}

// searchingHotels is a workload of searches for three nights. ask builds each search from a random hotel.
func searchingHotels(ask func(demand.Guests, *hotel) client.HotelSearch) Workload {
	return Workload{hotels: true, prepare: func(ctx context.Context, s *Site) (func() task, error) {
		dates := calendar(demand.Dates(nightsAhead))
		return throughClient(func(ctx context.Context, g demand.Guests) error {
			h := s.hotels[g.Popular(len(s.hotels))]
			search := ask(g, h)
			search.StartDate, search.EndDate = dates.stay(g, h)
			return sampled(ctx, s, s.searchers.SearchHotels, search, func(results []wire.HotelResult) error {
				if slices.ContainsFunc(results, func(h wire.HotelResult) bool { return len(h.Rooms) == 0 }) {
					return errors.New("a result has no room to offer")
				}
				return nil
			})
		}), s.listHotels(ctx)
	}}
}

// hotelSearchByPlace looks for a room for two near a hotel.
func hotelSearchByPlace() Workload {
	return searchingHotels(func(g demand.Guests, h *hotel) client.HotelSearch {
		lat, lng := g.Near(h.lat, h.lng)
		return client.HotelSearch{Near: &client.Position{Lat: lat, Lng: lng}, Guests: 2}
	})
}

// hotelSearchByName looks for a hotel by its misspelt name.
func hotelSearchByName() Workload {
	return searchingHotels(func(g demand.Guests, h *hotel) client.HotelSearch {
		return client.HotelSearch{Q: g.Misspell(h.name)}
	})
}

// stayBooking books a random room of a hotel for three nights.
func stayBooking() Workload {
	return Workload{books: true, hotels: true, prepare: func(ctx context.Context, s *Site) (func() task, error) {
		bookable, err := s.bookableHotels(ctx)
		dates := calendar(demand.Dates(nightsAhead))
		return throughClient(func(ctx context.Context, g demand.Guests) error {
			h := bookable[g.Popular(len(bookable))]
			booking := wire.Booking{HotelID: h.id, RoomID: h.rooms[g.IntN(len(h.rooms))].ID}
			booking.StartDate, booking.EndDate = dates.stay(g, h)
			_, err := s.book(ctx, h, booking)
			return err
		}), err
	}}
}

func (s *Site) bookableHotels(ctx context.Context) ([]*hotel, error) {
	if err := s.listHotels(ctx); err != nil {
		return nil, err
	}
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(16)
	for _, h := range s.hotels {
		reads.Go(func() error {
			h.rooms = nil
			for room, err := range s.bookers.Rooms(ctx, h.id) {
				if err != nil {
					return fmt.Errorf("listing the rooms of %s: %w", h.id, err)
				}
				if room.IsActive == nil || *room.IsActive {
					h.rooms = append(h.rooms, wire.Room{ID: room.ID, Quantity: room.Quantity})
				}
			}
			return nil
		})
	}
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	bookable := slices.DeleteFunc(slices.Clone(s.hotels), func(h *hotel) bool { return len(h.rooms) == 0 })
	if len(bookable) == 0 {
		return nil, errors.New("no hotel has a room on sale")
	}
	return bookable, nil
}

func (h *hotel) filter() client.ReservationFilter { return client.ReservationFilter{HotelID: h.id} }

// claims are the nights that a stay takes.
func (h *hotel) claims(stay wire.Reservation) ([]claim, error) {
	start, startErr := time.Parse(time.DateOnly, stay.StartDate)
	end, endErr := time.Parse(time.DateOnly, stay.EndDate)
	room := slices.IndexFunc(h.rooms, func(room wire.Room) bool { return room.ID == stay.RoomID })
	if err := errors.Join(startErr, endErr); err != nil || room < 0 || stay.Qty == nil {
		return nil, err
	}
	var claims []claim
	for night := start; night.Before(end); night = night.AddDate(0, 0, 1) {
		claims = append(claims, claim{stock{stay.RoomID, night.Unix()}, *stay.Qty, *h.rooms[room].Quantity})
	}
	return claims, nil
}

// margin is the manager's overbooking on one night.
func (h *hotel) margin(ctx context.Context, c *client.Client, s stock) (int, error) {
	night := time.Unix(s.at, 0).UTC()
	nights, err := c.Calendar(ctx, h.id, s.class, night.Format(time.DateOnly), night.AddDate(0, 0, 1).Format(time.DateOnly))
	if len(nights) == 0 {
		return 0, err
	}
	return nights[0].Overbooking, err
}
