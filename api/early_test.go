package api

import "testing"

func TestAStayThatEndsEarlyKeepsOnlyItsSleptNightsInReports(t *testing.T) {
	c := private(t, 1)
	h := c.hotel(1)
	stay := h.stay("05-01", "05-06").is(201).path()
	c.setClock("2027-05-01T16:00:00+02:00")
	c.post(stay+"/arrive", nil).is(200)
	c.setClock("2027-05-03T09:00:00+02:00")
	for range 2 {
		c.post(stay+"/complete", nil).is(200)
	}
	c.equal("reserved", h.reserved("05-01", "05-06"), "1 1 0 0 0")
	c.get(h.path + "/report?from=2027-05-01&to=2027-05-03").has(object{"totals.room_nights": 2, "totals.reservations": 1})
	c.get(h.path + "/report?from=2027-05-03&to=2027-05-06").has(object{"totals.room_nights": 0, "totals.revenue": 0})
}
