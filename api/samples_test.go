package api

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/routers"
)

// sample is a request that succeeds, and gives every field that it can. The
// tests of the conventions try each on every operation's sample.
type sample struct {
	path string
	body object
	// versioned is where to read the version that If-Match is compared with, if not at path.
	versioned string
}

// samples makes, for each operation, whatever its sample needs.
func samples() map[string]func(caller) sample {
	ofRestaurant := func(rest string, body object) func(caller) sample {
		return func(c caller) sample { return sample{path: c.restaurant().path + rest, body: body} }
	}
	ofTable := func(rest string, body object) func(caller) sample {
		return func(c caller) sample {
			path := c.restaurant().book(friday+"T20:00", 4).is(201).path()
			return sample{path + rest, body, path}
		}
	}
	fixed := func(path string) func(caller) sample { return func(caller) sample { return sample{path: path} } }
	table := func(c caller) object {
		return c.restaurant().booking(friday+"T20:00", 4).with(object{"source": "phone", "test": true, "guest": ana()})
	}
	return map[string]func(caller) sample{
		"POST /v1/restaurants": func(caller) sample {
			return sample{path: "/v1/restaurants", body: everyRule().with(object{"id": unique()})}
		},
		"GET /v1/restaurants":                   fixed("/v1/restaurants?limit=1"),
		"GET /v1/restaurants/{id}":              ofRestaurant("", nil),
		"PUT /v1/restaurants/{id}":              ofRestaurant("", everyRule()),
		"DELETE /v1/restaurants/{id}":           ofRestaurant("", nil),
		"GET /v1/restaurants/{id}/availability": ofRestaurant("/availability?party=4&date="+friday, nil),
		"GET /v1/restaurants/{id}/plan":         ofRestaurant("/plan?date="+friday, nil),
		"GET /v1/search/restaurants":            fixed("/v1/search/restaurants?lat=40.7&lng=-74&party=4&limit=1&at=" + friday + "T20:00"),

		"POST /v1/reservations":        func(c caller) sample { return sample{path: "/v1/reservations", body: table(c)} },
		"POST /v1/reservations/{id}":   func(c caller) sample { return sample{path: "/v1/reservations/" + unique(), body: table(c)} },
		"GET /v1/reservations":         fixed("/v1/reservations?limit=1"),
		"GET /v1/reservations/{id}":    ofTable("", nil),
		"DELETE /v1/reservations/{id}": ofTable("", nil),
	}
}

func ana() object {
	return object{"name": "Ana Muñoz", "phone": "+12025550143", "email": "ana@example.com"}
}

func everyRule() object {
	return luigis().with(object{
		"address": "1 Mulberry Street", "cuisine": []any{"italian"}, "holidays": []any{"2027-12-25"},
		"turn_minutes": 105, "horizon_days": 60, "larger_sizes": 1, "covers_per_slot": 20,
		"last_seating_minutes": 60, "min_notice_minutes": 30, "online_paused": true,
		"tables":       []any{object{"seats": 2, "count": 1, "walk_in": 1, "names": []any{"Window"}}, object{"seats": 4, "count": 8}},
		"turns":        []any{object{"from_party": 5, "minutes": 120}},
		"joins":        []any{object{"tables": []any{4, 4}, "seats": 8}},
		"special_days": []any{object{"date": "2027-12-24", "through": "2027-12-26", "hours": "off"}},
		"blocks":       []any{object{"seats": 4, "count": 2, "start": friday + "T18:00:00-05:00", "end": friday + "T19:00:00-05:00", "reason": "A leak"}},
	})
}

// eachOperation runs a subtest for each wanted operation.
func eachOperation(t *testing.T, wanted func(*routers.Route) bool, test func(caller, *routers.Route, sample)) {
	t.Parallel()
	all := samples()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		method, pattern, _ := strings.Cut(name, " ")
		if route, _ := describedRoute(method, pattern); wanted(route) {
			t.Run(route.Operation.OperationID, func(t *testing.T) {
				c := shared(t)
				s := all[name](c)
				c.on(0).read("/v1/restaurants?limit=1") // So that stale reads here find what the sample made.
				test(c, route, s)
			})
		}
	}
}

func (c caller) send(route *routers.Route, s sample) answer {
	c.Helper()
	if s.body == nil {
		return c.call(route.Method, s.path, nil)
	}
	return c.call(route.Method, s.path, s.body)
}

func (a answer) succeeded() answer {
	a.t.Helper()
	if a.status >= 300 {
		a.t.Fatalf("%s\nwant success", a)
	}
	return a
}

func TestEveryOperationOnTheBookHasASample(t *testing.T) {
	for _, rt := range common.members[0].server.routes() {
		if name := rt.method + " " + rt.path; rt.kind != local && rt.kind != probe && samples()[name] == nil {
			t.Errorf("%s has no sample", name)
		}
	}
}
