package api

import (
	"net/url"
	"strings"
	"testing"
)

func TestAManagersListsHoldTheirOwnInOrder(t *testing.T) {
	c := shared(t)
	first, other, inn, second, gone := c.restaurant(), c.restaurant(), c.hotel(1), c.restaurant(), c.restaurant()
	manager := c.asNew("manager", second.id, "not-yet-made", inn.id, gone.id, first.id)
	c.delete(gone.path).succeeded()
	c.equal("restaurants", manager.listed("/v1/restaurants?limit=1"), first.id+" "+second.id)
	c.equal("hotels", manager.listed("/v1/hotels?limit=1"), inn.id)

	both := c.issue("host", first.id, second.id).id()
	c.issue("host", first.id, other.id)
	c.issue("host", other.id)
	last := c.issue("host", inn.id).id()
	c.equal("tokens", manager.listed("/v1/tokens?limit=1"), both+" "+last)
}

func TestAnAdminFindsAVenueByItsNameOrID(t *testing.T) {
	c := shared(t)
	r, h := c.restaurant(object{"name": "Quoxmarsh Grill"}), c.hotel(1, object{"name": "Hôtel Quoxmarsh"})
	c.shows("/staff?q=quoxm", r.id, h.id)
	c.shows("/staff?q=Quoxmersh", r.id, h.id)
	if page := c.shows("/staff?q="+url.QueryEscape(h.id), "Hôtel Quoxmarsh"); strings.Contains(page, r.id) {
		t.Error("a search for the hotel's ID finds the restaurant")
	}
}
