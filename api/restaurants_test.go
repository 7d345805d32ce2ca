package api

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func luigis() object {
	return object{
		"name": "Luigi's", "lat": 40.7306, "lng": -73.9866, "time_zone": "America/New_York", "hours": "Mo-Su 17:00-23:00",
		"tables": []object{{"seats": 2, "count": 6}, {"seats": 4, "count": 8}, {"seats": 6, "count": 2}},
	}
}

func fourTops(count int) object { return object{"tables": []object{{"seats": 4, "count": count}}} }

// testRestaurant is a restaurant that one test has to itself.
type testRestaurant struct {
	caller
	id, path string
	doc      object
	created  answer
}

func (c caller) restaurant(changes ...object) testRestaurant {
	c.Helper()
	doc := luigis().with(changes...)
	created := c.post("/v1/restaurants", doc).is(201)
	return testRestaurant{c, created.id(), "/v1/restaurants/" + created.id(), doc, created}
}

func (r testRestaurant) change(changes ...object) answer {
	r.Helper()
	return r.put(r.path, r.doc.with(changes...))
}

func (r testRestaurant) booking(start string, party int) object {
	return object{"restaurant_id": r.id, "start": start, "party": party, "guest": object{"name": "Ana"}}
}

func (r testRestaurant) book(start string, party int, changes ...object) answer {
	r.Helper()
	return r.post("/v1/reservations", r.booking(start, party).with(changes...))
}

func (r testRestaurant) walkIn(party int, changes ...object) answer {
	r.Helper()
	return r.book("", party, object{"start": nil, "source": "walk_in"}.with(changes...), object{"start": nil})
}

func (r testRestaurant) availability(date string, party int) answer {
	r.Helper()
	return r.read(fmt.Sprintf("%s/availability?date=%s&party=%d", r.path, date, party))
}

// offered returns the open times on a day, as in "17:00-18:30 21:30".
func (r testRestaurant) offered(date string, party int) string {
	r.Helper()
	var runs []string
	next := -1
	for _, clock := range strings.Fields(clocks(r.availability(date, party).at("times.start"))) {
		var hour, minute int
		fmt.Sscanf(clock, "%d:%d", &hour, &minute)
		if last := len(runs) - 1; hour*60+minute == next {
			runs[last] = runs[last][:5] + "-" + clock
		} else {
			runs = append(runs, clock)
		}
		next = (hour*60 + minute + 15) % (24 * 60)
	}
	return strings.Join(runs, " ")
}

// taken returns a size's counters where they change, as in "19:00=1 20:30=0".
func (r testRestaurant) taken(date string, seats int) string {
	r.Helper()
	plan := r.read(r.path + "/plan?date=" + date)
	row := fmt.Sprintf("tables.%d.slots.", slices.Index(strings.Fields(plan.at("tables.seats")), fmt.Sprint(seats)))
	starts, before := strings.Fields(clocks(plan.at(row+"start"))), "0"
	var steps []string
	for i, count := range strings.Fields(plan.at(row + "taken")) {
		if count != before {
			steps, before = append(steps, starts[i]+"="+count), count
		}
	}
	return strings.Join(steps, " ")
}

// clocks cuts instants down to their hours and minutes.
func clocks(instants string) string {
	fields := strings.Fields(instants)
	for i, instant := range fields {
		fields[i] = instant[11:16]
	}
	return strings.Join(fields, " ")
}

func (a answer) path() string { return "/v1/reservations/" + a.id() }

func TestRestaurantFromCreationToDeletion(t *testing.T) {
	c := shared(t)
	id := unique()
	r := c.restaurant(object{"id": id})
	r.created.has(object{"id": id, "version": 1, "turn_minutes": 90, "horizon_days": 30, "tables.count": "6 8 2"})
	c.on(1).post("/v1/restaurants", r.doc).refused("exists")

	r.change(object{"name": "Mario's", "address": "1 Main Street"}).is(200).has(object{"version": 2})
	r.change(object{"id": "another"}).refused("invalid", "id")
	c.on(2).public().read(r.path).has(object{"name": "Mario's", "address": "1 Main Street", "version": 2})
	c.ifMatch("*").put(r.path, luigis()).is(200).has(object{"id": id, "address": "", "version": 3})

	c.delete(r.path).is(204)
	c.get(r.path + "?consistency=strong").refused("not_found")
	c.delete(r.path).refused("not_found")
	r.change().refused("not_found")
	r.book(friday+"T20:00", 2).refused("not_found")
	c.post("/v1/restaurants", r.doc).refused("exists", "deleted")
}

func TestADocumentComesBackAsItWasGiven(t *testing.T) {
	c := shared(t)
	r := c.restaurant(everyRule())
	stored := c.read(r.path)
	c.sameJSON("the document", stored.value, everyRule().with(object{"id": r.id, "version": 1}))
	c.put(r.path, stored.value).is(200)
	c.public().read(r.path).has(object{"blocks": "", "hours": r.doc["hours"]})
}

func TestAKeyedCreateWithoutAnIDCreatesOnce(t *testing.T) {
	c := shared(t)
	keyed := c.key(unique())
	first := keyed.post("/v1/restaurants", luigis()).is(201)
	keyed.on(1).post("/v1/restaurants", luigis()).is(201).has(object{"id": first.id()})
	c.equal("another key made the same one", c.restaurant().id == first.id(), false)
}

