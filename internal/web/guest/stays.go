package guest

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/rules/hotel"
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/internal/service/op"
	"github.com/maitred/maitred/internal/service/reservations"
	"github.com/maitred/maitred/internal/service/venues"
	"github.com/maitred/maitred/internal/web"
)

func stayRoutes() []web.Route {
	return []web.Route{
		{Method: "GET", Path: "/hotels/{id}", Needs: op.GetRoomsLeft, Reads: web.Recent, Handle: showHotel},
		{Method: "GET", Path: "/hotels/{id}/book", Needs: op.GetRoomsLeft, Handle: stayForm},
		{Method: "POST", Path: "/hotels/{id}/book", Needs: op.Book, Handle: bookStay},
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

// values returns the wish under the names of the API's parameters.
func (w stayWish) values() map[string]string {
	return map[string]string{
		"start_date": w.From, "end_date": w.To, "guests": strconv.Itoa(w.Guests), "qty": strconv.Itoa(w.Qty),
	}
}

func (w stayWish) parse() (hotel.Request, error) {
	params := op.ParamsOf(w.values())
	stay := params.StayQuery()
	return stay, params.Err()
}

// Nights is how many the wish has. It is shown only for a wish that was not refused.
func (w stayWish) Nights() int {
	stay, _ := w.parse()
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

func roomsOf(r *web.Request, hotelID string) ([]wire.Room, error) {
	rooms, err := venues.Rooms(r.Call, hotelID, service.Paging{Limit: wire.MaxPageSize})
	return rooms.Items, err
}

func roomsLeft(r *web.Request, hotelID string, wish stayWish) ([]wire.RoomResult, error) {
	stay, err := wish.parse()
	if err != nil {
		return nil, err
	}
	left, err := venues.RoomsLeft(r.Call, hotelID, stay)
	return left.Rooms, err
}

func hotelPageOf(r *web.Request) (page hotelPage, err error) {
	page.Venue, err = venues.Hotel(r.Call, r.Segment("id"))
	if err != nil {
		return page, err
	}
	page.stayWish = stayWishOf(r, venues.Today(r.Call, page.Venue.ID))
	left, err := roomsLeft(r, page.Venue.ID, page.stayWish)
	if r.Refused(err) {
		return page, nil
	} else if err != nil {
		return page, err
	}
	rooms, err := roomsOf(r, page.Venue.ID)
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
		page.Others = otherDates(r, page.Venue.ID, page.stayWish)
	}
	return page, err
}

func otherDates(r *web.Request, hotelID string, wish stayWish) (others []stayWish) {
	const most, reach = 4, 14
	for days := 1; days <= reach && len(others) < most; days++ {
		for _, shift := range []int{-days, days} {
			other := stayWish{web.AddDays(wish.From, shift), web.AddDays(wish.To, shift), wish.Guests, wish.Qty}
			if left, _ := roomsLeft(r, hotelID, other); len(left) > 0 {
				others = append(others, other)
			}
		}
	}
	slices.SortFunc(others, func(a, b stayWish) int { return cmp.Compare(a.From, b.From) })
	return others
}

func showHotel(r *web.Request) error {
	page, err := hotelPageOf(r)
	if err != nil {
		return err
	}
	return r.Render("hotel", page.Venue.Name, page)
}

func stayForm(r *web.Request) error {
	page, err := hotelPageOf(r)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(page.Offers, func(o offer) bool { return o.ID == r.Value("room") && o.Left > 0 })
	if i < 0 {
		r.Problem = cmp.Or(r.Problem, "That room is no longer free on those dates.")
		return r.Render("hotel", page.Venue.Name, page)
	}
	had, err := coming(r, func(b reservations.Reservation) bool {
		return b.HotelID == page.Venue.ID && b.StartDate == page.From
	})
	if err != nil {
		return err
	}
	path := page.At("/hotels/"+page.Venue.ID+"/book", "room", r.Value("room"))
	stay, _ := page.parse() // There is an offer, so the wish is valid.
	quoted, refused := reservations.QuoteStay(r.Call, page.Venue.ID, r.Value("room"), stay)
	return r.Render("stay", "Book at "+page.Venue.Name, struct {
		hotelPage
		Offer    offer
		Path     string
		SignedIn bool
		SignIn   signInForm
		Contact  contactForm
		Had      []reservations.Reservation
		Quote    *quote
	}{
		page, page.Offers[i], path, r.Can(op.Book, ""),
		signInForm{Next: path, Zone: page.Venue.TimeZone}, contactOf(r, wire.Booking{}), had,
		quoteOf(r, quoted, refused),
	})
}

func bookStay(r *web.Request) error {
	wish, contact := stayWishOf(r, ""), contactOf(r, wire.Booking{})
	maxTotal, err := totalSeen(r, r.Segment("id"))
	var stay reservations.Reservation
	if err == nil {
		stay, err = reservations.Book(r.Call, "", &wire.Booking{
			HotelID: r.Segment("id"), RoomID: r.Value("room"), StartDate: wish.From, EndDate: wish.To,
			Party: wish.Guests, Qty: &wish.Qty, MaxTotal: maxTotal, Guest: contact.Guest, Notes: contact.Notes,
		})
	}
	if r.Refused(err) {
		return stayForm(r)
	} else if err != nil {
		return err
	}
	return r.Redirect("/bookings/" + stay.ID)
}

// totalSeen returns the price on the guest's form. A number alone would mean another sum in another currency.
func totalSeen(r *web.Request, hotelID string) (*int64, error) {
	venue, err := venues.Hotel(r.Call, hotelID)
	if err == nil && venue.Currency != r.Value("currency") {
		err = reason.CurrencyChanged()
	}
	return new(int64(r.Int("total", 0))), err
}
