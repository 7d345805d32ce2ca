package api

import (
	"fmt"
	"testing"
)

func TestAGuestsShareOfRoomsHoldsWhoeverBooked(t *testing.T) {
	c := shared(t)
	path := c.hotel(20).stay("01-08", "01-09").is(201).path()
	link := c.as(c.get(path + "/link").at("token"))
	link.patch(path, object{"qty": 10}).refused("guest_limit", "9 rooms")
	link.patch(path, object{"qty": 9}).is(200)
	// What the hotel has allowed, the guest may keep or lessen.
	c.patch(path, object{"qty": 12}).is(200)
	link.patch(path, object{"qty": 13}).refused("guest_limit", "9 rooms")
	link.patch(path, object{"qty": 11}).is(200)
}

func TestALinkCannotLengthenAHistoryWithoutEnd(t *testing.T) {
	c := shared(t)
	path := c.restaurant().book(friday+"T20:00", 2).is(201).path()
	link := c.as(c.get(path + "/link").at("token"))
	for i := range 50 {
		link.patch(path, object{"notes": fmt.Sprint(i)}).is(200)
	}
	link.patch(path, object{}).refused("guest_limit", "50 times")
	c.patch(path, object{"notes": "Window"}).is(200)
	link.post(path+"/confirm", nil).is(200)
	link.delete(path).is(200)
}

func TestAnotherSiteCannotSendCodesFromItsVisitorsAddresses(t *testing.T) {
	c := private(t, 1).sending()
	for _, origin := range []string{"https://elsewhere.example.com", "null"} {
		c.public().header("Origin", origin).post("/v1/sign-ins", newEmail()).refused("forbidden", "--cors-origins")
	}
	for _, origin := range []string{namedOrigin, c.cluster.members[0].url} {
		c.public().header("Origin", origin).post("/v1/sign-ins", newEmail()).is(201)
	}
}

func TestOnlyTheHotelMakesAFirmStayCheaper(t *testing.T) {
	c := shared(t)
	path := c.hotel(2, object{"free_cancel_hours": 24 * 365}).stay("01-08", "01-11").is(201).path()
	link := c.as(c.get(path + "/link").at("token"))
	link.patch(path, object{"end_date": "2027-01-09"}).refused("wrong_status", "only the hotel")
	link.patch(path, object{"end_date": "2027-01-12"}).is(200)
	c.patch(path, object{"end_date": "2027-01-09"}).is(200)
}
