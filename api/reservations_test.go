package api

import (
	"fmt"
	"strings"
	"sync"
	"testing"
)

// race makes many requests at once, across the nodes.
func (c caller) race(count int, request func(caller) answer) (statuses map[int]int, ids map[string]bool) {
	statuses, ids = map[int]int{}, map[string]bool{}
	var mu sync.Mutex
	var group sync.WaitGroup
	for i := range count {
		group.Go(func() {
			a := request(c.on(i))
			mu.Lock()
			defer mu.Unlock()
			if statuses[a.status]++; a.id() != "" {
				ids[a.id()] = true
			}
		})
	}
	group.Wait()
	return statuses, ids
}

func TestABookingTakesEachSlotOfItsTurn(t *testing.T) {
	c := shared(t)
	r := c.restaurant(fourTops(2))
	c.equal("offered", r.offered(friday, 4), "17:00-21:30")
	c.equal("slots in the plan", len(strings.Fields(c.read(r.path+"/plan?date="+friday).at("tables.0.slots.taken"))), 24)

	booked := r.book(friday+"T20:00", 3, object{"guest": ana()}).is(201).has(object{
		"restaurant_id": r.id, "party": 3, "source": "online", "status": "booked", "version": 1,
		"start": friday + "T20:00:00-05:00", "end": friday + "T21:30:00-05:00", "free_cancel_until": friday + "T20:00:00-05:00",
		"guest.name": "Ana Muñoz", "guest.phone": "+12025550143", "guest.email": "ana@example.com",
	})
	c.equal("read back", string(c.on(1).get(booked.path()).body), string(booked.body))
	r.book(friday+"T18:45", 4).is(201)
	c.equal("taken", r.taken(friday, 4), "18:45=1 20:00=2 20:15=1 21:30=0")
	c.equal("offered", r.offered(friday, 4), "17:00-18:30 20:15-21:30")
	r.availability(friday, 4).has(object{"times.left": "2 2 1 1 1 1 1 1 1 1 1 1 2"})

	r.book(friday+"T19:00", 4).refused("sold_out") // Only one of its six slots is full.
	c.equal("taken after a refusal", r.taken(friday, 4), "18:45=1 20:00=2 20:15=1 21:30=0")
}

func TestAPartyTakesTheSmallestSizeAndNoOther(t *testing.T) {
	c := shared(t)
	r := c.restaurant()
	for _, party := range []int{1, 2, 2, 2, 2, 2, 3, 5} {
		r.book(friday+"T20:00", party).is(201)
	}
	for seats, want := range map[int]string{2: "20:00=6 21:30=0", 4: "20:00=1 21:30=0", 6: "20:00=1 21:30=0"} {
		c.equal(fmt.Sprint("tables for ", seats), r.taken(friday, seats), want)
	}
	r.book(friday+"T20:00", 2).refused("sold_out")
	r.book(friday+"T20:00", 7).refused("party_too_large", "6")
	c.equal("offered to 7", r.offered(friday, 7), "")
}

func TestSoldOutOffersTheNearestTimes(t *testing.T) {
	c := shared(t)
	r := c.restaurant(fourTops(1))
	r.book(friday+"T19:00", 4).is(201)
	refusal := r.book(friday+"T19:30", 4, object{"source": "phone"}).refused("sold_out")
	c.equal("alternatives", clocks(refusal.at("alternatives.start")), "20:30 20:45 21:00 21:15 17:30")
	r.book(refusal.at("alternatives.0.start"), 4).is(201)

	once := c.restaurant(fourTops(1), object{"hours": "Fr 19:00-20:30"})
	once.book(friday+"T19:00", 4).is(201)
	if a := once.book(friday+"T19:00", 4).refused("sold_out"); !strings.Contains(string(a.body), `"alternatives":[]`) {
		t.Errorf("%s\nwant an empty list of alternatives", a)
	}
}

func TestTheLastTableSellsOnce(t *testing.T) {
	c := shared(t)
	r := c.restaurant(fourTops(1))
	statuses, _ := c.race(50, func(c caller) answer { return c.post("/v1/reservations", r.booking(friday+"T20:00", 4)) })
	c.equal("statuses", statuses, map[int]int{201: 1, 409: 49})
	c.equal("taken", r.taken(friday, 4), "20:00=1 21:30=0")
}

