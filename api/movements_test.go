package api

import (
	"strconv"
	"strings"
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

// reportsReconcile waits until each hotel's report has all that its bills say is paid, wherever they are kept.
func (c caller) reportsReconcile() {
	c.Helper()
	sum := func(numbers string) (total int) {
		for number := range strings.FieldsSeq(numbers) {
			n, err := strconv.Atoi(number)
			c.check(err)
			total += n
		}
		return total
	}
	paid := map[string]int{}
	for _, r := range c.all("/v1/reservations") {
		if amount := sum(pick(r, "payment.paid")); amount > 0 && pick(r, "hotel_id") != "" {
			paid[pick(r, "hotel_id")] += amount
		}
	}
	if len(paid) == 0 {
		c.Error("no stay has been paid for")
	}
	for hotel, want := range paid {
		c.until("the report has every payment", func() bool {
			report := c.get("/v1/hotels/" + hotel + "/report?from=2026-01-01&to=2030-01-01").is(200)
			return sum(report.at("payments.totals.net")) == want
		})
	}
}
