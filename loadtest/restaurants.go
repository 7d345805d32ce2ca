package loadtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/loadtest/demand"
)

// maxTimetables bounds the reads that come before a run.
const maxTimetables = 500

type restaurant struct {
	account
	id, name  string
	rank      uint64
	lat, lng  float64
	tables    []wire.TableSize // smallest first
	timetable *timetable
	// flexible ones may seat a party at a larger size, or at joined tables.
	flexible bool
}

// timetable is the starts of the restaurants that share a zone, hours and rules.
// It is read from one of them, so that this package need not know the rules.
type timetable struct {
	starts []string
	asked  bool
}

// listRestaurants reads the cluster's restaurants, once, the most popular first.
func (s *Site) listRestaurants(ctx context.Context) error {
	if s.restaurants != nil {
		return nil
	}
	for r, err := range s.bookers.Restaurants(ctx) {
		if err != nil {
			return fmt.Errorf("listing restaurants: %w", err)
		}
		if len(r.Tables) == 0 {
			continue
		}
		slices.SortFunc(r.Tables, func(a, b wire.TableSize) int { return cmp.Compare(a.Seats, b.Seats) })
		s.restaurants = append(s.restaurants, restaurant{
			id: r.ID, name: r.Name, rank: demand.Rank(r.ID), lat: *r.Lat, lng: *r.Lng,
			tables: r.Tables, timetable: s.timetableOf(r), flexible: r.LargerSizes > 0 || len(r.Joins) > 0,
		})
	}
	if s.restaurants == nil {
		return errors.New("the cluster has no restaurants: import some, or leave out the URL for a throwaway cluster")
	}
	slices.SortFunc(s.restaurants, func(a, b restaurant) int { return cmp.Compare(a.rank, b.rank) })
	return nil
}

func (s *Site) timetableOf(r wire.Restaurant) *timetable {
	r.ID, r.Name, r.Address, r.Cuisine, r.Lat, r.Lng, r.Tables, r.Version = "", "", "", nil, nil, nil, nil, 0
	rules, _ := json.Marshal(r, json.Deterministic(true)) // It has just been decoded.
	if s.timetables[string(rules)] == nil {
		s.timetables[string(rules)] = &timetable{}
	}
	return s.timetables[string(rules)]
}

// bookableRestaurants are those whose timetables it could read.
func (s *Site) bookableRestaurants(ctx context.Context) ([]choice, error) {
	if err := s.listRestaurants(ctx); err != nil {
		return nil, err
	}
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(16)
	seen := map[*timetable]bool{}
	for _, r := range slices.Backward(s.restaurants) { // The least popular have the fewest times sold out.
		if len(seen) == maxTimetables {
			break
		}
		seen[r.timetable] = true
		if !r.timetable.asked {
			r.timetable.asked = true
			reads.Go(func() error { return r.readTimetable(ctx, s.bookers, s.dates) })
		}
	}
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	var bookable []choice
	for i, r := range s.restaurants {
		if len(r.timetable.starts) > 0 {
			bookable = append(bookable, choice{&s.restaurants[i], r.timetable.starts})
		}
	}
	if bookable == nil {
		return nil, fmt.Errorf("no restaurant has an open time in the next %d days", len(s.dates))
	}
	return bookable, nil
}

func (r restaurant) readTimetable(ctx context.Context, c *client.Client, dates []string) error {
	// The largest party has the longest turn, so its times suit the others too.
	party := 1
	for _, size := range r.tables {
		if size.Count > size.WalkIn {
			party = size.Seats
		}
	}
	for _, date := range dates {
		times, err := c.Availability(ctx, r.id, date, party, client.Strong())
		if problem, ok := errors.AsType[*wire.Problem](err); ok && problem.Status == 422 {
			continue // The day is outside this restaurant's horizon.
		} else if err != nil {
			return fmt.Errorf("reading the open times of %s: %w", r.id, err)
		}
		for _, open := range times {
			r.timetable.starts = append(r.timetable.starts, open.Start)
		}
	}
	return nil
}

func (r *restaurant) filter() client.ReservationFilter {
	return client.ReservationFilter{RestaurantID: r.id}
}

// claims are the quarter hours that a reservation takes, at the smallest size that seats it.
// Where the size is the server's choice, all the tables count as one kind.
func (r *restaurant) claims(reservation wire.Reservation) ([]claim, error) {
	const slot = 15 * time.Minute
	start, startErr := time.Parse(time.RFC3339, reservation.Start)
	end, endErr := time.Parse(time.RFC3339, reservation.End)
	if err := errors.Join(startErr, endErr); err != nil {
		return nil, err
	}
	size := slices.IndexFunc(r.tables, func(size wire.TableSize) bool { return size.Seats >= reservation.Party })
	if size < 0 || reservation.Override {
		return nil, nil
	}
	var claims []claim
	class := fmt.Sprintf("tables for %d", r.tables[size].Seats)
	limit := r.tables[size].Count
	if r.flexible {
		class, limit = "tables", 0
		for _, size := range r.tables {
			limit += size.Count
		}
	}
	for at := start.Truncate(slot); at.Before(end); at = at.Add(slot) {
		claims = append(claims, claim{stock{class, at.Unix()}, 1, limit})
	}
	return claims, nil
}

func (r *restaurant) margin(context.Context, *client.Client, stock) (int, error) { return 0, nil }
