package api

import "testing"

func TestErasureByEmailTakesTheNotesThatAreKeptByPhone(t *testing.T) {
	c := private(t, 1).sending()
	r, phone, email := c.restaurant(), object{"phone": "+12025550143"}, newEmail()
	made := r.book(friday+"T18:00", 2, named("Ana", phone.with(email))).is(201)
	c.patch("/v1/venues/"+r.id+"/guests/"+made.id(), object{"notes": "No nuts"}).is(200)

	// Someone who types her number beside their own email erases nothing of hers.
	other := newEmail()
	c.delete(r.book(friday+"T20:00", 2, named("Ben", phone.with(other))).is(201).path()).is(200)
	c.guest(other).post("/v1/guests/erase", object{}).is(204)
	c.post("/v1/guests/export", phone).is(200).has(object{"notes.notes": "No nuts"})

	c.delete(made.path()).is(200)
	c.guest(email).post("/v1/guests/erase", object{}).is(204)
	c.post("/v1/guests/export", phone).is(200).has(object{"items": "", "notes": ""})
}

func TestNotesFollowAGuestWhoseNumberIsCorrected(t *testing.T) {
	c := shared(t)
	r := c.restaurant()
	book, wrong, right := "/v1/venues/"+r.id+"/guests/", object{"phone": "+12025550134"}, object{"phone": "+12025550143"}
	earlier, mistyped := r.book(friday+"T18:00", 2, named("Ana", right)).is(201), r.book(friday+"T20:00", 2, named("Ana", wrong)).is(201)
	c.patch(book+earlier.id(), object{"notes": "Regular"}).is(200)
	c.patch(book+mistyped.id(), object{"notes": "No nuts"}).is(200)
	c.patch(mistyped.path(), named("Ana", right)).is(200)
	c.get(book + mistyped.id()).is(200).has(object{"notes": "Regular\nNoted under another phone or email: No nuts"})
	c.post("/v1/guests/export", wrong.with(object{"venue_id": r.id})).is(200).has(object{"notes": ""})

	// One of several bookings takes nothing with it.
	c.patch(mistyped.path(), named("Ben", wrong)).is(200)
	c.get(book + mistyped.id()).is(200).has(object{"notes": ""})
	c.get(book + earlier.id()).is(200).has(object{"notes": "Regular\nNoted under another phone or email: No nuts"})
}

func TestAGuestWithoutAnAddressIsErasedByReservation(t *testing.T) {
	c := private(t, 1).sending()
	r, rival := c.restaurant(), c.restaurant()
	made, bystander := r.book(friday+"T18:00", 2, named("Ana", object{"phone": "1204"})).is(201), r.book(friday+"T18:00", 2, named("Ben", object{})).is(201)
	manager, one := c.asNew("manager", r.id), object{"reservation_id": made.id(), "venue_id": r.id}
	for _, route := range []string{"/v1/guests/export", "/v1/guests/erase"} {
		stranger := c.asNew("manager", rival.id)
		stranger.post(route, one).refused("forbidden")
		stranger.post(route, one.with(object{"venue_id": rival.id})).refused("not_found")
		stranger.post(route, one.with(object{"venue_id": nil})).refused("forbidden")
		c.guest(newEmail()).post(route, one.with(object{"venue_id": nil})).refused("forbidden")
		manager.post(route, one.with(newEmail())).refused("invalid")
	}
	manager.post("/v1/guests/export", one).is(200).has(object{"items.guest.name": "Ana"})
	manager.post("/v1/guests/erase", one).refused("has_reservations")
	c.delete(made.path()).is(200)
	manager.post("/v1/guests/erase", one).is(204)
	c.get(made.path()).is(200).has(object{"guest": ""})
	c.get(bystander.path()).is(200).has(object{"guest.name": "Ben"})
	c.delete(bystander.path()).is(200)
	c.post("/v1/guests/erase", object{"reservation_id": bystander.id()}).is(204)
	c.get(bystander.path()).is(200).has(object{"guest": ""})
}
