package report_test

import (
	"fmt"
	"math/rand/v2"
	"time"
	_ "time/tzdata"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/fsmtest"
	"github.com/maitred/maitred/fsm/history"
	"github.com/maitred/maitred/fsm/totals"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/report"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/rules/hotel"
	"github.com/maitred/maitred/internal/rules/restaurant"
	"github.com/maitred/maitred/searchcache"
)

// world is one restaurant and one hotel, on a real state machine and under the real rules.
type world struct {
	*fsmtest.Replica
	t      fsmtest.T
	random *rand.Rand
	cache  *searchcache.Cache
	zone   *time.Location
	keys   int
	// retired has what left the live state, as it left.
	retired map[uint64]*fsm.Recall
}

func newWorld(t fsmtest.T, seed uint64, zone string, tables, rooms int) *world {
	w := &world{t: t, random: rand.New(rand.NewPCG(seed, 0)), cache: searchcache.New(), retired: map[uint64]*fsm.Recall{}}
	w.Replica = fsmtest.Open(t, w.cache)
	w.Clock = time.Date(2027, 3, 8, 12, 0, 0, 0, time.UTC) // New York's clocks change on the 14th.
	var err error
	w.zone, err = time.LoadLocation(zone)
	w.Must(err)
	w.Put("tables", &venue.Venue{TimeZone: zone, HorizonDays: 30, Restaurant: &venue.Restaurant{
		Hours: "Mo-Su 17:00-05:00", TurnMinutes: 90, Joins: []venue.Join{{Tables: []int{4, 4}, Seats: 8}},
		Tables: []venue.TableSize{{Seats: 2, Count: 1, Names: []string{"window"}}, {Seats: 4, Count: tables}},
	}})
	w.Put("rooms", &venue.Venue{TimeZone: zone, HorizonDays: 500, Hotel: &venue.Hotel{Currency: "JPY", CheckIn: 900, CheckOut: 660, Rooms: []venue.Room{
		{Number: 1, ID: "double", Active: true, Sleeps: 2, Quantity: rooms, PriceMin: 8000, PriceMax: 16_000},
		{Number: 2, ID: "suite", Active: true, Sleeps: 2, Quantity: 2, PriceMin: 20_000, PriceMax: 30_001},
	}}})
	return w
}

func pick[T any](w *world, choices ...T) T { return choices[w.random.IntN(len(choices))] }

func (w *world) now() int64                    { return w.Clock.Unix() }
func (w *world) hotel() *hotel.Rules           { return w.cache.Place("rooms").Hotel }
func (w *world) restaurant() *restaurant.Rules { return w.cache.Place("tables").Restaurant }
func (w *world) today() venue.Day              { return w.hotel().Zone.Day(w.now()) }

func (w *world) command(venueID string, book *fsm.Book) *fsm.Command {
	w.keys++
	return &fsm.Command{Basis: w.Basis(venueID), Request: booking.Request{Key: booking.NewKey(fmt.Sprint(w.keys))}, Book: book}
}

func (w *world) start(days int) int64 {
	return w.restaurant().Zone.At(w.today()+venue.Day(w.random.IntN(days)), 17*60+15*w.random.IntN(42))
}

// table returns nil if the rules refuse what it happens to ask for.
func (w *world) table(days int) *fsm.Command {
	ask := restaurant.Request{
		Start: w.start(days), Party: pick(w, 2, 3, 4, 4, 4, 7),
		Source: pick(w, booking.Online, booking.Online, booking.Phone, booking.WalkIn),
	}
	book := &fsm.Book{Status: booking.Booked, Source: ask.Source}
	if ask.Source == booking.WalkIn {
		ask.Start, book.Status = w.now(), booking.Arrived
	} else if ask.Party == 2 {
		ask.Tables = pick(w, nil, []string{"window"})
	}
	var refused *refusal.Refusal
	book.Options, refused = w.restaurant().Plan(ask, w.now())
	if refused != nil {
		return nil
	}
	return w.command("tables", book)
}

