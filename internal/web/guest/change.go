package guest

import (
	"cmp"
	"slices"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/web"
)

func (p pages) changeForm(r *web.Request, v visit) error {
	switch {
	case !v.Firm():
		return r.Redirect(v.Path)
	case v.HotelID != "":
		return p.stayChangeForm(r, v)
	}
	return p.tableChangeForm(r, v, nil)
}

// tableChangeForm offers the times nearest to one that was refused, which count the diner's own table as free.
func (p pages) tableChangeForm(r *web.Request, v visit, nearest []wire.OpenTime) error {
	wish := wishAt(cmp.Or(r.Value("start"), v.Start), r.Int("party", v.Party))
	wish.Date, wish.Time = cmp.Or(r.Value("date"), wish.Date), cmp.Or(r.Value("time"), wish.Time)
	if nearest == nil && r.Problem != "" {
		nearest, _ = p.openTimes(r, v.RestaurantID, wish) // The page has its problem already.
	}
	return r.Render("change-table", "Change your booking", struct {
		Visit  visit
		Wish   tableWish
		Choice timeChoice
	}{v, wish, choiceOf(v.RestaurantID, wish.Party, inOrder(nearest))})
}

// stayChangeOf is what the form asks for, which starts as what the guest has.
func stayChangeOf(r *web.Request, v visit) (stayWish, *wire.Change) {
	wish := stayWish{cmp.Or(r.Value("from"), v.StartDate), cmp.Or(r.Value("to"), v.EndDate), r.Int("guests", max(v.Party, 1)), r.Int("qty", *v.Qty)}
	return wish, &wire.Change{RoomID: cmp.Or(r.Value("room"), v.RoomID), StartDate: wish.From, EndDate: wish.To, Party: &wish.Guests, Qty: &wish.Qty}
}

// stayChangeForm shows a change's price before the guest agrees to it.
func (p pages) stayChangeForm(r *web.Request, v visit) error {
	wish, change := stayChangeOf(r, v)
	rooms, err := p.rooms(v.HotelID)
	if err != nil {
		return err
	}
	page := struct {
		Visit  visit
		Wish   stayWish
		RoomID string
		Rooms  []wire.Room
		Quoted bool
		Total  int64
	}{Visit: v, Wish: wish, RoomID: change.RoomID, Rooms: slices.DeleteFunc(rooms, func(room wire.Room) bool { return !*room.IsActive && room.ID != v.RoomID })}
	if r.Value("from") != "" {
		if page.Total, err = p.svc.QuoteChange(r.Call, v.ID, change); err != nil && !showsRefusal(r, err) {
			return err
		}
		page.Quoted = err == nil && (r.Problem == "" || page.Total != int64(r.Int("total", 0)))
	}
	return r.Render("change-stay", "Change your booking", page)
}

func (p pages) change(r *web.Request, v visit) error {
	change := &wire.Change{Start: cmp.Or(r.Value("start"), tableWishOf(r, "").Start()), Party: new(r.Int("party", v.Party))}
	if v.HotelID != "" {
		_, change = stayChangeOf(r, v)
		change.MaxTotal = new(int64(r.Int("total", 0)))
	}
	_, err := p.svc.Change(r.Call, v.ID, change)
	switch {
	case err == nil:
		return r.Redirect(v.Path + "?done=changed")
	case !showsRefusal(r, err):
		return err
	}
	if r.Problem += " Your booking is as it was."; v.HotelID != "" {
		return p.stayChangeForm(r, v)
	}
	return p.tableChangeForm(r, v, alternatives(err))
}

func (p pages) detailsForm(r *web.Request, v visit) error {
	return r.Render("edit-details", "Your details", struct {
		Visit   visit
		Contact contactForm
	}{v, p.contactOf(r, v.Booking)})
}

func (p pages) editDetails(r *web.Request, v visit) error {
	contact := p.contactOf(r, v.Booking)
	_, err := p.svc.Change(r.Call, v.ID, &wire.Change{Details: wire.Details{Guest: &contact.Guest, Notes: &contact.Notes}})
	if showsRefusal(r, err) {
		return p.detailsForm(r, v)
	} else if err != nil {
		return err
	}
	return r.Redirect(v.Path + "?done=changed")
}
