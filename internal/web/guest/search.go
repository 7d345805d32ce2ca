package guest

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/rules/hotel"
	"github.com/maitred/maitred/internal/rules/restaurant"
	"github.com/maitred/maitred/internal/web"
	"github.com/maitred/maitred/searchcache"
	"github.com/maitred/maitred/searchcache/names"
)

const (
	mostResults   = 24
	radiusM       = 10_000
	windowMinutes = 30
)

func (p pages) searchRoutes() []web.Route {
	return []web.Route{
		{Method: "GET", Path: "/", Needs: "GET /v1/search/restaurants", Reads: web.Recent, Handle: p.searchTables},
		{Method: "GET", Path: "/hotels", Needs: "GET /v1/search/hotels", Reads: web.Recent, Handle: p.searchRooms},
	}
}

// place is where a visitor is looking.
type place struct{ Q, Lat, Lng string }

func placeOf(r *web.Request) place { return place{r.Value("q"), r.Value("lat"), r.Value("lng")} }

// Given reports whether there is anything to search for.
func (at place) Given() bool { return at != place{} }

func (at place) check(c *rules.Check) searchcache.Where {
	where := searchcache.Where{Text: c.Text("your search", at.Q, names.MaxQueryBytes), RadiusM: radiusM, Limit: mostResults}
	if where.Text != "" {
		if err := names.CheckQuery(where.Text); err != nil {
			c.Fail("q: %v", err)
		}
	}
	degrees := func(field, text string, most float64) float64 {
		if value, err := strconv.ParseFloat(text, 64); err == nil {
			return c.Degrees(field, &value, most)
		}
		return c.Degrees(field, nil, most)
	}
	if where.HasPosition = at.Lat != "" || at.Lng != ""; where.HasPosition {
		where.Lat, where.Lng = degrees("lat", at.Lat, 90), degrees("lng", at.Lng, 180)
	}
	return where
}

type tableSearch struct {
	place
	tableWish
	// Guessed means that the date is UTC's, and not one that the visitor chose.
	Guessed bool
	Results []tableResult
}

type tableResult struct {
	Venue     wire.Restaurant
	DistanceM int
	timeChoice
}

func (p pages) searchTables(r *web.Request) (err error) {
	page := tableSearch{place: placeOf(r), tableWish: tableWishOf(r, p.svc.Now().UTC().Format(time.DateOnly)), Guessed: r.Value("date") == ""}
	if page.Given() {
		if page.Results, err = p.findTables(r, page); err != nil && !showsRefusal(r, err) {
			return err
		}
	}
	return r.Render("tables", "Find a table", page)
}

func (p pages) findTables(r *web.Request, page tableSearch) (results []tableResult, err error) {
	var c rules.Check
	c.Day("date", page.Date)
	query := searchcache.RestaurantQuery{Where: page.place.check(&c), At: c.Moment("time", page.Start()), WindowMinutes: windowMinutes}
	if query.Party = c.Number("guests", page.Party, 1, restaurant.MaxParty); c.Refusal != nil {
		return nil, c.Refusal
	}
	// Those that are full come after the others, since they have other times and a waitlist.
	for _, query := range []searchcache.RestaurantQuery{query, {Where: query.Where}} {
		var found wire.RestaurantResults
		if err := json.Unmarshal(p.svc.SearchRestaurants(nil, &query), &found); err != nil {
			return nil, err
		}
		for _, result := range found.Results {
			if len(results) == mostResults || slices.ContainsFunc(results, func(shown tableResult) bool { return shown.Venue.ID == result.ID }) {
				continue
			}
			// One that has been deleted just now is left out.
			if venue, err := p.svc.Restaurant(r.Call, result.ID); err == nil {
				results = append(results, tableResult{venue, result.DistanceM, choiceOf(result.ID, page.Party, result.Times)})
			}
		}
	}
	return results, nil
}

type roomSearch struct {
	place
	stayWish
	Guessed bool
	Sort    string
	Results []roomResult
}

// roomResult is a hotel, and the cheapest room type that it can sell.
type roomResult struct {
	Venue     wire.Hotel
	DistanceM int
	wire.RoomResult
}

func (p pages) searchRooms(r *web.Request) (err error) {
	page := roomSearch{place: placeOf(r), stayWish: stayWishOf(r, p.svc.Now().UTC().Format(time.DateOnly)), Sort: r.Value("sort"), Guessed: r.Value("from") == ""}
	if page.Given() {
		if page.Results, err = p.findRooms(page); err != nil && !showsRefusal(r, err) {
			return err
		}
	}
	return r.Render("rooms", "Find a room", page)
}

func (p pages) findRooms(page roomSearch) (results []roomResult, err error) {
	var c rules.Check
	query := searchcache.HotelQuery{Where: page.place.check(&c), Request: page.stayWish.check(&c), MaxPrice: hotel.MaxPrice}
	if page.Sort == "price" {
		query.Order = searchcache.Cheapest
	}
	if c.Refusal != nil {
		return nil, c.Refusal
	}
	var found wire.HotelResults
	err = json.Unmarshal(p.svc.SearchHotels(nil, &query), &found)
	for _, result := range found.Results {
		if venue, err := p.svc.Hotel(result.ID); err == nil {
			cheapest := slices.MinFunc(result.Rooms, func(a, b wire.RoomResult) int { return cmp.Compare(a.Total, b.Total) })
			results = append(results, roomResult{venue, result.DistanceM, cheapest})
		}
	}
	return results, err
}
