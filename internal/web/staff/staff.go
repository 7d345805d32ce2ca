// Package staff serves the pages of hosts and managers: the tablet, the front desk, and a venue's settings.
//
// Every page of a venue is a row of one table, which says whose right it needs and
// so also which tabs a visitor sees. All of them work without JavaScript.
package staff

import (
	"embed"
	"slices"
	"strings"

	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/internal/web"
)

//go:embed templates static
var files embed.FS

type kinds uint8

const (
	restaurants kinds = 1 << iota
	hotels
	both = restaurants | hotels
)

// page is one page of a venue. Its handler takes the form's POST too, if it has one.
type page struct {
	path, tab string
	of        kinds
	needs     service.Operation
	handle    func(*visit) error
	posts     bool
}

const (
	atVenue        service.Operation = "GET /v1/restaurants/{id}/sheet"
	editRestaurant service.Operation = "PUT /v1/restaurants/{id}"
	editHotel      service.Operation = "PUT /v1/hotels/{id}"
	editRoom       service.Operation = "PUT /v1/hotels/{id}/rooms/{room}"
	editCalendar   service.Operation = "PATCH /v1/hotels/{id}/rooms/{room}/calendar"
)

// uploadPath ends as the paths do that may have a large body.
const uploadPath = "/photos"

func pages() []page {
	return []page{
		{"", "Service", restaurants, atVenue, (*visit).tablet, true},
		{"", "Front desk", hotels, "GET /v1/reservations", (*visit).desk, true},
		{"/bookings", "Bookings", both, "GET /v1/reservations", (*visit).bookings, false},
		{"/bookings/{booking}", "", hotels, "GET /v1/reservations", (*visit).stay, true},
		{"/bookings/{booking}", "", restaurants, "GET /v1/reservations", (*visit).openParty, false},
		{"/new-stay", "", hotels, "POST /v1/reservations", (*visit).newStay, true},
		{"/calendar", "Calendar", hotels, editCalendar, (*visit).calendar, true},
		{"/reports", "Reports", restaurants, "GET /v1/restaurants/{id}/report", (*visit).reports, false},
		{"/reports/{report}", "", restaurants, "GET /v1/restaurants/{id}/report", (*visit).reportFile, false},
		{"/reports", "Reports", hotels, "GET /v1/hotels/{id}/report", (*visit).reports, false},
		{"/reports/{report}", "", hotels, "GET /v1/hotels/{id}/report", (*visit).reportFile, false},
		{"/hours", "Hours", restaurants, editRestaurant, restaurantEditor("Hours", hoursFields), true},
		{"/tables", "Tables", restaurants, editRestaurant, restaurantEditor("Tables", tableFields), true},
		{"/rules", "Rules", restaurants, editRestaurant, restaurantEditor("Rules", ruleFields), true},
		{"/details", "Details", restaurants, editRestaurant, restaurantEditor("Details", restaurantFields), true},
		{"/rooms", "Rooms", hotels, editRoom, (*visit).rooms, false},
		{"/rooms/{room}", "", hotels, editRoom, (*visit).room, true},
		{"/new-room", "", hotels, "POST /v1/hotels/{id}/rooms", (*visit).newRoom, true},
		{"/rules", "Rules", hotels, editHotel, hotelEditor("Rules", hotelRuleFields), true},
		{"/details", "Details", hotels, editHotel, hotelEditor("Details", hotelFields), true},
		{uploadPath, "Photos", both, "POST /v1/venues/{id}/photos", (*visit).photos, true},
		{"/photos/choice", "", restaurants, editRestaurant, (*visit).choosePhoto, true},
		{"/photos/choice", "", hotels, editHotel, (*visit).choosePhoto, true},
		{"/team", "Team", both, "GET /v1/tokens", (*visit).team, true},
	}
}

func venuePath(id string) string { return "/staff/venues/" + id }

// Section returns the pages.
func Section(svc *service.Service) web.Section {
	routes := []web.Route{{Method: "GET", Path: "/staff", Needs: "GET /v1/restaurants", Handle: with(svc, (*visit).home)}}
	add := func(method, path string, needs service.Operation, handle func(*visit) error) {
		if !slices.ContainsFunc(routes, func(r web.Route) bool { return r.Method == method && r.Path == path }) {
			route := web.Route{Method: method, Path: path, Needs: needs, Handle: with(svc, handle)}
			if method == "POST" && strings.HasSuffix(path, uploadPath) {
				route.Reads = web.Local
			}
			routes = append(routes, route)
		}
	}
	for _, method := range []string{"GET", "POST"} {
		add(method, "/staff/new-restaurant", "POST /v1/restaurants", (*visit).newRestaurant)
		add(method, "/staff/new-hotel", "POST /v1/hotels", (*visit).newHotel)
		for _, p := range pages() {
			if method == "GET" || p.posts {
				add(method, venuePath("{id}")+p.path, atVenue, func(v *visit) error { return v.enter(p.path) })
			}
		}
	}
	return web.Section{Files: files, Visitor: web.Staff, Styles: []string{"staff.css"}, Routes: routes, Funcs: funcs()}
}

// visit is a request and, on a venue's pages, the venue.
type visit struct {
	*web.Request
	svc   *service.Service
	house service.House
	tabs  []tab
}

type tab struct {
	Path, Label string
	Current     bool
}

func with(svc *service.Service, handle func(*visit) error) func(*web.Request) error {
	return func(r *web.Request) error { return handle(&visit{Request: r, svc: svc}) }
}

// enter serves a venue's page, to someone who is known to be on its staff.
func (v *visit) enter(path string) (err error) {
	// A form is judged against what is stored, so that must be current even on a new leader.
	if v.HTTP.IsPost() {
		if _, err := v.svc.Prepare(v.Call, service.Freshness{Strong: true}); err != nil {
			return err
		}
	}
	if v.house, err = v.svc.House(v.Segment("id")); err != nil {
		return err
	}
	kind := restaurants
	if v.house.Hotel {
		kind = hotels
	}
	var found page
	for _, p := range pages() {
		if p.of&kind == 0 {
			continue
		}
		if p.path == path {
			found = p
		}
		if p.tab != "" && v.Call.Can(p.needs, v.house.ID) {
			v.tabs = append(v.tabs, tab{v.path(p.path), p.tab, path == p.path || p.path != "" && strings.HasPrefix(path, p.path)})
		}
	}
	if found.handle == nil {
		return notFound()
	}
	if err := v.Authorize(found.needs, v.house.ID); err != nil {
		return err
	}
	return found.handle(v)
}

func notFound() error { return refusal.New(refusal.NotFound, "this venue has no such page") }

func (v *visit) path(rest string) string { return venuePath(v.house.ID) + rest }

// frame is what every template gets.
type frame struct {
	House       service.House
	Tabs        []tab
	Home, Title string
	Page        any
}

func (v *visit) show(name, title string, data any) error {
	return v.Render(name, strings.TrimSuffix(title+" · "+v.house.Name, " · "), frame{v.house, v.tabs, v.path(""), title, data})
}

// day returns the date in a field, or today's.
func (v *visit) day(field string) (venue.Day, error) {
	if v.Value(field) == "" {
		return v.house.Today, nil
	}
	day, refused := rules.ParseDay("the date", v.Value(field))
	if refused != nil {
		return 0, refused
	}
	return day, nil
}

// days is what the template "days" needs to step through dates.
type days struct {
	Date, Before, After string
	Today               bool
}

func (v *visit) daysAround(day venue.Day) days {
	return days{rules.FormatDay(day), rules.FormatDay(day - 1), rules.FormatDay(day + 1), day == v.house.Today}
}