func TestAKeyBooksOnceAndACancellationFreesOnce(t *testing.T) {
	c := shared(t)
	r := c.restaurant()
	keyed, body := c.key(unique()), r.booking(friday+"T20:00", 4)
	r.book(friday+"T20:00", 4).is(201)
	statuses, ids := keyed.race(12, func(c caller) answer { return c.post("/v1/reservations", body) })
	c.equal("statuses and reservations", fmt.Sprint(statuses, len(ids)), "map[201:12] 1")

	respelt := fmt.Sprintf(`{ "guest": {"name": "\u0041na"}, "source": "online", "party": 4, "start": "%sT20:00", "restaurant_id": %q }`, friday, r.id)
	booked := keyed.post("/v1/reservations", respelt).is(201)
	for _, change := range []object{{"party": 3}, {"guest": object{"name": "Ben"}}, {"start": friday + "T12:00"}} {
		keyed.post("/v1/reservations", body.with(change)).refused("idempotency_key_reused")
	}
	keyed.delete(booked.path()).refused("idempotency_key_reused")

	statuses, _ = c.race(12, func(c caller) answer {
		return c.delete(booked.path()).has(object{"status": "cancelled", "cancel_reason": "guest", "version": 2})
	})
	c.equal("statuses", statuses, map[int]int{200: 12})
	keyed.on(2).post("/v1/reservations", body).is(201).has(object{"id": booked.id(), "status": "cancelled"})
	c.equal("taken", r.taken(friday, 4), "20:00=1 21:30=0")
}

func TestTheVenueCanCancel(t *testing.T) {
	c := shared(t)
	path := c.restaurant().book(friday+"T20:00", 4).is(201).path()
	c.delete(path + "?by=venue").is(200).has(object{"cancel_reason": "venue"})
	c.delete(path).is(200).has(object{"cancel_reason": "venue", "version": 2})
}

func TestARefusalIsFinalForItsKey(t *testing.T) {
	c := shared(t)
	r := c.restaurant(fourTops(1))
	first := r.book(friday+"T20:00", 4).is(201)
	attempts := map[string]object{
		"sold_out": r.booking(friday+"T20:00", 4), "closed": r.booking(friday+"T12:00", 4),
		"party_too_large": r.booking(friday+"T17:00", 6), "beyond_horizon": r.booking("2027-03-01T20:00", 4),
	}
	for code, body := range attempts {
		c.key(r.id+code).post("/v1/reservations", body).refused(code)
	}
	c.delete(first.path()).is(200)
	r.change(object{"hours": "24/7", "horizon_days": 90, "tables": luigis()["tables"]}).is(200)
	for code, body := range attempts {
		c.on(1).key(r.id+code).post("/v1/reservations", body).refused(code)
		c.post("/v1/reservations", body).is(201)
	}
}

func TestAMalformedRequestDoesNotUseUpItsKey(t *testing.T) {
	c := shared(t)
	keyed, body := c.key(unique()), c.restaurant().booking(friday+"T20:00", 4)
	keyed.post("/v1/reservations", body.with(object{"party": 0})).refused("invalid")
	keyed.post("/v1/reservations", body).is(201)
}

func TestKeysOutlastTheirTime(t *testing.T) {
	c := private(t, 1)
	r := c.restaurant(fourTops(1))
	tonight, later := r.booking(monday+"T20:00", 4), r.booking(friday+"T20:00", 4)
	first := c.key("tonight").post("/v1/reservations", tonight).is(201)
	second := c.key("later").post("/v1/reservations", later).is(201)
	c.key("refused").post("/v1/reservations", later).refused("sold_out")
	c.key("cancel").delete(second.path()).is(200)

	c.setClock("2027-01-05T11:59:00-05:00")
	r.change(object{"hours": "Fr 17:00-23:00"}).is(200)
	c.key("tonight").post("/v1/reservations", tonight).is(201).has(object{"id": first.id()}) // Not past, and not closed.
	c.key("refused").post("/v1/reservations", later).refused("sold_out")

	c.setClock("2027-01-05T12:10:00-05:00")
	c.key("refused").post("/v1/reservations", later).is(201)
	c.key("later").post("/v1/reservations", later).is(201).has(object{"id": second.id(), "status": "cancelled"})
}

