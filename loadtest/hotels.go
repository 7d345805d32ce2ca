package loadtest

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/api/wire"
)

const (
	nightsAhead = 500
	stayNights  = 3
)

type hotel struct {
	id, name string
	lat, lng float64
	// lastArrival is in days from today, with room for the stay and for any time zone.
	lastArrival int
	rooms       []wire.Room // those on sale, once a workload that books has read them
}

// listHotels reads the cluster's hotels, once.
func (s *site) listHotels(ctx context.Context) error {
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
		s.hotels = append(s.hotels, &hotel{id: h.ID, name: h.Name, lat: *h.Lat, lng: *h.Lng, lastArrival: horizon - stayNights - 1})
	}
	if s.hotels == nil {
		return errors.New("the cluster has no hotels: import some, or leave out the URL for a throwaway cluster")
	}
	return nil
}

// calendar is the coming dates, by days from today.
type calendar []string

func newCalendar() calendar {
	dates := make(calendar, nightsAhead+1)
	for day := range dates {
		dates[day] = dateIn(day)
	}
	return dates
}

// stay picks three nights that the hotel sells, late enough to be tomorrow's or later in any zone.
func (c calendar) stay(h *hotel) (start, end string) {
	const first = 2
	day := first + rand.IntN(max(h.lastArrival-first, 1))
	return c[day], c[day+stayNights]
}

// searchingHotels is a workload of the searches that ask makes of a random hotel.
func searchingHotels(ask func(h *hotel, dates calendar) client.HotelSearch) Workload {
	return Workload{hotels: true, prepare: func(ctx context.Context, s *site) (func(context.Context) error, error) {
		dates := newCalendar()
		return func(ctx context.Context) error {
			search := ask(oneOf(s.hotels), dates)
			return sampled(ctx, s, s.searchers.SearchHotels, search, func(results []wire.HotelResult) error {
				if search.StartDate != "" && slices.ContainsFunc(results, func(h wire.HotelResult) bool { return len(h.Rooms) == 0 }) {
					return errors.New("a result has no room to offer")
				}
				return nil
			})
		}, s.listHotels(ctx)
	}}
}

// hotelSearchByPlace looks for three nights for two, near a random hotel.
func hotelSearchByPlace() Workload {
	return searchingHotels(func(h *hotel, dates calendar) client.HotelSearch {
		search := client.HotelSearch{Near: &client.Position{}, Guests: 2}
		search.Near.Lat, search.Near.Lng = near(h.lat, h.lng)
		search.StartDate, search.EndDate = dates.stay(h)
		return search
	})
}

// hotelSearchByText looks for three nights at a random hotel by its name, misspelt half of the time.
func hotelSearchByText() Workload {
	return searchingHotels(func(h *hotel, dates calendar) client.HotelSearch {
		const mostLetters = 40
		letters := []rune(h.name)
		letters = letters[:min(len(letters), mostLetters)]
		if at := rand.IntN(len(letters)); len(letters) > 4 && rand.IntN(2) == 0 {
			letters = slices.Delete(letters, at, at+1)
		}
		search := client.HotelSearch{Q: string(letters)}
		search.StartDate, search.EndDate = dates.stay(h)
		return search
	})
}

// stayBooking books a random room of a random hotel for three nights.
func stayBooking() Workload {
	return Workload{books: true, hotels: true, prepare: func(ctx context.Context, s *site) (func(context.Context) error, error) {
		bookable, err := s.bookableHotels(ctx)
		dates := newCalendar()
		return func(ctx context.Context) error {
			h := oneOf(bookable)
			booking := wire.Booking{HotelID: h.id, RoomID: oneOf(h.rooms).ID}
			booking.StartDate, booking.EndDate = dates.stay(h)
			_, err := s.book(ctx, h, booking)
			return err
		}, err
	}}
}

func (s *site) bookableHotels(ctx context.Context) ([]*hotel, error) {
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
