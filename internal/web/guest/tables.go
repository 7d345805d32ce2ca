package guest

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/rules/restaurant"
	"github.com/maitred/maitred/internal/web"
)

func (p pages) tableRoutes() []web.Route {
	return []web.Route{
		{Method: "GET", Path: "/restaurants/{id}", Needs: "GET /v1/restaurants/{id}/availability", Reads: web.Recent, Handle: p.restaurant},
		{Method: "GET", Path: "/restaurants/{id}/book", Needs: "GET /v1/restaurants/{id}", Handle: p.holdForm},
		{Method: "POST", Path: "/restaurants/{id}/book", Needs: "POST /v1/reservations", Handle: p.hold},
		{Method: "GET", Path: "/restaurants/{id}/waitlist", Needs: "POST /v1/waitlist", Handle: p.waitlistForm},
		{Method: "POST", Path: "/restaurants/{id}/waitlist", Needs: "POST /v1/waitlist", Handle: p.wait},
	}
}

// tableWish is what a diner asks for, in the restaurant's own time.
type tableWish struct {
	Date, Time string
	Party      int
}

func tableWishOf(r *web.Request, today string) tableWish {
	return tableWish{cmp.Or(r.Value("date"), today), cmp.Or(r.Value("time"), "19:00"), r.Int("party", 2)}
}

func wishAt(start string, party int) tableWish {
	return tableWish{web.Format(start, time.DateOnly), web.Format(start, "15:04"), party}
}

// Start is the wish as a wall time.
func (w tableWish) Start() string { return w.Date + "T" + w.Time }

// At adds the wish to a path.
func (w tableWish) At(path string) string {
	return web.Query(path, "date", w.Date, "time", w.Time, "party", w.Party)
}

// timeChoice is a restaurant's times to tap.
type timeChoice struct {
	RestaurantID string
	Party        int
	Times        []shownTime
}

type shownTime struct {
	wire.OpenTime
	// Note tells apart the times that a clock alone would not: those of another day, or of a repeated hour.
	Note string
}

func choiceOf(restaurantID string, party int, times []wire.OpenTime) timeChoice {
	choice, seen := timeChoice{RestaurantID: restaurantID, Party: party}, map[string]int{}
	const wall, date = len("2027-01-08T19:00"), len("2027-01-08")
	for _, t := range times {
		seen[t.Start[:wall]]++
	}
	for _, t := range times {
		shown := shownTime{OpenTime: t}
		if seen[t.Start[:wall]] > 1 {
			shown.Note = web.Format(t.Start, "UTC-07:00")
		} else if t.Start[:date] != times[0].Start[:date] {
			shown.Note = web.Format(t.Start, "Mon 2 Jan")
		}
		choice.Times = append(choice.Times, shown)
	}
	return choice
}

func (p pages) openTimes(r *web.Request, id string, wish tableWish) ([]wire.OpenTime, error) {
	var c rules.Check
	day, party := c.Day("date", wish.Date), c.Number("guests", wish.Party, 1, restaurant.MaxParty)
	if c.Refusal != nil {
		return nil, c.Refusal
	}
	open, err := p.svc.Availability(r.Call, id, day, party, booking.Online)
	return open.Times, err
}

func (p pages) restaurant(r *web.Request) error {
	venue, err := p.svc.Restaurant(r.Call, r.Segment("id"))
	if err != nil {
		return err
	}
	wish := tableWishOf(r, p.svc.Today(venue.ID))
	times, err := p.openTimes(r, venue.ID, wish)
	if err != nil && !showsRefusal(r, err) {
		return err
	}
	venue.Hours = strings.NewReplacer(";", "\n", ",", ", ").Replace(venue.Hours)
	missing := err == nil && !slices.ContainsFunc(times, func(t wire.OpenTime) bool { return web.Format(t.Start, "15:04") == wish.Time })
	return r.Render("restaurant", venue.Name, struct {
		Venue wire.Restaurant
		tableWish
		Choice  timeChoice
		Missing bool
	}{venue, wish, choiceOf(venue.ID, wish.Party, times), missing})
}