func TestACallersOwnID(t *testing.T) {
	c := shared(t)
	r := c.restaurant()
	own, body := unique(), r.booking(friday+"T20:00", 4)
	path := "/v1/reservations/" + own
	c.post(path, body).is(201)
	c.on(1).once("POST", path, body).is(201).has(object{"id": own})
	c.on(2).post(path, body.with(object{"party": 3})).refused("idempotency_key_reused")
	c.get(path).is(200).has(object{"id": own, "party": 4})

	// A key and an own ID are not the same thing, even when they are spelt alike.
	generated := c.key(own).post("/v1/reservations", body).is(201)
	c.post(generated.path(), body).refused("exists")
	c.equal("listed", c.listed("/v1/reservations?restaurant_id="+r.id), own+" "+generated.id())

	lookalike := "/v1/reservations/r1-" + unique()
	c.post(lookalike, body).is(201)
	c.delete(lookalike).is(200).has(object{"restaurant_id": r.id})
}

func TestBadBookingsChangeNothing(t *testing.T) {
	c := shared(t)
	r := c.restaurant()
	for start, code := range map[string]string{
		friday + "T12:00": "closed", friday + "T21:45": "closed", "2027-01-03T20:00": "past", "2027-02-04T17:00": "beyond_horizon",
		friday + "T20:07": "invalid", friday + "T20:00:30": "invalid", friday + "T24:00": "invalid", friday + " 20:00": "invalid",
		friday: "invalid", "": "invalid", "2100-01-08T20:00": "invalid", "1999-01-08T20:00": "invalid",
	} {
		r.book(start, 4).refused(code)
	}
	for _, guest := range []object{{"name": "A", "phone": "call me"}, {"name": "A", "email": "ana"}, {"name": "A", "email": "Ana <ana@example.com>"}, {"phone": "+12025550143"}, {"name": "A", "age": 3}} {
		r.book(friday+"T20:00", 4, object{"guest": guest}).refused("invalid", "guest")
	}
	r.book(friday+"T20:00", 4, object{"party": 2.5}).refused("bad_request", "party")
	r.book(friday+"T20:00", 4, object{"restaurant_id": nil}).refused("invalid", "restaurant_id")
	r.book(friday+"T20:00", 4, object{"restaurant_id": unique()}).refused("not_found")
	r.book(friday+"T20:00", 4, object{"source": "walk_in"}).refused("invalid", "start")
	c.once("POST", "/v1/reservations", r.booking(friday+"T20:00", 4)).refused("bad_request", "Idempotency-Key")
	c.equal("listed", c.listed("/v1/reservations?restaurant_id="+r.id), "")
	c.equal("taken", r.taken(friday, 4), "")
	r.book("2027-02-03T21:30", 4).is(201) // The horizon's last day.
}

func TestReservationsAreFilteredAndPaged(t *testing.T) {
	c := shared(t)
	r := c.restaurant()
	var ids []string
	for _, start := range []string{friday + "T21:00", "2027-01-09T20:00", friday + "T17:00", friday + "T19:00"} {
		ids = append(ids, r.book(start, 4).is(201).id())
		c.restaurant().book(start, 4).is(201)
	}
	c.delete("/v1/reservations/" + ids[2]).is(200)
	list := "/v1/reservations?restaurant_id=" + r.id
	for query, want := range map[string][]string{
		"": ids, "&date=" + friday: {ids[0], ids[2], ids[3]}, "&status=cancelled": {ids[2]},
		"&date=" + friday + "&status=booked": {ids[0], ids[3]}, "&date=" + monday: nil,
	} {
		for limit := 1; limit <= 5; limit++ {
			c.equal(query, c.on(limit).listed(fmt.Sprint(list, query, "&limit=", limit)), strings.Join(want, " "))
		}
	}
	c.get(list + "&limit=4").has(object{"next": ""})
	c.get("/v1/reservations?restaurant_id=" + unique()).refused("not_found")
	if everyones := c.listed("/v1/reservations?status=cancelled&date=" + friday); !strings.Contains(everyones, ids[2]) || strings.Contains(everyones, ids[0]) {
		t.Errorf("across venues, the cancelled are %s; want %s and not %s", everyones, ids[2], ids[0])
	}
}
