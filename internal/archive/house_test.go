package archive

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/access"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/fsmtest"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/rules"
)

const partner = "a-partner"

// house is a real state machine with a keeper, and a seeded trade that runs on its clock.
type house struct {
	*fsmtest.Replica
	keeper Keeper
	random *rand.Rand
	venues int
	// Bookings are made up to leadDays ahead. One in ownIDs, if any, has the caller's own ID.
	leadDays, ownIDs int
	made             int
	// steps has how long each Retire took to apply.
	steps []time.Duration
}

func newHouse(t testing.TB, venues, leadDays int, policy Policy) *house {
	h := &house{Replica: fsmtest.Open(t, nil), random: rand.New(rand.NewPCG(1, 2)), venues: venues, leadDays: leadDays}
	h.keeper = Keeper{Policy: policy, Log: h, Describe: func(r *booking.Reservation) (wire.Reservation, error) {
		return wire.Reservation{ID: r.ID(), Version: r.Version, Status: r.Status.String()}, nil
	}}
	commands := []*fsm.Command{{Issue: &access.Token{Role: access.Partner, Principal: partner}}}
	for i := range venues {
		commands = append(commands, &fsm.Command{Basis: fsm.Basis{VenueID: venueID(i)}, PutVenue: new(fsm.PutVenue)})
	}
	h.Batch(commands...)
	return h
}

func venueID(i int) string { return fmt.Sprint("v", i) }

func (h *house) State() *fsm.Machine { return h.Machine }

func (h *house) Propose(command *fsm.Command) (fsm.Result, error) {
	if size := len(command.Encode()); size > 256<<10 {
		return fsm.Result{}, fmt.Errorf("a command has %d bytes", size)
	}
	began := time.Now()
	result := h.Do(command)
	if command.Upkeep.Retire != nil {
		h.steps = append(h.steps, time.Since(began))
	}
	return result, nil
}

// terms are a stay at every fifth venue, and else a table.
func (h *house) terms(venueNumber int) booking.Terms {
	day := venue.Day(h.Clock.Unix()/daySeconds) + 1 + venue.Day(h.random.IntN(h.leadDays))
	t, midnight := booking.Terms{Day: day, Party: 1 + h.random.IntN(6)}, int64(day)*daySeconds+int64(venueNumber%4)*3600
	claim := inventory.Claim{Class: inventory.Class(t.Party+1) / 2 * 2, Quantity: 1, Limit: int32(1000 + venueNumber%20)}
	if venueNumber%5 == 0 {
		t.Nights, t.Stay = 1+h.random.IntN(4), &booking.Stay{RoomID: "double", Quantity: 1, Currency: "EUR", FreeCancelHours: 24}
		for range t.Nights {
			t.Stay.Rates = append(t.Stay.Rates, booking.Rate{Price: 8000 + 100*h.random.Int64N(120), Quantity: 1})
		}
		t.Start, t.End = midnight+15*3600, midnight+int64(t.Nights)*daySeconds+11*3600
		t.FreeCancelUntil, claim.From, claim.To = t.Start-daySeconds, inventory.Unit(day), inventory.Unit(t.Departure())
	} else {
		t.Start = midnight + 12*3600 + 900*h.random.Int64N(32)
		t.End, t.FreeCancelUntil, t.RemindAt = t.Start+5400, t.Start, midnight-15*3600
		claim.From, claim.To = inventory.Unit(t.Start/900), inventory.Unit(t.End/900)
	}
	t.CloseAt, t.Claims = t.End+rules.CloseAfterSeconds, []inventory.Claim{claim}
	return t
}

func (h *house) booking() *fsm.Command {
	h.made++
	v, guest := h.random.IntN(h.venues), h.random.IntN(1e7)
	request := booking.Request{Principal: access.AdminPrincipal, Key: booking.NewKey(fmt.Sprint(h.made)), Digest: h.random.Uint64()}
	if h.random.IntN(2) == 0 {
		request.Principal = partner
	}
	book := &fsm.Book{
		Nonce: h.random.Uint64() | booking.NonceMark, Status: booking.Booked, Options: []booking.Terms{h.terms(v)},
		Contact: booking.Contact{Name: fmt.Sprint("Guest ", guest), Phone: fmt.Sprintf("+1202%07d", guest), Email: fmt.Sprintf("g%d@example.com", guest)},
	}
	if h.ownIDs > 0 && h.made%h.ownIDs == 0 {
		book.Nonce, book.OwnID = 0, fmt.Sprintf("%08x-%04x-4%03x-a%03x-%012x",
			h.random.Uint32(), h.random.IntN(1<<16), h.random.IntN(1<<12), h.random.IntN(1<<12), h.random.Int64N(1<<48))
	}
	return &fsm.Command{Request: request, Basis: fsm.Basis{VenueID: venueID(v), VenueVersion: 1}, Book: book}
}

// trade books for a day, and cancels or moves a tenth each. Nobody marks the rest as finished. The keeper does its four rounds.
func (h *house) trade(t testing.TB, bookings int) {
	const batches = 48
	for i := range batches {
		h.Advance(h.Clock.Add(24 * time.Hour / batches))
		commands := make([]*fsm.Command, bookings/batches)
		for i := range commands {
			commands[i] = h.booking()
		}
		var amends []*fsm.Command
		for _, result := range h.Batch(commands...) {
			if result.Reservation == nil {
				t.Fatalf("a booking came to %+v", result)
			}
			basis := fsm.Basis{VenueID: result.Venue.ID, VenueVersion: 1, Reservation: result.Reservation.Number, ReservationVersion: 1}
			switch h.random.IntN(10) {
			case 0:
				amends = append(amends, &fsm.Command{Basis: basis, Amend: &fsm.Amend{Action: booking.CancelByGuest}})
			case 1:
				options := []booking.Terms{h.terms(int(result.Venue.Number - 1))}
				amends = append(amends, &fsm.Command{Basis: basis, Amend: &fsm.Amend{Action: booking.Change, Options: options}})
			}
		}
		h.Batch(amends...)
		if i%(batches/4) == 0 {
			h.Must(h.keeper.Round(t.Context()))
		}
	}
	h.Must(h.Flush())
}

// wait lets days pass without a round.
func (h *house) wait(days int) {
	for range 2 { // The timers that fire on the first step make events, which must age too.
		h.Advance(h.Clock.Add(time.Duration(days) * 12 * time.Hour))
	}
}

func (h *house) retired(numbers ...uint64) (found []*fsm.Retired) {
	h.Read(func(s *fsm.State) {
		for _, number := range numbers {
			found = append(found, s.Retired(number))
		}
	})
	return found
}
