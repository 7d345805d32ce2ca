package guest

import (
	"cmp"
	"slices"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/rules/hotel"
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/internal/web"
)

func (p pages) stayRoutes() []web.Route {
	return []web.Route{
		{Method: "GET", Path: "/hotels/{id}", Needs: "GET /v1/hotels/{id}/availability", Reads: web.Recent, Handle: p.hotel},
		{Method: "GET", Path: "/hotels/{id}/book", Needs: "GET /v1/hotels/{id}/availability", Handle: p.stayForm},
		{Method: "POST", Path: "/hotels/{id}/book", Needs: "POST /v1/reservations", Handle: p.bookStay},
	}
}

// stayWish is what a guest asks of a hotel.
type stayWish struct {
	From, To    string
	Guests, Qty int
}

func stayWishOf(r *web.Request, today string) stayWish {
	from := cmp.Or(r.Value("from"), today)
	return stayWish{from, cmp.Or(r.Value("to"), web.AddDays(from, 1)), r.Int("guests", 2), r.Int("qty", 1)}
}

func (w stayWish) check(c *rules.Check) hotel.Request {
	stay := hotel.Request{
		Nights: hotel.Nights{From: c.Day("check-in", w.From), To: c.Day("check-out", w.To)},
		Guests: c.Number("guests", w.Guests, 1, service.MaxGuests), Qty: c.Number("rooms", w.Qty, 1, hotel.MaxQty),
	}
	c.Note(stay.Check())
	return stay
}

// Nights is how many the wish has.
func (w stayWish) Nights() int {
	stay := w.check(new(rules.Check))
	return int(stay.To - stay.From)
}

// At adds the wish, and any more names and values, to a path.
func (w stayWish) At(path string, more ...any) string {
	return web.Query(path, append(more, "from", w.From, "to", w.To, "guests", w.Guests, "qty", w.Qty)...)
}

// offer is a room type, and its price if it can sell the whole stay.
type offer struct {
	wire.Room
	Left  int
	Total int64
}

type hotelPage struct {
	Venue wire.Hotel
	stayWish
	Offers []offer
	// Others are the nearest dates that are free, if these are not.
	Others []stayWish
}

func (p pages) rooms(hotelID string) ([]wire.Room, error) {
	rooms, err := p.svc.Rooms(hotelID, service.Paging{Limit: wire.MaxPageSize})
	return rooms.Items, err
}

func (p pages) roomsLeft(hotelID string, wish stayWish) ([]wire.RoomResult, error) {
	var c rules.Check
	stay := wish.check(&c)
	if c.Refusal != nil {
		return nil, c.Refusal
	}
	left, err := p.svc.RoomsLeft(hotelID, stay)
	return left.Rooms, err
}

func (p pages) hotelPageOf(r *web.Request) (page hotelPage, err error) {
	if page.Venue, err = p.svc.Hotel(r.Segment("id")); err != nil {
		return page, err
	}
	page.stayWish = stayWishOf(r, p.svc.Today(page.Venue.ID))
	left, err := p.roomsLeft(page.Venue.ID, page.stayWish)
	if showsRefusal(r, err) {
		return page, nil
	} else if err != nil {
		return page, err
	}
	rooms, err := p.rooms(page.Venue.ID)
	for _, room := range rooms {
		if i := slices.IndexFunc(left, func(l wire.RoomResult) bool { return l.ID == room.ID }); i >= 0 {
			page.Offers = append(page.Offers, offer{room, left[i].Left, left[i].Total})
		} else if *room.IsActive {
			page.Offers = append(page.Offers, offer{Room: room})
		}
	}
	slices.SortStableFunc(page.Offers, func(a, b offer) int {
		return cmp.Or(min(b.Left, 1)-min(a.Left, 1), cmp.Compare(a.Total, b.Total))
	})
	if len(left) == 0 {
		page.Others = p.otherDates(page.Venue.ID, page.stayWish)
	}
	return page, err
}

func (p pages) otherDates(hotelID string, wish stayWish) (others []stayWish) {
	const most, reach = 4, 14
	for days := 1; days <= reach && len(others) < most; days++ {
		for _, shift := range []int{-days, days} {
			other := stayWish{web.AddDays(wish.From, shift), web.AddDays(wish.To, shift), wish.Guests, wish.Qty}
			if left, _ := p.roomsLeft(hotelID, other); len(left) > 0 {
				others = append(others, other)
			}
		}
	}
	slices.SortFunc(others, func(a, b stayWish) int { return cmp.Compare(a.From, b.From) })
	return others
}

func (p pages) hotel(r *web.Request) error {
	page, err := p.hotelPageOf(r)
	if err != nil {
		return err
	}
	return r.Render("hotel", page.Venue.Name, page)
}

func (p pages) stayForm(r *web.Request) error {
	page, err := p.hotelPageOf(r)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(page.Offers, func(o offer) bool { return o.ID == r.Value("room") && o.Left > 0 })
	if i < 0 {
		r.Problem = cmp.Or(r.Problem, "That room is no longer free on those dates.")
		return r.Render("hotel", page.Venue.Name, page)
	}
	had, err := p.coming(r, func(b wire.Reservation) bool { return b.HotelID == page.Venue.ID && b.StartDate == page.From })
	if err != nil {
		return err
	}
	path := page.At("/hotels/"+page.Venue.ID+"/book", "room", r.Value("room"))
	return r.Render("stay", "Book at "+page.Venue.Name, struct {
		hotelPage
		Offer    offer
		Path     string
		SignedIn bool
		SignIn   signInForm
		Contact  contactForm
		Had      []wire.Reservation
	}{page, page.Offers[i], path, r.Can("POST /v1/reservations", ""), signInForm{Next: path, Zone: page.Venue.TimeZone}, p.contactOf(r, wire.Booking{}), had})
}

func (p pages) bookStay(r *web.Request) error {
	wish, contact := stayWishOf(r, ""), p.contactOf(r, wire.Booking{})
	maxTotal, err := p.totalSeen(r, r.Segment("id"))
	var stay wire.Reservation
	if err == nil {
		stay, err = p.svc.Book(r.Call, "", &wire.Booking{
			HotelID: r.Segment("id"), RoomID: r.Value("room"), StartDate: wish.From, EndDate: wish.To, Party: wish.Guests, Qty: &wish.Qty,
			MaxTotal: maxTotal, Guest: contact.Guest, Notes: contact.Notes,
		})
	}
	if showsRefusal(r, err) {
		return p.stayForm(r)
	} else if err != nil {
		return err
	}
	return r.Redirect("/bookings/" + stay.ID)
}

// totalSeen returns the price on the guest's form. A number alone would mean another sum in another currency.
func (p pages) totalSeen(r *web.Request, hotelID string) (*int64, error) {
	venue, err := p.svc.Hotel(hotelID)
	if err == nil && venue.Currency != r.Value("currency") {
		err = refusal.New(refusal.PriceChanged, "the hotel's currency has changed")
	}
	return new(int64(r.Int("total", 0))), err
}