func (w *world) planStay(has *booking.Reservation) (booking.Terms, *refusal.Refusal) {
	from := w.today() + pick[venue.Day](w, 0, 0, 1, 2, 9, 40)
	if has != nil && pick(w, true, false) {
		from = has.Day
	}
	ask := hotel.Request{Nights: hotel.Nights{From: from, To: from + pick[venue.Day](w, 1, 2, 5)}, Qty: pick(w, 1, 1, 2)}
	return w.hotel().Plan(pick(w, "double", "double", "suite"), w.cache.Place("rooms").Counters(), ask, w.now(), has)
}

func (w *world) stay() *fsm.Command {
	terms, _ := w.planStay(nil)
	return w.command("rooms", &fsm.Book{Status: booking.Booked, Source: pick(w, booking.Online, booking.Phone), Options: []booking.Terms{terms}})
}

// importStays brings in stays that began up to some days ago.
func (w *world) importStays(count, days int) {
	command := &fsm.Command{Basis: w.Basis("rooms"), Import: &fsm.Import{}}
	for range count {
		w.keys++
		from := w.today() - venue.Day(w.random.IntN(days))
		given := wire.ImportedStay{
			ID: fmt.Sprint("i", w.keys), RoomID: pick(w, "double", "suite"), StartDate: rules.FormatDay(from),
			EndDate: rules.FormatDay(from + pick[venue.Day](w, 1, 3, 7)),
			Qty:     new(pick(w, 1, 1, 3)), Total: new(w.random.Int64N(100_000)), Status: pick(w, "", "", "", "cancelled", "no_show"), Source: pick(w, "", "phone"),
			BookedOn: pick(w, "", rules.FormatDay(from), rules.FormatDay(from-venue.Day(w.random.IntN(200)))),
		}
		command.Import.Stays = append(command.Import.Stays, w.hotel().Import(&given, w.now()))
	}
	w.Do(command)
}

// retire moves out of the live state whatever may go, from one number on.
func (w *world) retire(from uint64) {
	var commands []*fsm.Command
	var records [][]*history.Record
	w.Read(func(s *fsm.State) {
		var retire *fsm.Retire
		for number := from; number <= s.LastReservation(); number++ {
			r := s.Live(number)
			if r == nil {
				continue
			}
			if _, settled := s.Settled(r); !settled {
				continue
			}
			if retire == nil || len(retire.Numbers) == history.MaxBlockRecords || history.SectionOf(number) != history.SectionOf(uint64(retire.Numbers[0])) {
				retire = &fsm.Retire{CountPayments: true}
				commands, records = append(commands, &fsm.Command{Upkeep: &fsm.Upkeep{Retire: retire}}), append(records, nil)
			}
			retire.Numbers, retire.Versions = append(retire.Numbers, int64(number)), append(retire.Versions, int64(r.Version))
			records[len(records)-1] = append(records[len(records)-1], s.Record(r))
		}
	})
	for i, command := range commands {
		w.mustDo(command)
		for _, record := range records[i] {
			w.retired[record.Reservation.Number] = &fsm.Recall{Block: w.Past().LastBlock, Record: *record}
		}
	}
}

func (w *world) mustDo(command *fsm.Command) {
	if result := w.Do(command); result.Refusal != nil || result.Stale {
		w.t.Fatalf("%+v", result)
	}
}

func (w *world) totals(id string, asked wire.ReportQuery) (q report.Query, found *totals.Range) {
	q, refused := report.Parse(asked)
	if refused != nil {
		w.t.Fatalf("%v", refused)
	}
	found, err := w.Totals(id, q.From, q.To)
	w.Must(err)
	return q, found
}

func (w *world) hotelReport(asked wire.ReportQuery) wire.HotelReport {
	q, found := w.totals("rooms", asked)
	return report.Hotel(w.hotel(), q, found)
}

func (w *world) restaurantReport(asked wire.ReportQuery) wire.RestaurantReport {
	q, found := w.totals("tables", asked)
	return report.Restaurant(w.restaurant(), q, found)
}