// tableOrder is the table that a diner has tapped.
type tableOrder struct {
	Venue wire.Restaurant
	Start string
	Party int
	// Path is the order's own page, and its form's target.
	Path     string
	SignedIn bool
	SignIn   signInForm
}

func (p pages) tableOrderOf(r *web.Request) (order tableOrder, err error) {
	order = tableOrder{Start: r.Value("start"), Party: r.Int("party", 0), SignedIn: r.Can("POST /v1/reservations", "")}
	if _, err := time.Parse(time.RFC3339, order.Start); err != nil || order.Party < 1 {
		return order, rules.Invalid("this address is incomplete; choose a time on the restaurant's page")
	}
	order.Venue, err = p.svc.Restaurant(r.Call, r.Segment("id"))
	order.Path = web.Query("/restaurants/"+order.Venue.ID+"/book", "start", order.Start, "party", order.Party)
	order.SignIn = signInForm{Next: order.Path, Zone: order.Venue.TimeZone}
	return order, err
}

func (p pages) holdForm(r *web.Request) error {
	order, err := p.tableOrderOf(r)
	if err != nil {
		return err
	}
	// Going back must not take a second table, or find the last one gone to the diner's own hold.
	had, err := p.coming(r, func(b wire.Reservation) bool {
		return b.RestaurantID == order.Venue.ID && b.Start == order.Start && b.Party == order.Party && b.Status != wire.StatusWaiting
	})
	if err != nil {
		return err
	}
	if len(had) > 0 && had[0].Status == wire.StatusReserved {
		return r.Redirect("/bookings/" + had[0].ID)
	}
	return r.Render("hold", "Book at "+order.Venue.Name, struct {
		tableOrder
		Had []wire.Reservation
	}{order, had})
}

func (p pages) hold(r *web.Request) error {
	order, err := p.tableOrderOf(r)
	if err != nil {
		return err
	}
	held, err := p.svc.Book(r.Call, "", &wire.Booking{RestaurantID: order.Venue.ID, Start: order.Start, Party: order.Party, Hold: true})
	if err == nil {
		return r.Redirect("/bookings/" + held.ID)
	}
	if !showsRefusal(r, err) {
		return err
	}
	return r.Render("not-held", "Not booked", struct {
		tableOrder
		Wish    tableWish
		Choice  timeChoice
		SoldOut bool
	}{order, wishAt(order.Start, order.Party), choiceOf(order.Venue.ID, order.Party, inOrder(alternatives(err))), web.CodeOf(err) == refusal.SoldOut})
}

func inOrder(times []wire.OpenTime) []wire.OpenTime {
	return slices.SortedFunc(slices.Values(times), func(a, b wire.OpenTime) int { return cmp.Compare(a.Start, b.Start) })
}

func (p pages) waitlistForm(r *web.Request) error {
	venue, err := p.svc.Restaurant(r.Call, r.Segment("id"))
	if err != nil {
		return err
	}
	return r.Render("waitlist", "Join the waitlist", struct {
		Venue wire.Restaurant
		tableWish
		Later   int
		Contact contactForm
	}{venue, tableWishOf(r, p.svc.Today(venue.ID)), r.Int("later", 60), p.contactOf(r, wire.Booking{})})
}

func (p pages) wait(r *web.Request) error {
	const wall = "2006-01-02T15:04"
	wish, contact := tableWishOf(r, ""), p.contactOf(r, wire.Booking{})
	start, _ := time.Parse(wall, wish.Start()) // Wait refuses one that is wrong.
	waiting, err := p.svc.Wait(r.Call, &wire.Booking{
		RestaurantID: r.Segment("id"), Party: wish.Party, Guest: contact.Guest, Notes: contact.Notes,
		Start: wish.Start(), Latest: start.Add(time.Duration(r.Int("later", 0)) * time.Minute).Format(wall),
	})
	if showsRefusal(r, err) {
		return p.waitlistForm(r)
	} else if err != nil {
		return err
	}
	return r.Redirect("/bookings/" + waiting.ID)
}
