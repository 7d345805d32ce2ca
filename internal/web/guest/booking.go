package guest

import (
	"cmp"
	"fmt"
	"time"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/outbound"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/internal/web"
)

// bookingRoutes manage one booking, under its ID or under its link.
func (p pages) bookingRoutes(base string) []web.Route {
	route := func(method, path string, needs service.Operation, handle func(*web.Request, visit) error) web.Route {
		return web.Route{Method: method, Path: base + path, Handle: func(r *web.Request) error {
			v, err := p.open(r, needs)
			if err != nil {
				return err
			}
			return handle(r, v)
		}}
	}
	const read, change = "GET /v1/reservations/{id}", "PATCH /v1/reservations/{id}"
	return []web.Route{
		route("GET", "", read, p.show),
		route("GET", "/watch", read, watch),
		route("POST", "/keep", "POST /v1/reservations/{id}/book", p.keep),
		route("POST", "/confirm", "POST /v1/reservations/{id}/confirm", p.action(p.svc.Confirm)),
		route("POST", "/checkout", "POST /v1/reservations/{id}/checkout", p.action(p.svc.OpenCheckout)),
		route("GET", "/cancel", read, cancelForm),
		route("POST", "/cancel", "DELETE /v1/reservations/{id}", p.cancel),
		route("GET", "/change", read, p.changeForm),
		route("POST", "/change", change, p.change),
		route("GET", "/details", read, p.detailsForm),
		route("POST", "/details", change, p.editDetails),
	}
}

// visit is a booking, with what its pages say around it.
type visit struct {
	wire.Reservation
	// Path is the booking's page.
	Path                          string
	VenueName, VenuePath, Address string
	RoomName, CheckIn, CheckOut   string
	// SecondsLeft is that of a hold, by the cluster's clock.
	SecondsLeft int
	// ByLink means that the guest came from a message, which may be the reminder that asks if they are coming.
	ByLink bool
	// Year is set if the visit is not in this one.
	Year string
	// FreeToCancel is for a stay.
	FreeToCancel bool
}

// open finds the booking that the path names, if the visitor has a right to it.
func (p pages) open(r *web.Request, needs service.Operation) (visit, error) {
	id, path := r.Segment("id"), "/bookings/"+r.Segment("id")
	if link := r.Segment("link"); link != "" {
		if err := r.Authorize("GET /v1/reservations", ""); err != nil {
			return visit{}, err
		}
		own, err := p.svc.Reservations(r.Call, service.ReservationFilter{}, service.Paging{Limit: 1})
		if err != nil {
			return visit{}, err
		}
		for _, b := range own.Items {
			id, path = b.ID, outbound.LinkPath+link
		}
	}
	if err := r.Authorize(needs, id); err != nil {
		return visit{}, err
	}
	b, err := p.svc.Reservation(id)
	return p.visitOf(r, b, path), err
}

// visitOf does without the name of a venue or a room that has been deleted.
func (p pages) visitOf(r *web.Request, b wire.Reservation, path string) visit {
	v := visit{Reservation: b, Path: path, ByLink: r.Segment("link") != "", VenueName: "A venue that is no longer listed"}
	if venue, err := p.svc.Restaurant(r.Call, b.RestaurantID); err == nil {
		v.VenueName, v.VenuePath, v.Address = venue.Name, "/restaurants/"+venue.ID, addressOf(venue.Address, venue.City)
	} else if venue, err := p.svc.Hotel(b.HotelID); err == nil {
		v.VenueName, v.VenuePath, v.Address = venue.Name, "/hotels/"+venue.ID, addressOf(venue.Address, venue.City)
		room, _ := p.svc.Room(service.RoomRef{HotelID: b.HotelID, RoomID: b.RoomID})
		v.RoomName, v.CheckIn, v.CheckOut = room.Name, venue.CheckIn, venue.CheckOut
	}
	if year := web.Format(cmp.Or(b.StartDate, b.Start), "2006"); year != p.svc.Now().Format("2006") {
		v.Year = year
	}
	until := func(instant string) int {
		t, _ := time.Parse(time.RFC3339, instant) // None is long past.
		return int(max(t.Sub(p.svc.Now()), 0).Seconds())
	}
	v.SecondsLeft, v.FreeToCancel = until(b.ExpiresAt), until(b.FreeCancelUntil) > 0
	return v
}

// Open reports whether the guest can still cancel.
func (v visit) Open() bool {
	return v.Firm() || v.Status == wire.StatusReserved || v.Status == wire.StatusWaiting
}

