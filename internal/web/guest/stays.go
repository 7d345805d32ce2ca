package guest

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/maitred/maitred/api/wire"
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
		{Method: "GET", Path: "/hotels/{id}/book-together", Needs: op.GetRoomsLeft, Handle: combinationForm},
		{Method: "POST", Path: "/hotels/{id}/book-together", Needs: op.Batch, Handle: bookCombination},
	}
}

// stayWish is what a guest asks of a hotel.
type stayWish struct {
	From, To string
	// Guests counts the adults, and Children lists the ages of the others.
	Guests, Qty    int
	Children, Code string
}

func stayWishOf(r *web.Request, today string) stayWish {
	from := cmp.Or(r.Value("from"), today)
	return stayWish{
		From: from, To: cmp.Or(r.Value("to"), web.AddDays(from, 1)), Guests: r.Int("guests", 2), Qty: r.Int("qty", 1),
		Children: r.Value("children"), Code: r.Value("code"),
	}
}

// values returns the wish under the names of the API's parameters.
func (w stayWish) values() map[string]string {
	return map[string]string{
		"start_date": w.From, "end_date": w.To, "guests": strconv.Itoa(w.Guests), "qty": strconv.Itoa(w.Qty),
		"children": w.Children, "code": w.Code,
	}
}

func (w stayWish) parse() (hotel.Request, error) {
	params := op.ParamsOf(w.values())
	stay := params.StayQuery()
	return stay, params.Err()
}

// WithCode returns the wish with another promo code, or none.
func (w stayWish) WithCode(code string) stayWish {
	w.Code = code
	return w
}

// Nights is how many the wish has. It is shown only for a wish that was not refused.
func (w stayWish) Nights() int {
	stay, _ := w.parse()
	return int(stay.To - stay.From)
}

// Party counts the adults and the children, and is shown as Nights is.
func (w stayWish) Party() int {
	stay, _ := w.parse()
	return stay.Guests
}

// At adds the wish, and any more names and values, to a path.
func (w stayWish) At(path string, more ...any) string {
	own := []any{"from", w.From, "to", w.To, "guests", w.Guests, "children", w.Children, "qty", w.Qty, "code", w.Code}
	return web.Query(path, append(more, own...)...)
}

// offer is a room type, and its prices if it can sell the whole stay.
type offer struct {
	wire.Room
	Left   int
	Prices []price
	// WhyNot is set in place of them. Instead is a stay of the length that the room asks for, if that is why.
	WhyNot  string
	Instead *stayWish
}

type hotelPage struct {
	Venue wire.Hotel
	stayWish
	// WishRefused means that no room was looked for, so the lack of Offers says nothing.
	WishRefused bool
	Offers      []offer
	// Combination is set for a party that no room type sleeps.
	Combination *combination
	// Others are the nearest dates that are free, if these are not.
	Others []stayWish
	// TakesCodes means that the hotel has promo codes.
	TakesCodes bool
	Own        own
}

// NothingFree reports whether no room type can sell the stay.
func (page hotelPage) NothingFree() bool { return len(page.Offers) == 0 || page.Offers[0].Left == 0 }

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
	page.TakesCodes = venues.HasCodes(r.Call, page.Venue.ID)
	page.Own, err = ownAt(r, page.Venue.ID)
	if err != nil {
		return page, err
	}
	left, err := roomsLeft(r, page.Venue.ID, page.WithCode(""))
	if r.Refused(err) {
		page.WishRefused = true
		return page, nil
	} else if err != nil {
		return page, err
	}
	withCode, err := page.leftWithCode(r, left)
	if r.Refused(err) {
		page.Code = ""
	} else if err != nil {
		return page, err
	}
	if len(left) == 0 {
		page.Combination, err = combinationOf(r, page.Venue.ID, page.WithCode(""))
		if err != nil {
			return page, err
		}
	}
	if len(left) == 0 && page.Combination == nil {
		page.Others = otherDates(r, page.Venue.ID, page.stayWish)
	}
	page.Offers, err = page.offers(r, left, withCode)
	return page, err
}

