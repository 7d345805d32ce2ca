package api

import (
	"maps"
	"testing"

	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/internal/devcluster/standin"
)

// standing is a reservation's fields for its total, what is paid, what is owed and what is due back.
func standing(total, paid, owed, due int64, more ...object) object {
	fields := object{"total": total, "payment.paid": paid, "payment.owed": owed, "payment.refund_due": ""}
	if due != 0 {
		fields["payment.refund_due"] = due
	}
	for _, others := range more {
		maps.Copy(fields, others)
	}
	return fields
}

func (c caller) report(path, outcome, reference string, fields ...object) answer {
	c.Helper()
	return c.post(path+"/payment", object{"outcome": outcome, "reference": reference}.with(fields...))
}

func (c caller) takeCash(path, reference string, amount int64) answer {
	c.Helper()
	return c.report(path, "succeeded", reference, object{"amount": amount, "method": "cash"})
}

func TestTheDeskTakesADepositAndABalance(t *testing.T) {
	c := shared(t)
	h := c.hotel(1)
	host := c.issue("host", h.id)
	desk := c.as(host.at("token"))
	stay := h.stay("04-15", "04-18").is(201)
	path := stay.has(standing(36000, 0, 36000, 0, object{"lines.kind": "room", "lines.name": "3 nights"})).path()

	desk.report(path, "succeeded", "bank-1", object{"amount": 9000, "method": "transfer", "currency": "EUR"}).is(200)
	desk.report(path, "succeeded", "bank-1", object{"amount": 9000}).has(standing(36000, 9000, 27000, 0, object{"version": 2}))
	desk.report(path, "succeeded", "slip-7", object{"method": "terminal"}).has(standing(36000, 36000, 0, 0, object{
		"payment.status": "paid", "payment.items.method": "transfer terminal", "payment.items.amount": "9000 27000",
	}))
	desk.get(path + "/history").has(object{
		"items.2.by": host.at("principal"), "items.2.changes.field": "paid", "items.2.changes.from": 9000, "items.2.changes.to": 36000,
	})
}

func TestBadAmountsAreRefusedAndChangeNothing(t *testing.T) {
	c := shared(t)
	path := c.hotel(1).stay("04-15", "04-18").is(201).path()
	c.takeCash(path, "a", 9000).is(200)
	before := c.report(path, "refunded", "a", object{"amount": 1000}).is(200)
	for _, bad := range []struct {
		outcome, reference string
		fields             object
		code, mention      string
	}{
		{"succeeded", "b", object{"amount": -1}, "invalid", "amount"},
		{"succeeded", "b", object{"amount": 0}, "invalid", "amount"},
		{"succeeded", "b", object{"amount": 1<<63 - 1}, "invalid", "amount"},
		{"succeeded", "b", object{"amount": booking.MaxAmount}, "invalid", "amount"},
		{"succeeded", "b", object{"amount": 1e30}, "bad_request", "amount"},
		{"succeeded", "b", object{"amount": 10.5}, "bad_request", "amount"},
		{"succeeded", "b", object{"amount": 100, "currency": "USD"}, "invalid", "EUR"},
		{"succeeded", "b", object{"method": "stripe"}, "invalid", "method"},
		{"succeeded", "a", object{"amount": 9001}, "exists", "9000"},
		{"refunded", "a", object{"amount": 500}, "exists", "refund_reference"},
		{"refunded", "a", object{"amount": 8001, "refund_reference": "2"}, "invalid", "8000"},
		{"refunded", "b", object{"amount": 100}, "invalid", "no payment"},
		{"voided", "a", nil, "invalid", "reason"},
		{"voided", "a", object{"reason": "A mistake"}, "wrong_status", "refunds first"},
	} {
		c.report(path, bad.outcome, bad.reference, bad.fields).refused(bad.code, bad.mention)
	}
	c.sameJSON("the reservation", c.get(path).value, before.value)
	c.takeCash(c.restaurant().book(friday+"T19:00", 2).is(201).path(), "a", 100).refused("invalid", "no price")
}

func TestAMistakeIsVoidedAndTheHistoryKeepsWhy(t *testing.T) {
	c := shared(t)
	h := c.hotel(1)
	desk, path := c.asNew("host", h.id), h.stay("04-15", "04-18").is(201).path()
	desk.takeCash(path, "right", 6000).is(200)
	desk.takeCash(path, "typo", 300000).has(standing(36000, 306000, 0, 270000))
	why := object{"reason": "One zero too many"}
	desk.report(path, "voided", "typo", why).has(standing(36000, 6000, 30000, 0, object{"payment.items.status": "paid voided"}))
	desk.report(path, "voided", "typo", why).has(object{"version": 4})
	desk.takeCash(path, "typo", 30000).refused("exists", "voided")

	desk.report(path, "refunded", "right", object{"amount": 1000, "refund_reference": "r1"}).has(standing(36000, 5000, 31000, 0))
	desk.report(path, "voided", "right", why, object{"refund_reference": "r1"}).has(standing(36000, 6000, 30000, 0))
	desk.get(path + "/history").has(object{"items.action": "create payment payment void refund void", "items.3.reason": why["reason"]})
	c.as(c.get(path + "/link").at("token")).get(path + "/history").is(200).has(object{"items.3.reason": ""})
}

