package guest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/service/op"
	"github.com/maitred/maitred/internal/service/reservations"
	"github.com/maitred/maitred/internal/service/venues"
	"github.com/maitred/maitred/internal/web"
)

func tableRoutes() []web.Route {
	return []web.Route{
		{Method: "GET", Path: "/restaurants/{id}", Needs: op.GetAvailability, Reads: web.Recent, Handle: showRestaurant},
		{Method: "GET", Path: "/restaurants/{id}/book", Needs: op.GetRestaurant, Handle: holdForm},
		{Method: "POST", Path: "/restaurants/{id}/book", Needs: op.Book, Handle: hold},
		{Method: "GET", Path: "/restaurants/{id}/waitlist", Needs: op.Wait, Handle: waitlistForm},
		{Method: "POST", Path: "/restaurants/{id}/waitlist", Needs: op.Wait, Handle: wait},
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

func wishAt(start time.Time, party int) tableWish {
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
	reservations.OpenTime
	// Note tells apart the times that a clock alone would not: those of another day, or of a repeated hour.
	Note string
}

func choiceOf(restaurantID string, party int, times []reservations.OpenTime) timeChoice {
	choice, seen := timeChoice{RestaurantID: restaurantID, Party: party}, map[string]int{}
	const wall = "2006-01-02T15:04"
	for _, t := range times {
		seen[t.Start.Format(wall)]++
	}
	for _, t := range times {
		shown := shownTime{OpenTime: t}
		if seen[t.Start.Format(wall)] > 1 {
			shown.Note = t.Start.Format("UTC-07:00")
		} else if t.Start.YearDay() != times[0].Start.YearDay() {
			shown.Note = t.Start.Format("Mon 2 Jan")
		}
		choice.Times = append(choice.Times, shown)
	}
	return choice
}

func openTimes(r *web.Request, id string, wish tableWish) ([]reservations.OpenTime, error) {
	params := op.ParamsOf(map[string]string{"date": wish.Date, "party": strconv.Itoa(wish.Party)})
	day, ask := params.TableQuery()
	if err := params.Err(); err != nil {
		return nil, err
	}
	return venues.Availability(r.Call, id, day, ask)
}

func showRestaurant(r *web.Request) error {
	venue, err := venues.Restaurant(r.Call, r.Segment("id"))
	if err != nil {
		return err
	}
	wish := tableWishOf(r, venues.Today(r.Call, venue.ID))
	times, err := openTimes(r, venue.ID, wish)
	if err != nil && !r.Refused(err) {
		return err
	}
	venue.Hours = strings.NewReplacer(";", "\n", ",", ", ").Replace(venue.Hours)
	wished := func(t reservations.OpenTime) bool { return web.Clock(t.Start) == wish.Time }
	missing := err == nil && !slices.ContainsFunc(times, wished)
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
	// Start is the time as the address gives it, and At the same time as a value.
	Start string
	At    time.Time
	Party int
	// Path is the order's own page, and its form's target.
	Path     string
	SignedIn bool
	SignIn   signInForm
}

func tableOrderOf(r *web.Request) (order tableOrder, err error) {
	order = tableOrder{Start: r.Value("start"), Party: r.Int("party", 0), SignedIn: r.Can(op.Book, "")}
	order.At, err = time.Parse(time.RFC3339, order.Start)
	if err != nil || order.Party < 1 {
		return order, reason.AddressIncomplete()
	}
	order.Venue, err = venues.Restaurant(r.Call, r.Segment("id"))
	order.Path = web.Query("/restaurants/"+order.Venue.ID+"/book", "start", order.Start, "party", order.Party)
	order.SignIn = signInForm{Next: order.Path, Zone: order.Venue.TimeZone}
	return order, err
}

func holdForm(r *web.Request) error {
	order, err := tableOrderOf(r)
	if err != nil {
		return err
	}
	// Going back must not take a second table, or find the last one gone to the diner's own hold.
	had, err := coming(r, func(b reservations.Reservation) bool {
		same := b.RestaurantID == order.Venue.ID && b.When.Start.Equal(order.At) && b.Party == order.Party
		return same && b.Status != wire.StatusWaiting
	})
	if err != nil {
		return err
	}
	if len(had) > 0 && had[0].Status == wire.StatusReserved {
		return r.Redirect("/bookings/" + had[0].ID)
	}
	quoted, refused := reservations.QuoteTable(r.Call, order.Venue.ID, order.At, order.Party)
	return r.Render("hold", "Book at "+order.Venue.Name, struct {
		tableOrder
		Had   []reservations.Reservation
		Quote *quote
	}{order, had, quoteOf(r, quoted, refused)})
}

func hold(r *web.Request) error {
	order, err := tableOrderOf(r)
	if err != nil {
		return err
	}
	asked := &wire.Booking{RestaurantID: order.Venue.ID, Start: order.Start, Party: order.Party, Hold: true}
	held, err := reservations.Book(r.Call, "", asked)
	if err == nil {
		return r.Redirect("/bookings/" + held.ID)
	}
	if !r.Refused(err) {
		return err
	}
	nearest := choiceOf(order.Venue.ID, order.Party, inOrder(alternatives(err)))
	return r.Render("not-held", "Not booked", struct {
		tableOrder
		Wish    tableWish
		Choice  timeChoice
		SoldOut bool
	}{order, wishAt(order.At, order.Party), nearest, web.CodeOf(err) == refusal.SoldOut})
}

func inOrder(times []reservations.OpenTime) []reservations.OpenTime {
	return slices.SortedFunc(slices.Values(times), func(a, b reservations.OpenTime) int { return a.Start.Compare(b.Start) })
}

func waitlistForm(r *web.Request) error {
	venue, err := venues.Restaurant(r.Call, r.Segment("id"))
	if err != nil {
		return err
	}
	return r.Render("waitlist", "Join the waitlist", struct {
		Venue wire.Restaurant
		tableWish
		Later   int
		Contact contactForm
	}{venue, tableWishOf(r, venues.Today(r.Call, venue.ID)), r.Int("later", 60), contactOf(r, wire.Booking{})})
}

func wait(r *web.Request) error {
	const wall = "2006-01-02T15:04"
	wish, contact := tableWishOf(r, ""), contactOf(r, wire.Booking{})
	start, _ := time.Parse(wall, wish.Start()) // Wait refuses one that is wrong.
	waiting, err := reservations.Wait(r.Call, &wire.Booking{
		RestaurantID: r.Segment("id"), Party: wish.Party, Guest: contact.Guest, Notes: contact.Notes,
		Start: wish.Start(), Latest: start.Add(time.Duration(r.Int("later", 0)) * time.Minute).Format(wall),
	})
	if r.Refused(err) {
		return waitlistForm(r)
	} else if err != nil {
		return err
	}
	return r.Redirect("/bookings/" + waiting.ID)
}
