package api

import "testing"

func (c caller) stayAt(h testHotel, from, to string, qty int) answer {
	c.Helper()
	return c.post("/v1/reservations", h.booking(from, to).with(object{"qty": qty}))
}

func TestAGuestsUnpaidRoomNightsHaveALimitThatTheHotelCanRaise(t *testing.T) {
	c := private(t, 1).sending()
	h, address := c.hotel(18), newEmail()
	guest := c.guest(address)
	c.read(h.path).has(object{"max_unpaid_nights": 60})
	guest.stayAt(h, "02-01", "07-01", 9).refused("guest_limit", "1350 unpaid room-nights", "allows 60")
	first := guest.stayAt(h, "02-01", "02-11", 5).is(201)
	second := guest.stayAt(h, "03-01", "03-11", 1).is(201)
	guest.stayAt(h, "04-01", "04-02", 1).refused("guest_limit", "61 unpaid")
	guest.stayAt(c.hotel(1), "04-01", "04-02", 1).is(201)
	for _, holder := range []caller{guest, guest.linkTo(second.path())} {
		holder.patch(second.path(), object{"end_date": "2027-03-12"}).refused("guest_limit", "61 unpaid")
		holder.patch(second.path(), object{"qty": 2}).refused("guest_limit", "70 unpaid")
	}

	guest.post("/v1/guests/erase", object{}).refused("has_reservations")
	c.post("/v1/guests/erase", address).refused("has_reservations")
	c.guest(address).stayAt(h, "04-01", "04-02", 1).refused("guest_limit", "61 unpaid")

	// Paying for a fifth of 50 room-nights frees 10.
	c.post(first.path()+"/payment", object{"outcome": "succeeded", "reference": "part", "amount": 10 * 12_000}).is(200)
	guest.stayAt(h, "04-01", "04-12", 1).refused("guest_limit", "61 unpaid")
	guest.stayAt(h, "04-01", "04-11", 1).is(201)

	c.put(h.path, h.doc.with(object{"max_unpaid_nights": 0})).refused("invalid", "max_unpaid_nights")
	c.put(h.path, h.doc.with(object{"max_unpaid_nights": 70})).is(200)
	guest.patch(second.path(), object{"qty": 2}).is(200)

	// The limit does not bind staff, and what they allow the guest may move or shorten.
	c.patch(second.path(), object{"qty": 5}).is(200)
	guest.patch(second.path(), object{"start_date": "2027-03-02", "end_date": "2027-03-12"}).is(200)
	guest.patch(second.path(), object{"qty": 4}).is(200)
}

func TestALinkCannotStretchAStayThatStaffBooked(t *testing.T) {
	c := shared(t)
	path := c.hotel(18).stay("02-01", "02-02").is(201).path()
	c.linkTo(path).patch(path, object{"qty": 9, "end_date": "2027-07-01"}).refused("guest_limit", "unpaid room-nights")
}

func TestAFamilyBooksItsRoomsOneByOne(t *testing.T) {
	c := private(t, 1).sending()
	h, guest := c.hotel(5), c.guest(newEmail())
	var last answer
	for range 4 {
		last = guest.stayAt(h, "02-01", "02-08", 1).is(201)
	}
	guest.patch(last.path(), object{"end_date": "2027-02-09"}).is(200)
	guest.stayAt(c.hotel(1), "02-01", "02-08", 1).is(201)
	guest.stayAt(c.hotel(1), "02-01", "02-08", 1).refused("guest_limit", "at that time")
	guest.stayAt(h, "02-01", "02-08", 1).is(201)
}