func TestBadDocuments(t *testing.T) {
	c := shared(t)
	for field, values := range map[string][]any{
		"time_zone":    {"Mars/Olympus", "Local", "+01:00", "../../etc/passwd", "america/new_york"},
		"hours":        {"evenings", "Mo-Su 25:00-26:00", "Mo-Su sunrise-sunset"},
		"tables":       {[]object{{"seats": 4, "count": 1}, {"seats": 4, "count": 2}}, []object{{"seats": 4, "count": 1, "walk_in": 2}}, []object{{"seats": 4, "count": 2, "names": []string{"A"}}}, []object{{"seats": 4, "count": 2, "names": []string{"A", "A"}}}},
		"joins":        {[]object{{"tables": []int{6, 6, 6}, "seats": 18}}, []object{{"tables": []int{3, 4}, "seats": 7}}, []object{{"tables": []int{4, 4}, "seats": 4}}},
		"turns":        {[]object{{"from_party": 5, "minutes": 90}, {"from_party": 3, "minutes": 60}}},
		"special_days": {[]object{{"date": friday, "through": monday, "hours": "off"}}, []object{{"date": friday, "hours": "late"}}},
		"blocks":       {[]object{{"seats": 4, "count": 1, "start": friday + "T20:00", "end": friday + "T20:00"}}, []object{{"seats": 4, "count": 9, "start": friday + "T20:00", "end": friday + "T21:00"}}},
	} {
		for _, value := range values {
			c.post("/v1/restaurants", luigis().with(object{field: value})).refused("invalid", field)
		}
	}
}

func TestADryRunChangesNothing(t *testing.T) {
	c := shared(t)
	id := unique()
	keyed := c.key(unique())
	keyed.post("/v1/restaurants?dry_run=true", luigis().with(object{"id": id})).is(200)
	c.get("/v1/restaurants/" + id + "?consistency=strong").refused("not_found")
	r := keyed.restaurant(object{"id": id})
	r.caller = c

	c.post("/v1/restaurants?dry_run=true", r.doc).refused("exists")
	r.book(friday+"T20:00", 2).is(201)
	c.on(1).put(r.path+"?dry_run=true", r.doc.with(object{"name": "Mario's"})).is(200).has(object{"name": "Mario's"})
	c.on(2).put(r.path+"?dry_run=true", r.doc.with(fourTops(1))).refused("has_reservations")
	c.read(r.path).has(object{"name": "Luigi's", "version": 1})
}

func TestComingBookingsHoldTheirRestaurant(t *testing.T) {
	c := shared(t)
	r := c.restaurant()
	pair := r.book(friday+"T20:00", 2).is(201)
	c.delete(r.path).refused("has_reservations", pair.id())
	r.change(fourTops(8)).refused("has_reservations")
	r.change(object{"time_zone": "Europe/Paris"}).refused("has_reservations")
	r.change(object{"tables": []object{{"seats": 2, "count": 6}}}).is(200)

	c.delete(pair.path()).is(200)
	r.change(fourTops(8), object{"time_zone": "Europe/Paris"}).is(200)
	c.delete(r.path).is(204)
	c.read(pair.path()).has(object{"status": "cancelled", "restaurant_id": r.id})
	c.equal("its reservations", c.listed("/v1/reservations?restaurant_id="+r.id), pair.id())
}

func TestLowerCountsAndShorterHoursKeepBookings(t *testing.T) {
	c := shared(t)
	r := c.restaurant(fourTops(3))
	for _, start := range []string{"17:00", "17:00", "17:00", "21:30"} {
		r.book(friday+"T"+start, 4).is(201)
	}
	r.change(fourTops(1), object{"hours": "17:00-21:00"}).is(200)
	c.equal("statuses", pick(c.all("/v1/reservations?restaurant_id="+r.id), "status"), "booked booked booked booked")
	c.equal("taken", r.taken(friday, 4), "17:00=3 18:30=0")
	c.equal("offered", r.offered(friday, 4), "18:30-19:30")
	r.book(friday+"T17:00", 4).refused("sold_out")
}

func TestRestaurantsArePaged(t *testing.T) {
	c := private(t, 1)
	c.equal("an empty list", string(c.get("/v1/restaurants").is(200).body), `{"items":[]}`)
	var ids []string
	for range 5 {
		ids = append(ids, c.restaurant().id)
	}
	first := c.get("/v1/restaurants?limit=2").has(object{"items.id": strings.Join(ids[:2], " ")})
	// Neither a deletion behind the cursor nor one ahead of it makes a page skip or repeat.
	c.delete("/v1/restaurants/" + ids[0]).is(204)
	c.delete("/v1/restaurants/" + ids[2]).is(204)
	c.get("/v1/restaurants?limit=2&cursor=" + first.at("next")).has(object{"items.id": strings.Join(ids[3:], " "), "next": ""})
	c.get("/v1/restaurants?cursor=junk").refused("invalid", "cursor")
	for _, list := range []string{"/v1/restaurants", "/v1/reservations"} {
		c.get(list + "?cursor=9223372036854775807").is(200).has(object{"items": "", "next": ""})
	}
}
