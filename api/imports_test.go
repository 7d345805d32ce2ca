package api

import (
	"fmt"
	"strings"
	"testing"

	"github.com/maitred/maitred/internal/archive"
	"github.com/maitred/maitred/raftnode"
)

func TestAnImportMistakesNoForgottenReservationForItsOwn(t *testing.T) {
	c := private(t, 1)
	c.cluster.history = &archive.Policy{KeepGuestsDays: 14}
	c.restart(func(*raftnode.Config) {})
	c = c.sending()
	first, second := c.hotel(1), c.hotel(1)
	old := imported("2026-12-01", 2, object{"guest": ana()})
	first.bring(old).has(object{"stays.code": "-"})
	booked := first.stay("01-05", "01-06").is(201)
	c.retire(2)
	c.wait(15)
	c.until("the guests are forgotten", func() bool { return c.get(booked.path()).at("guest.name") == "" })
	c.get(fmt.Sprint("/v1/reservations/", old["id"])).has(object{"guest.name": ""})

	first.bring(old).has(object{"stays.existing": true})
	second.bring(old).has(object{"stays.code": "exists"})
	second.bring(imported("2026-12-01", 1, object{"id": booked.id()})).has(object{"stays.code": "exists"})
	c.get(booked.path()).has(object{"hotel_id": first.id})
}

func TestAnImportedStaysPricesAddUpToItsTotal(t *testing.T) {
	h := shared(t).hotel(3)
	stay := imported("2026-12-01", 1, object{"qty": 3, "total": 10_001})
	h.bring(stay)
	h.get(fmt.Sprint("/v1/reservations/", stay["id"])).has(object{"total": 10_001, "prices.price": "3333 3334", "prices.qty": "1 2"})
}

func TestAnImportedPastHasTheRoomsThatWereSetUpBeforeIt(t *testing.T) {
	c := private(t, 1)
	h := c.hotel(2)
	c.wait(1)
	c.put(h.room, double(10)).is(200)
	c.wait(1)
	h.bring(imported("2026-12-01", 1, object{"qty": 8}))
	c.put(h.room, double(20)).is(200)
	h.report("from=2026-12-01&to=2026-12-02").has(object{"totals.rooms_available": 10, "totals.occupancy": 0.8})
}

func TestAnImportOfLongStaysIsDecidedInOrderAndOnceForItsKey(t *testing.T) {
	h := shared(t).hotel(60)
	var stays []object
	for range 100 {
		stays = append(stays, imported("2027-03-01", 180))
	}
	path, body, key := h.path+"/imports", object{"stays": stays}, unique()
	want := object{"stays.code": strings.TrimSpace(strings.Repeat("- ", 60) + strings.Repeat("sold_out ", 40))}
	h.post(path+"?dry_run=true", body).is(200).has(object{"stays.code": strings.TrimSpace(strings.Repeat("- ", 100))})
	first := h.key(key).post(path, body).is(200).has(want)
	again := h.key(key).post(path, body).is(200).has(want)
	h.equal("the stays that were there already", again.at("stays.existing"), first.at("stays.existing"))
}