func TestAManagerAddsALineOrChangesThePrice(t *testing.T) {
	c := shared(t)
	h := c.hotel(1)
	manager, path := c.asNew("manager", h.id), h.stay("04-15", "04-18").is(201).path()
	manager.takeCash(path, "a", 36000).is(200)
	manager.post(path+"/lines", object{"name": "Parking", "amount": 4500, "reason": "Three days"}).has(standing(40500, 36000, 4500, 0))
	manager.post(path+"/lines", object{"total": 30000, "reason": "No hot water"}).has(standing(30000, 36000, 0, 6000, object{
		"lines.kind": "room extra adjustment", "lines.amount": "36000 4500 -10500",
	}))
	manager.get(path + "/history").has(object{"items.3.reason": "No hot water", "items.3.changes.from": 40500, "items.3.changes.to": 30000})
	manager.post(path+"/lines", object{"name": "Discount", "amount": -30001, "reason": "Too much"}).refused("invalid", "-30000")
	manager.post(path+"/lines", object{"name": "Parking", "amount": 4500}).refused("invalid", "reason")

	// The lines outlast a change, and cash that the desk still has pays for the night that it adds.
	manager.patch(path, object{"end_date": "2027-04-19"}).has(standing(42000, 36000, 6000, 0))
}

func TestAPlainTableHasNoBillUntilItsFirstLine(t *testing.T) {
	c := shared(t)
	path := c.restaurant().book(friday+"T19:00", 2).has(object{"total": "", "payment": "", "lines": ""}).path()
	cake := object{"name": "Cake", "amount": 4000, "reason": "Ordered by phone"}
	c.post(path+"/lines", cake).refused("invalid", "currency")
	c.post(path+"/lines", cake.with(object{"currency": "USD"})).has(standing(4000, 0, 4000, 0, object{"currency": "USD"}))
	c.post(path+"/lines", cake.with(object{"currency": "EUR"})).refused("invalid", "USD")
	c.takeCash(path, "a", 4000).is(200)
	c.patch(path, object{"party": 4}).has(standing(4000, 4000, 0, 0))
	c.delete(path).has(standing(4000, 4000, 0, 4000))
}

func TestGoodwillLowersTheTotalAndLeavesDueWhatWas(t *testing.T) {
	c := shared(t)
	h := c.hotel(1)
	path := h.stay("04-15", "04-18").is(201).path()
	c.pay(path, "succeeded", "a")
	c.patch(path, object{"end_date": "2027-04-17"}).has(standing(24000, 36000, 0, 12000))
	gift := object{"amount": 12000, "goodwill": true}
	c.asNew("host", h.id).report(path, "refunded", "a", gift).refused("forbidden")
	c.asNew("manager", h.id).report(path, "refunded", "a", gift).has(standing(12000, 24000, 0, 12000, object{"lines.kind": "room goodwill"}))
	c.pay(path, "refunded", "a").has(standing(12000, 12000, 0, 0, object{"payment.items.0.refunds.goodwill": "12000 -"}))
}

func TestAPaymentsTokenCanBeKeptToSomeVenues(t *testing.T) {
	c := shared(t)
	own, other := c.hotel(1), c.hotel(1)
	kept, path := c.asNew("payments", own.id), other.stay("04-15", "04-18").is(201).path()
	kept.report(own.stay("04-15", "04-18").is(201).path(), "succeeded", "a").is(200)
	kept.report(path, "succeeded", "a").refused("not_found")
	c.asNew("payments").report(path, "succeeded", "a").is(200)
}

func TestTheDeskChoosesWhatAnEarlyCheckOutCosts(t *testing.T) {
	c := private(t, 1)
	h := c.hotel(9, object{"cancellation": []object{{"hours_before": 24, "percent": 50}}})
	path := h.stay("01-10", "01-14").is(201).path()
	c.takeCash(path, "a", 20000).is(200)
	c.setClock("2027-01-10T16:00:00+01:00")
	c.post(path+"/arrive", nil).is(200)
	c.setClock("2027-01-11T09:00:00+01:00")
	for charge, want := range map[string]object{
		"booked": standing(48000, 20000, 28000, 0),
		"stayed": standing(12000, 20000, 0, 8000),
		"terms":  standing(30000, 20000, 10000, 0, object{"lines.kind": "room change_fee"}),
	} {
		c.post(path+"/complete?dry_run=true", object{"charge": charge}).is(200).has(want)
		c.get(path).has(standing(48000, 20000, 28000, 0, object{"status": "arrived"}))
		c.post(path+"/complete", object{"charge": charge}).is(200).has(want).has(object{"end_date": "2027-01-11"})
		c.post(path+"/undo-complete", nil).is(200).has(standing(48000, 20000, 28000, 0))
	}
	c.check(c.cluster.verify())
}

func TestANoShowFeeThatIsPaidAtTheDeskIsNotChargedToTheCard(t *testing.T) {
	c := withProviders(t, 1)
	path := c.checkOut(c.restaurant(cardRule(1000, "USD")).book(monday+"T19:00", 2, byMail()).is(201).path(), standin.Good).path()
	c.heard(anasMailbox, "is booked")
	c.post(path+"/no-show", nil).has(standing(2000, 0, 2000, 0, object{"lines.kind": "no_show_fee"}))
	c.takeCash(path, "a", 2000).has(standing(2000, 2000, 0, 0))
	c.setClock(monday + "T21:01:00-05:00")
	c.charged()
	c.heard(anasMailbox, "is booked")
	c.post(path+"/waive-fee", nil).has(standing(0, 2000, 0, 2000))
}

func TestAPaymentIsCorrectedAfterItsBookingWasCancelled(t *testing.T) {
	c := shared(t)
	path := c.hotel(1, inSteps()).stay("01-08", "01-12").is(201).path()
	c.takeCash(path, "typo", 3000).is(200)
	c.delete(path).has(standing(48000, 3000, 0, 0))
	c.report(path, "voided", "typo", object{"reason": "One zero too few"}).is(200)
	c.takeCash(path, "right", 30000).has(standing(48000, 30000, 0, 6000))
}