// leftWithCode returns the rooms that can be booked with the wish's promo code, or why none of those that are left can.
func (page hotelPage) leftWithCode(r *web.Request, left []wire.RoomResult) ([]wire.RoomResult, error) {
	if page.Code == "" {
		return nil, nil
	}
	if err := venues.CheckCode(r.Call, page.Venue.ID, page.Code, r.Client); err != nil {
		return nil, err
	}
	withCode, err := roomsLeft(r, page.Venue.ID, page.stayWish)
	if err == nil && len(withCode) == 0 && len(left) > 0 {
		stay, _ := page.parse() // There are rooms, so the wish is valid.
		_, err = reservations.QuoteStay(r.Call, page.Venue.ID, left[0].ID, stay)
	}
	return withCode, err
}

// offers lists the room types that are on sale: first those that are free, cheapest first.
func (page hotelPage) offers(r *web.Request, left, withCode []wire.RoomResult) (offers []offer, err error) {
	rooms, err := roomsOf(r, page.Venue.ID)
	if err != nil {
		return nil, err
	}
	var taken []offer
	for _, room := range rooms {
		usual := resultFor(room.ID, left)
		prices, err := pricesOf(r, page.Venue.ID, usual, resultFor(room.ID, withCode), page.Code)
		switch {
		case err != nil:
			return nil, err
		case usual.Left > 0:
			offers = append(offers, offer{Room: room, Left: usual.Left, Prices: prices})
		case *room.IsActive:
			taken = append(taken, page.whyNot(r, room))
		}
	}
	slices.SortStableFunc(offers, func(a, b offer) int { return cmp.Compare(a.Prices[0].Total, b.Prices[0].Total) })
	page.addQuotes(r, offers)
	return append(offers, taken...), nil
}

// addQuotes gives each price the terms on which it would be booked now.
func (page hotelPage) addQuotes(r *web.Request, offers []offer) {
	billsLeft := 24 // Every bill of a large hotel would make a page of megabytes. The form that books has its own.
	for _, room := range offers {
		for i := range room.Prices {
			p := &room.Prices[i]
			choice := stayChoice{Venue: page.Venue, stayWish: page.WithCode(p.Code), RoomID: room.ID, RateID: p.Rate.ID}
			quoted, refused := choice.quote(r)
			p.Quote, p.ShowsBill = quoteOf(r, quoted, refused), billsLeft > 0
			billsLeft--
		}
	}
}

// whyNot returns the offer of a room type that cannot sell the stay.
func (page hotelPage) whyNot(r *web.Request, room wire.Room) offer {
	_, err := stayChoice{Venue: page.Venue, stayWish: page.WithCode(""), RoomID: room.ID}.quote(r)
	o := offer{Room: room, WhyNot: cmp.Or(inWords(r, err), r.Say("room_gone"))}
	if nights := nightsAskedFor(err); nights > 0 {
		o.Instead = new(page.stayWish)
		o.Instead.To = web.AddDays(page.From, nights)
	}
	return o
}

func resultFor(roomID string, results []wire.RoomResult) wire.RoomResult {
	if i := slices.IndexFunc(results, func(result wire.RoomResult) bool { return result.ID == roomID }); i >= 0 {
		return results[i]
	}
	return wire.RoomResult{}
}

func otherDates(r *web.Request, hotelID string, wish stayWish) (others []stayWish) {
	const most, reach = 4, 14
	for days := 1; days <= reach && len(others) < most; days++ {
		for _, shift := range []int{-days, days} {
			other := wish
			other.From, other.To = web.AddDays(wish.From, shift), web.AddDays(wish.To, shift)
			if left, _ := roomsLeft(r, hotelID, other.WithCode("")); len(left) > 0 {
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
	return renderHotel(r, page)
}