// Firm reports whether the guest is booked and has yet to come.
func (v visit) Firm() bool { return v.Status == wire.StatusBooked || v.Status == wire.StatusConfirmed }

// Stage is the step that the booking's page is at.
func (v visit) Stage() string {
	switch {
	case v.Status != wire.StatusReserved:
		return v.Status
	case v.HotelID != "":
		return "pay"
	case v.Card != nil:
		return "card"
	}
	return "details"
}

// Money sums up a stay's payments.
func (v visit) Money() (sum struct{ Paid, Refund int64 }) {
	for _, payment := range cmp.Or(v.Payment, &wire.Payments{}).Items {
		if payment.Status != "failed" {
			sum.Paid += payment.Amount
			sum.Refund += payment.RefundDue + payment.Refunded
		}
	}
	return sum
}

// AtStake is what cancelling would cost: nothing for a hold or a wait, and else the booking and any money that is not refunded.
func (v visit) AtStake() string {
	switch {
	case !v.Firm():
		return ""
	case v.FreeToCancel:
		return "0"
	}
	return fmt.Sprint(v.Money().Paid)
}

// status is a booking's state in a guest's words.
type status struct{ Badge, Tone, Heading string }

func statusOf(v visit) status {
	switch v.Stage() {
	case "details":
		return status{"Held", "warn", "We are holding your table"}
	case "card":
		return status{"Needs a card", "warn", "Add a card to finish"}
	case "pay":
		return status{"Needs payment", "warn", "Pay to finish"}
	case wire.StatusWaiting:
		return status{"On the waitlist", "warn", "You are on the waitlist"}
	case wire.StatusBooked, wire.StatusConfirmed:
		return status{"Booked", "good", "You are booked"}
	case wire.StatusArrived:
		return status{"Arrived", "good", "Welcome"}
	case wire.StatusCompleted:
		return status{"Over", "", "Thank you for coming"}
	case wire.StatusNoShow:
		return status{"Missed", "bad", "We missed you"}
	}
	switch v.CancelReason {
	case "expired":
		return status{"Not booked", "", "The time ran out"}
	case "payment_failed":
		return status{"Not booked", "bad", "The payment failed"}
	case "venue":
		return status{"Cancelled", "bad", "The venue has cancelled this booking"}
	}
	return status{"Cancelled", "", "This booking is cancelled"}
}

func (p pages) show(r *web.Request, v visit) error {
	if v.Open() && v.Checkout != nil && v.Checkout.Status == "opening" {
		r.HTTP.Response.Header.Set("Refresh", "2; url="+v.Path)
	}
	if r.Value("done") == "changed" {
		r.Notice = "Your change is saved."
	}
	return r.Render("booking", statusOf(v).Heading, struct {
		visit
		Visit   visit
		Contact contactForm
	}{v, v, p.contactOf(r, v.Booking)})
}

// watch has a waiting party's page reload once there is news.
func watch(r *web.Request, v visit) error {
	if v.Status != wire.StatusWaiting {
		return r.Redirect(v.Path)
	}
	return r.RenderPart("waiting", v)
}

func (p pages) action(do func(*service.Call, string) (wire.Reservation, error)) func(*web.Request, visit) error {
	return func(r *web.Request, v visit) error {
		_, err := do(r.Call, v.ID)
		if showsRefusal(r, err) {
			return p.show(r, v)
		} else if err != nil {
			return err
		}
		return r.Redirect(v.Path)
	}
}

func (p pages) keep(r *web.Request, v visit) error {
	if v.Status == wire.StatusCancelled {
		return r.Redirect(v.Path) // That page says why.
	}
	contact := p.contactOf(r, v.Booking)
	return p.action(func(call *service.Call, id string) (wire.Reservation, error) {
		return p.svc.Keep(call, id, &wire.Details{Guest: &contact.Guest, Notes: &contact.Notes})
	})(r, v)
}

func cancelForm(r *web.Request, v visit) error { return r.Render("cancel", "Cancel your booking", v) }

// cancel asks again if there is more at stake than its page said, as when a hold was paid for in another tab.
func (p pages) cancel(r *web.Request, v visit) error {
	if v.Firm() && r.Posted("at_stake") != v.AtStake() {
		r.Refused(refusal.New(refusal.VersionMismatch, "this booking has changed since you opened that page, so it is not cancelled yet"))
		return cancelForm(r, v)
	}
	return p.action(func(call *service.Call, id string) (wire.Reservation, error) {
		return p.svc.Cancel(call, id, false)
	})(r, v)
}
