package api

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestJoinedTables(t *testing.T) {
	c := shared(t)
	r := c.restaurant(fourTops(3), object{"joins": []object{{"tables": []int{4, 4}, "seats": 8}}})
	r.book(friday+"T19:00", 8).is(201)
	c.equal("taken", r.taken(friday, 4), "19:00=2 20:30=0")
	r.book(friday+"T19:30", 8).refused("sold_out")
	r.book(friday+"T19:30", 4).is(201)
	r.book(friday+"T19:30", 4).refused("sold_out")
	r.book(friday+"T17:00", 9).refused("party_too_large", "8")
}

func TestPacingCountsOnlyWhoStartsInASlot(t *testing.T) {
	c := shared(t)
	r := c.restaurant()
	r.book(friday+"T20:00", 4).is(201)
	r.change(object{"covers_per_slot": 4}).is(200)
	c.equal("offered", r.offered(friday, 2), "17:00-19:45 20:15-21:30")
	r.book(friday+"T20:00", 1).refused("sold_out")
	r.book(friday+"T19:45", 4).is(201)
}

func TestTurnsAndLargerSizes(t *testing.T) {
	c := shared(t)
	r := c.restaurant(object{
		"tables": []object{{"seats": 2, "count": 1}, {"seats": 4, "count": 1}, {"seats": 6, "count": 1}},
		"turns":  []object{{"from_party": 4, "minutes": 120}}, "larger_sizes": 1,
	})
	c.equal("offered to 3", r.offered(friday, 3), "17:00-21:30")
	c.equal("offered to 4", r.offered(friday, 4), "17:00-21:00")
	r.book(friday+"T17:00", 4).is(201).has(object{"end": friday + "T19:00:00-05:00"})
	r.book(friday+"T20:00", 2).is(201)
	r.book(friday+"T20:00", 2).is(201)
	r.book(friday+"T20:00", 2).refused("sold_out")
	c.equal("tables for 4", r.taken(friday, 4), "17:00=1 19:00=0 20:00=1 21:30=0")
	c.equal("tables for 6", r.taken(friday, 6), "")
}

func TestEachRuleBindsSearchAvailabilityAndBookingAlike(t *testing.T) {
	t.Parallel()
	for i, test := range []struct {
		rule          object
		offered, code string
	}{
		{object{"last_seating_minutes": 30}, "17:00-22:30", "closed"},
		{object{"last_seating_minutes": 1}, "17:00-22:45", "closed"},
		{object{"min_notice_minutes": (4*24+7)*60 + 1}, "19:15-21:30", "short_notice closed"},
		{object{"online_paused": true}, "", "online_paused"},
		{object{"horizon_days": 3}, "", "beyond_horizon"},
		{object{"covers_per_slot": 3}, "", "sold_out closed"},
		{object{"special_days": []object{{"date": friday, "hours": "16:00-19:00"}}}, "16:00-17:30", "closed"},
		{object{"special_days": []object{{"date": monday, "through": friday, "hours": "off"}}}, "", "closed"},
		{object{"blocks": []object{{"seats": 4, "count": 1, "start": friday + "T19:05", "end": friday + "T19:50"}}}, "17:00-17:30 20:00-21:30", "sold_out closed"},
		{object{"tables": []object{{"seats": 4, "count": 1, "walk_in": 1}}}, "", "sold_out closed"},
	} {
		t.Run(fmt.Sprint(test.rule), func(t *testing.T) {
			c := shared(t)
			r := c.restaurant(fourTops(1), object{"lat": 30, "lng": i}, test.rule)
			c.equal("offered", r.offered(friday, 4), test.offered)
			offered := r.availability(friday, 4).at("times.start")
			c.read(fmt.Sprintf("/v1/search/restaurants?lat=30&lng=%d&party=4&window=300&at=%sT19:00", i, friday)).has(object{"results.0.times.start": offered})
			for minute := 16 * 60; minute <= 23*60; minute += 15 {
				start := fmt.Sprintf("%sT%02d:%02d", friday, minute/60, minute%60)
				if a := r.book(start, 4); strings.Contains(offered, start) {
					c.delete(a.is(201).path()).is(200)
				} else if !slices.Contains(strings.Fields(test.code), a.at("code")) {
					t.Errorf("%s\nwant one of %s", a, test.code)
				}
			}
		})
	}
}

func TestThePhoneWorksWhileOnlineBookingIsPaused(t *testing.T) {
	c := shared(t)
	r := c.restaurant(object{"online_paused": true})
	times := r.path + "/availability?source=phone&party=4&date=" + friday
	c.read(times).has(object{"times.0.start": friday + "T17:00:00-05:00"})
	c.public().get(times).refused("unauthorized")
	r.book(friday+"T17:00", 4, object{"source": "phone"}).is(201)
}
