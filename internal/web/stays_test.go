package web_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/web/webtest"
)

func TestAGuestSearchesPaysChangesAndCancels(t *testing.T) {
	withAndWithoutScript(t, func(s scene, tab *webtest.Tab, named func(string) string, shot func(string)) {
		venue, room, guest, address := unique(named("Quayside House")), named("Harbour double"), named("Ben Okafor"), newEmail()
		id := s.hotel(venue, room, true)
		tab.Open("/hotels")
		tab.Fill("Place or name", venue)
		tab.Fill("Check-in", s.date(0))
		tab.Fill("Check-out", s.date(2))
		tab.Tap("Search")
		tab.See(venue, "From NZ$400.00", "1 room left")
		shot("rooms")
		tab.Tap("See rooms at " + venue)
		tab.See(room, "NZ$400.00 for 2 nights")
		shot("hotel")
		tab.Tap("Choose")
		s.enterCode(tab, address, address)
		tab.Tap("Sign in")
		tab.Fill("Name", guest)
		shot("stay")
		tab.Tap("Hold the room")
		tab.See("Pay to finish", "Held for you", "Pay NZ$400.00")
		shot("pay")
		tab.Tap("Pay NZ$400.00")
		tab.Tap("Pay 40000")
		tab.See("You are booked", venue, room, guest, "Paid NZ$400.00", "Free to cancel until")
		shot("stay-booked")

		tab.Tap("Change")
		tab.Fill("Check-out", s.date(3))
		tab.Tap("See the new price")
		tab.See("comes to NZ$600.00, in place of NZ$400.00")
		shot("change-stay")
		tab.Tap("Save the change")
		tab.See("Total NZ$600.00", "Pay NZ$200.00")
		tab.Tap("Cancel")
		tab.See("will be refunded in full")
		tab.Tap("Yes, cancel it")
		tab.See("This booking is cancelled")
		tab.Until(`/Refund(ed| due)\s+NZ\$400.00/.test(document.body.innerText)`)
		s.only(client.ReservationFilter{HotelID: id}, wire.StatusCancelled)
	})
}

func TestAPartyBooksSeveralRoomTypesAndPaysOnce(t *testing.T) {
	s, venue, address := shared(t), unique("Ferry House"), newEmail()
	id, tab := s.hotel(venue, "Harbour double", true), s.signedIn(address)
	_, err := s.Admin.CreateRoom(t.Context(), id, wire.Room{
		ID: "family", Name: webtest.Hostile, Sleeps: 4, Quantity: new(1), PriceMin: new(int64(30000)), PriceMax: new(int64(30000)),
	})
	s.must(err)
	s.everywhere()
	tab.Open("/hotels?guests=6&from=" + s.date(0) + "&to=" + s.date(1) + "&q=" + url.QueryEscape(venue))
	tab.See("From NZ$500.00 for 1 night in 2 rooms")
	tab.Tap("See rooms at " + venue)
	tab.See("Rooms that together sleep 6")
	tab.Shot("rooms-together")
	tab.Tap("Choose these rooms")
	tab.See("1 × Harbour double, for 2 guests", webtest.Hostile+", for 4 guests")
	tab.Fill("Name", "Ben")
	tab.Shot("book-together")
	tab.Tap("Hold the rooms")
	tab.See("Pay to finish", "Pay NZ$500.00")
	tab.Tap("Pay NZ$500.00")
	tab.Tap("Pay 50000")
	tab.See("You are booked", "In all NZ$500.00")
	tab.Shot("booked-together")

	byLink := s.Tab(t)
	s.received(address, `The total is NZ\$500.00, and is paid`)
	byLink.Open(s.received(address, linkPattern))
	byLink.Tap("1 × Harbour double")
	byLink.See("Paid NZ$200.00")
	byLink.Tap("Cancel everything")
	byLink.See("refunded in full: NZ$200.00", "refunded in full: NZ$300.00")
	byLink.Shot("cancel-all")
	byLink.Tap("Yes, cancel everything")
	byLink.See("This booking is cancelled")
	if left := s.reservations(client.ReservationFilter{HotelID: id, Status: wire.StatusCancelled}); len(left) != 2 {
		t.Errorf("%d stays are cancelled", len(left))
	}
}

func TestAGuestNeverPaysMoreThanTheySaw(t *testing.T) {
	s := shared(t)
	id, tab := s.hotel("The Old Mill", "Garden room", false), s.signedIn(newEmail())
	page := "/hotels/" + id + "?from=" + s.date(0) + "&to=" + s.date(1)
	tab.Open(page)
	tab.Tap("Choose")
	tab.Fill("Name", "Ben")
	_, err := s.Admin.EditCalendar(t.Context(), id, "double", wire.CalendarEdit{From: s.date(0), To: s.date(1), Price: new(int64(25000))})
	s.must(err)
	tab.Tap("Book this room")
	tab.See("The price has changed", "NZ$250.00")
	tab.Tap("Book this room")
	tab.See("You are booked", "Total NZ$250.00")
	s.only(client.ReservationFilter{HotelID: id}, wire.StatusBooked)

	tab.Open(page)
	tab.See("That stay cannot be booked", "Not enough of these rooms are free on the night of")
	tab.Shot("hotel-full")
	tab.Tap("Sat ")
	tab.See("NZ$200.00 for 1 night")
}

func TestSomeoneElseWhoPaysLearnsOnlyHowThatWent(t *testing.T) {
	s, address := shared(t), newEmail()
	_, err := s.Admin.Book(t.Context(), wire.Booking{
		HotelID: s.hotel(webtest.Hostile+" Lodge", "Twin", true), RoomID: "double", StartDate: s.date(20), EndDate: s.date(21), Guest: wire.Guest{Name: "Private Person", Email: address},
	}, client.Key(address))
	s.must(err)
	guest, payer := s.signedIn(address), s.Tab(t)
	guest.Tap(webtest.Hostile)
	guest.See("Pay NZ$200.00")
	payer.Open(webtest.Eval[string](guest, `document.querySelector("main .primary").href`))
	payer.Tap("Pay 20000")
	payer.See("You are booked at " + webtest.Hostile)
	payer.Lacks("Private Person")
	payer.Shot("back-from-checkout")
}

func TestAHotelWhoseDatesAreRefusedDoesNotSayThatItHasNoRooms(t *testing.T) {
	s := shared(t)
	hotel := s.hotel("Quayside", "Twin", false)
	page := s.send(s.Follower(t).URL+"/hotels/"+hotel+"?from="+s.date(3)+"&to="+s.date(1), "", nil)
	if !strings.Contains(page.body, `role="alert"`) || strings.Contains(page.body, "no rooms to show") {
		t.Errorf("got %+v", page)
	}
}
