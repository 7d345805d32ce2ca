package api

import (
	"testing"
	"time"
)

func TestTheBillTheEventsAndTheReportTellOfTheSameMoney(t *testing.T) {
	c := shared(t)
	h := c.hotel(1)
	path := h.stay("04-15", "04-18").is(201).path()
	after := c.lastEvent()
	c.takeCash(path, "a", 900).is(200)
	c.report(path, "voided", "a", object{"reason": "Mistyped"}).is(200)
	c.report(path, "succeeded", "b", object{"amount": 9000, "method": "terminal"}).is(200)
	c.report(path, "refunded", "b", object{"amount": 1000, "method": "cash"}).has(object{
		"payment.paid": 8000, "payment.items.0.movements.amount": "900 -900", "payment.items.1.movements.method": "terminal cash",
	})
	c.get("/v1/events?venue_id=" + h.id + "&after=" + after).has(object{
		"items.bill.paid": "900 0 9000 8000", "items.0.bill.currency": "EUR",
		"items.1.bill.movements.kind": "correction", "items.3.bill.movements.amount": -1000,
	})
	date := func(days int) string { return c.cluster.now().AddDate(0, 0, days).Format(time.DateOnly) }
	c.get("/v1/hotels/" + h.id + "/report?from=" + date(-2) + "&to=" + date(2)).has(object{
		"payments.totals.method": "cash terminal", "payments.totals.payments": "900 9000",
		"payments.totals.refunds": "-1000 0", "payments.totals.corrections": "-900 0", "payments.totals.net": "-1000 9000",
	})
}
