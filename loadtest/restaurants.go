package loadtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"
	"unique"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/api/wire"
)

const (
	daysAhead = 30
	// maxTimetables bounds the reads that come before a run.
	maxTimetables = 500
)

type restaurant struct {
	id        string
	lat, lng  float64
	tables    []wire.TableSize // smallest first
	timetable *timetable
	// flexible ones may seat a party at a larger size, or at joined tables.
	flexible bool
}

// timetable is the starts of the restaurants that share a zone, hours and rules.
// It is read from one of them, so that this package need not know the rules.
type timetable struct {
	starts []unique.Handle[string]
	asked  bool
}

// listRestaurants reads the cluster's restaurants, once, in a random order.
func (s *site) listRestaurants(ctx context.Context) error {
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
		s.restaurants = append(s.restaurants, restaurant{r.ID, *r.Lat, *r.Lng, r.Tables, s.timetableOf(r), r.LargerSizes > 0 || len(r.Joins) > 0})
	}
	if s.restaurants == nil {
		return errors.New("the cluster has no restaurants: import some, or leave out the URL for a throwaway cluster")
	}
	rand.Shuffle(len(s.restaurants), func(i, j int) { s.restaurants[i], s.restaurants[j] = s.restaurants[j], s.restaurants[i] })
	return nil
}

func (s *site) timetableOf(r wire.Restaurant) *timetable {
	r.ID, r.Name, r.Address, r.Cuisine, r.Lat, r.Lng, r.Tables, r.Version = "", "", "", nil, nil, nil, nil, 0
	rules, _ := json.Marshal(r, json.Deterministic(true)) // It has just been decoded.
	if s.timetables[string(rules)] == nil {
		s.timetables[string(rules)] = &timetable{}
	}
	return s.timetables[string(rules)]
}

// bookableRestaurants are those whose timetables it could read.
func (s *site) bookableRestaurants(ctx context.Context) ([]*restaurant, error) {
	if err := s.listRestaurants(ctx); err != nil {
		return nil, err
	}
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(16)
	seen := map[*timetable]bool{}
	for _, r := range s.restaurants {
		if len(seen) == maxTimetables {
			break
		}
		if seen[r.timetable] = true; !r.timetable.asked {
			r.timetable.asked = true
			reads.Go(func() error { return r.readTimetable(ctx, s.bookers) })
		}
	}
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	var bookable []*restaurant
	for i, r := range s.restaurants {
		if len(r.timetable.starts) > 0 {
			bookable = append(bookable, &s.restaurants[i])
		}
	}
	if bookable == nil {
		return nil, fmt.Errorf("no restaurant has an open time in the next %d days", daysAhead)
	}
	return bookable, nil
}

func (r restaurant) readTimetable(ctx context.Context, c *client.Client) error {
	// Times that are less than an hour away could pass during the run.
	soonest := time.Now().Add(time.Hour)
	// The largest party has the longest turn, so its times suit the others too.
	party := 1
	for _, size := range r.tables {
		if size.Count > size.WalkIn {
			party = size.Seats
		}
	}
	for day := range daysAhead + 1 {
		times, err := c.Availability(ctx, r.id, dateIn(day), party, client.Strong())
		if problem, ok := errors.AsType[*wire.Problem](err); ok && problem.Status == 422 {
			continue // The day is outside this restaurant's horizon.
		} else if err != nil {
			return fmt.Errorf("reading the open times of %s: %w", r.id, err)
		}
		for _, open := range times {
			if start, err := time.Parse(time.RFC3339, open.Start); err == nil && start.After(soonest) {
				r.timetable.starts = append(r.timetable.starts, unique.Make(open.Start))
			}
		}
	}
	return nil
}

func dateIn(days int) string { return time.Now().UTC().AddDate(0, 0, days).Format(time.DateOnly) }

func oneOf[T any](choices []T) T { return choices[rand.IntN(len(choices))] }

// party picks a size of party, so that each table is as likely to be asked for as any other.
func (r *restaurant) party() int {
	total := 0
	for _, size := range r.tables {
		total += size.Count - size.WalkIn
	}
	table, smaller := rand.IntN(max(total, 1)), 0
	for _, size := range r.tables {
		if table -= size.Count - size.WalkIn; table < 0 {
			return size.Seats - rand.IntN(min(2, size.Seats-smaller))
		}
		smaller = size.Seats
	}
	return smaller
}

// near is a place within a short walk, as a phone would give it.
func near(lat, lng float64) (float64, float64) {
	step := func(from, limit float64) float64 {
		return max(-limit, min(limit, math.Round((from+0.005*rand.NormFloat64())*1e5)/1e5))
	}
	return step(lat, 90), step(lng, 180)
}

// restaurantSearch looks for dinner near a random restaurant, on one of the coming evenings.
func restaurantSearch() Workload {
	return Workload{prepare: func(ctx context.Context, s *site) (func(context.Context) error, error) {
		var evenings []string
		for day := 1; day < daysAhead; day++ {
			for quarter := 18 * 4; quarter <= 21*4; quarter++ {
				evenings = append(evenings, fmt.Sprintf("%sT%02d:%02d", dateIn(day), quarter/4, quarter%4*15))
			}
		}
		return func(ctx context.Context) error {
			r := &s.restaurants[rand.IntN(len(s.restaurants))]
			search := client.RestaurantSearch{At: oneOf(evenings), Party: 1 + rand.IntN(6)}
			search.Lat, search.Lng = near(r.lat, r.lng)
			return sampled(ctx, s, s.searchers.SearchRestaurants, search, checkResults)
		}, s.listRestaurants(ctx)
	}}
}

func checkResults(results []wire.RestaurantResult) error {
	for i, result := range results {
		if i > 0 && result.DistanceM < results[i-1].DistanceM {
			return errors.New("results are not nearest first")
		}
		if len(result.Times) == 0 || slices.ContainsFunc(result.Times, func(t wire.OpenTime) bool { return t.Left < 1 }) {
			return errors.New("a result has no table to offer")
		}
	}
	return nil
}

// tableBooking books a random restaurant at a random one of its times.
func tableBooking() Workload {
	return Workload{books: true, prepare: func(ctx context.Context, s *site) (func(context.Context) error, error) {
		bookable, err := s.bookableRestaurants(ctx)
		return func(ctx context.Context) error {
			r := oneOf(bookable)
			booking := wire.Booking{RestaurantID: r.id, Start: oneOf(r.timetable.starts).Value(), Party: r.party()}
			receipt, err := s.book(ctx, r, booking)
			if err == nil {
				s.followers.probe(receipt, func(node *client.Client, options ...client.Option) error {
					_, err := node.Availability(ctx, r.id, booking.Start[:len(time.DateOnly)], booking.Party, options...)
					return err
				})
			}
			return err
		}, err
	}}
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
