package restaurant_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/datadriven"
	"github.com/go-json-experiment/json"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/fsmtest"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/rules"
	"github.com/maitred/maitred/fsm/rules/restaurant"
)

// Unless a scenario says otherwise, it is Friday morning at this restaurant,
// and a time without a date is on that day.
const (
	friday       = "2027-01-08"
	usualDetails = `{"name": "Luigi's", "lat": 40.73, "lng": -73.99, "time_zone": "America/New_York",
		"hours": "17:00-23:00", "tables": [{"seats": 4, "count": 1}]}`
)

// TestScenarios runs the stories in testdata, and recounts the inventory after each step.
func TestScenarios(t *testing.T) {
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		s := &scenario{t: t}
		fsmtest.RunScript(t, path, func(step fsmtest.Step) string {
			s.Step = step
			defer func() { s.Audit() }()
			return s.run()
		})
	})
}

type scenario struct {
	*house
	fsmtest.Step
	t      *testing.T
	doc    wire.Restaurant
	guests map[string]uint64
}

func (s *scenario) run() string {
	switch s.Verb {
	case "open":
		s.house, s.guests, s.doc = newHouse(s.t), map[string]uint64{}, wire.Restaurant{}
		s.Clock = time.Date(2027, 1, 8, 14, 0, 0, 0, time.UTC)
		return s.edit(usualDetails, cmp.Or(s.JSON, "{}"))
	case "edit":
		return s.edit(s.JSON)
	case "now":
		at, refusal := s.instant("at")
		if refusal != nil {
			return string(refusal.Code)
		}
		s.Advance(time.Unix(at, 0))
		return "ok"
	case "times":
		return s.times()
	case "taken":
		return s.taken()
	case "book":
		return s.bookAs(s.Name, s.Number("hold", 0))
	case "rush":
		return s.rush()
	case "show":
		return s.tell(fsm.Result{Reservation: s.reservation(s.guests[s.Name])})
	}
	return s.act()
}

// edit lays fields over the restaurant's document.
func (s *scenario) edit(layers ...string) string {
	doc := s.doc
	for _, layer := range layers {
		s.Must(json.Unmarshal([]byte(layer), &doc, json.RejectUnknownMembers(true)))
	}
	if refusal := s.put(&doc); refusal != nil {
		return string(refusal.Code)
	}
	s.doc = s.rules().Document(false)
	return "ok"
}

func (s *scenario) instant(argument string) (int64, *booking.Refusal) {
	text := s.Text(argument, "")
	if !strings.Contains(text, "T") {
		text = friday + "T" + text
	}
	moment, refusal := rules.ParseMoment(argument, text)
	if refusal != nil {
		return 0, refusal
	}
	return moment.Instant(s.rules().Zone)
}

func (s *scenario) request() (request restaurant.Request, refusal *booking.Refusal) {
	var c rules.Check
	request = restaurant.Request{Party: s.Number("party", 4), Source: c.Source(s.Text("source", "online")), Override: s.Has("override")}
	if s.Has("start") {
		request.Start, refusal = s.instant("start")
	}
	return request, cmp.Or(c.Refusal, refusal)
}

func (s *scenario) service() []restaurant.Slots {
	day, _ := rules.ParseDay("date", s.Text("date", friday))
	return s.rules().Service(day)
}

func (s *scenario) times() string {
	request, _ := s.request()
	return s.tellTimes(s.cache.Times(s.place(), restaurant.Ask{Party: request.Party, Source: request.Source, Now: s.Clock.Unix()}, s.service()...))
}

// taken tells the counters of one size, from the day's opening to well past its close.
func (s *scenario) taken() string {
	var times []restaurant.Time
	first, counts := s.service()[0].From, make([]int32, restaurant.SlotsPerDay)
	s.Read(func(state *fsm.State) {
		state.Ledger(houseID).Counters.Read(inventory.Class(s.Number("seats", 4)), first, counts)
	})
	for i, count := range counts {
		if count != 0 {
			times = append(times, restaurant.Time{Slot: first + inventory.Unit(i), Left: count})
		}
	}
	return s.tellTimes(times)
}

func (s *scenario) bookAs(guest string, holdSeconds int) string {
	request, refusal := s.request()
	if refusal != nil {
		return string(refusal.Code)
	}
	result := s.book(request, int64(holdSeconds))
	if result.Reservation != nil {
		s.guests[guest] = result.Reservation.Number
	}
	return s.tell(result)
}

// rush plans many requests from one state, before any is decided.
func (s *scenario) rush() string {
	request, _ := s.request()
	options, _ := s.rules().Plan(request, s.Clock.Unix())
	var commands []*fsm.Command
	for range s.Number("requests", 0) {
		commands = append(commands, &fsm.Command{Basis: s.Basis(houseID), Book: &fsm.Book{Status: booking.Booked, Options: options}})
	}
	outcomes := map[string]int{}
	for _, result := range s.Batch(commands...) {
		outcomes[s.tell(result)]++
	}
	return strings.TrimPrefix(fmt.Sprint(outcomes), "map")
}

func (s *scenario) act() string {
	switch s.Verb {
	case "cancel":
		return s.tell(s.amend(s.guests[s.Name], &fsm.Amend{Action: booking.CancelByGuest}))
	}
	return "unknown step"
}

// tell gives a refusal's code, or a reservation's status, service day, times and tables.
func (s *scenario) tell(result fsm.Result) string {
	if result.Refusal != nil {
		return string(result.Refusal.Code)
	}
	r := result.Reservation
	status := strings.TrimSpace(r.Status.String() + " " + r.CancelReason.String())
	weekday := time.Unix(int64(r.Day)*rules.DaySeconds, 0).UTC().Weekday().String()[:3]
	told := fmt.Sprintf("%s %s %s-%s", status, weekday, s.wall(r.Start), s.wall(r.End))
	if s.Has("utc") {
		told += time.Unix(r.Start, 0).UTC().Format(" (15:04Z)")
	}
	var tables []string
	for _, size := range s.doc.Tables {
		for range inventory.Quantity(r.Held(), inventory.Class(size.Seats), restaurant.SlotOf(r.Start)) {
			tables = append(tables, fmt.Sprint(size.Seats))
		}
	}
	if tables != nil {
		told += " at " + strings.Join(tables, "+")
	}
	return told
}
