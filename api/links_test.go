package api

import (
	"strings"
	"testing"
)

func (c caller) linkTo(path string) caller {
	c.Helper()
	return c.as(c.get(path + "/link").is(200).at("token"))
}

func TestALinkEndsWithTheTokenThatFetchedIt(t *testing.T) {
	c := shared(t)
	r := c.restaurant()
	for _, role := range []string{"host", "manager", "partner", "admin"} {
		grant := object{"role": role}
		if role == "host" || role == "manager" {
			grant["venues"] = []string{r.id}
		}
		token := c.post("/v1/tokens", grant).is(201)
		holder := c.as(token.at("token"))
		path := holder.post("/v1/reservations", r.booking(friday+"T20:00", 2)).is(201).path()
		fetched, guests := holder.linkTo(path), c.linkTo(path)
		fetchedAgain := fetched.linkTo(path)
		fetched.patch(path, object{"notes": "By the window"}).is(200)

		c.delete("/v1/tokens/" + token.id()).is(204)
		for _, link := range []caller{fetched, fetchedAgain} {
			link.on(1).get(path).refused("unauthorized", "revoked")
			link.on(2).delete(path).refused("unauthorized")
		}
		guests.delete(path).is(200)
	}
}

func TestLinksExpire(t *testing.T) {
	c := private(t, 1)
	r := c.restaurant()
	path := r.book("2027-01-08T20:00", 2).is(201).path()
	host := c.as(c.post("/v1/tokens", object{"role": "host", "venues": []string{r.id}, "expires_at": "2027-01-06T00:00:00Z"}).at("token"))
	host.get(path + "/link").has(object{"expires_at": "2027-01-06T00:00:00Z"})
	fetched, guests := host.linkTo(path), c.linkTo(path)

	c.setClock("2027-01-06T00:01:00Z")
	fetched.get(path).refused("unauthorized", "expired")
	guests.patch(path, object{"start": "2027-01-09T20:00"}).is(200)
	guests.get(path + "/link").has(object{"expires_at": "2027-02-09T02:30:00Z"})
	c.setClock("2027-02-09T02:29:00Z")
	guests.get(path).is(200)
	c.setClock("2027-02-09T02:31:00Z")
	guests.get(path).refused("unauthorized", "30 days", "sign in")
	if status, page := c.public().browse("GET", "/b/"+guests.token, nil); status != 401 ||
		!strings.Contains(page, "has expired") || !strings.Contains(page, "sign in") || !strings.Contains(page, `href="/bookings"`) {
		t.Errorf("the link's page answers %d:\n%s", status, page)
	}
	c.as(guests.token+"A").get(path).refused("unauthorized", "valid token")
}
