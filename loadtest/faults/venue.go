package faults

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/google/uuid"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/api/wire"
)

// venue is a place that the clients fight over for one round, and all that they learnt of it.
type venue struct {
	id     string
	filter client.ReservationFilter
	limits [classes]int8
	// origin is when unit 0 begins.
	origin time.Time
	// writes and reads are what can be done to it.
	writes, reads []operation

	mu       sync.Mutex
	bookings []*booking // by number
	open     []*request // writes whose outcome is unknown, waiting for a retry
	history  []porcupine.Operation
	// stale holds the reads from nodes' own copies, each stretched back by the staleness that it stated.
	stale []porcupine.Operation
	// final is the list of reservations at the end of its round.
	final []wire.Reservation
}

// operation is a row in a venue's table of things to do. To add one, write a
// function that draws a request, and give it a weight.
type operation struct {
	name   string
	weight int
	// draw returns nil if there is nothing to do it to yet. The venue is locked.
	draw func(v *venue, rng *rand.Rand) *request
}

// request is an operation with its arguments.
type request struct {
	description string
	send        func(ctx context.Context, c *client.Client, options ...client.Option) (answer, error)
	rule        rule
	// about is the booking that the answer shows, if it shows one.
	about *booking
	// again judges any answer after the first. Where it is set, the request may be sent to two nodes at once.
	again rule
	// stale marks a read that a node answers from its own copy.
	stale bool

	name     string
	key      string // empty for a read
	called   time.Duration
	answered bool
}

// booking is one key's attempt at a reservation.
type booking struct {
	number  int
	request *request
	// first is its key's outcome, and latest the last that a client saw of the reservation.
	first  answer
	latest wire.Reservation
}

func (b *booking) guest() wire.Guest { return wire.Guest{Name: fmt.Sprintf("Guest %d", b.number)} }

// newBooking is the request for a reservation that starts as e.
func (v *venue) newBooking(rng *rand.Rand, what string, body wire.Booking, e entry) *request {
	b := &booking{number: len(v.bookings)}
	v.bookings = append(v.bookings, b)
	body.Guest = b.guest()
	ownID, key := rng.IntN(4) == 0, uuid.NewString()
	b.request = &request{
		description: fmt.Sprintf("#%d %s", b.number, what),
		about:       b,
		key:         key,
		send: func(ctx context.Context, c *client.Client, options ...client.Option) (answer, error) {
			if ownID {
				return shown(c.BookWithID(ctx, key, body, options...))
			}
			return shown(c.Book(ctx, body, options...))
		},
		rule: func(book book, a answer) (book, bool) { return book.sell(b.number, e, a) },
		again: func(book book, a answer) (book, bool) {
			if b.first.refusal != "" {
				return book, a.refusal == b.first.refusal
			}
			return book, v.shows(a, b, book)
		},
	}
	return b.request
}

func shown(r wire.Reservation, err error) (answer, error) { return answer{reservation: r}, err }

// shows reports whether an answer is the booking's reservation as it stands in the book.
func (v *venue) shows(a answer, b *booking, book book) bool {
	return a.reservation.ID == b.first.reservation.ID && statusOf(a.reservation) == book.entry(b.number).status
}

// pick returns a booking that was granted: usually one last seen in one of
// these statuses, and otherwise any of the latest.
func (v *venue) pick(rng *rand.Rand, statuses ...string) *booking {
	var granted, likely []*booking
	for _, b := range v.bookings {
		if b.latest.ID != "" {
			granted = append(granted, b)
		}
		if slices.Contains(statuses, statusOf(b.latest)) {
			likely = append(likely, b)
		}
	}
	if len(likely) == 0 || rng.IntN(4) == 0 {
		likely = granted[max(0, len(granted)-10):]
	}
	if len(likely) == 0 {
		return nil
	}
	return likely[rng.IntN(len(likely))]
}

// act is a request about one reservation.
func act(b *booking, what string, call func(*client.Client, context.Context, string, ...client.Option) (wire.Reservation, error), r rule) *request {
	id := b.latest.ID
	return &request{
		description: fmt.Sprintf("%s #%d", what, b.number),
		about:       b,
		rule:        r,
		send: func(ctx context.Context, c *client.Client, options ...client.Option) (answer, error) {
			return shown(call(c, ctx, id, options...))
		},
	}
}

func drawCancel(v *venue, rng *rand.Rand) *request {
	b := v.pick(rng, wire.StatusBooked, wire.StatusReserved)
	if b == nil {
		return nil
	}
	return act(b, "cancel", (*client.Client).Cancel, func(book book, a answer) (book, bool) {
		if book.entry(b.number).takesStock() {
			book, _ = book.withStatus(b.number, wire.StatusCancelled)
		}
		return book, a.refusal == ""
	})
}

func drawLookUp(v *venue, rng *rand.Rand) *request {
	b := v.pick(rng, wire.StatusReserved)
	if b == nil {
		return nil
	}
	return act(b, "look up", (*client.Client).Reservation, func(book book, a answer) (book, bool) { return book, v.shows(a, b, book) })
}

// drawRepeat sends a booking that has been answered again, under its key.
func drawRepeat(v *venue, rng *rand.Rand) *request {
	if len(v.bookings) == 0 {
		return nil
	}
	return v.bookings[len(v.bookings)-1-rng.IntN(min(30, len(v.bookings)))].repeat()
}

func (b *booking) repeat() *request {
	if !b.request.answered {
		return nil
	}
	first := b.request
	return &request{description: "repeat " + first.description, about: b, key: first.key, send: first.send, rule: first.again}
}

// draw picks an operation by weight.
func (v *venue) draw(rng *rand.Rand, table []operation) *request {
	total := 0
	for _, op := range table {
		total += op.weight
	}
	lot := rng.IntN(total)
	op := table[slices.IndexFunc(table, func(op operation) bool {
		lot -= op.weight
		return lot < 0
	})]
	r := op.draw(v, rng)
	if r != nil {
		r.name = op.name
	}
	return r
}

// record enters an answer in the history. A write lasts from its first attempt to its first answer.
func (v *venue) record(r *request, a answer, sent, returned time.Duration) {
	v.mu.Lock()
	defer v.mu.Unlock()
	e, called := event{r.description, r.rule, a}, r.called
	if r.answered {
		e, called = event{"again " + r.description, r.again, a}, sent
	} else if r.about != nil && r.about.request == r {
		r.about.first = a
	}
	r.answered = true
	if r.about != nil && a.reservation.Version > r.about.latest.Version {
		r.about.latest = a.reservation
	}
	v.history = append(v.history, porcupine.Operation{Input: e, Call: int64(called), Return: int64(returned)})
}

// recordStale keeps one of a node's overlapping, equal answers. A cut-off node
// gives many, and the checker would try every order of them.
func (v *venue) recordStale(r *request, a answer, node string, since, returned time.Duration) {
	v.mu.Lock()
	defer v.mu.Unlock()
	description := r.description + " on " + node
	v.stale = slices.DeleteFunc(v.stale, func(old porcupine.Operation) bool {
		e := old.Input.(event)
		return old.Return >= int64(since) && old.Call <= int64(since) && e.description == description && e.answer.numbers == a.numbers
	})
	v.stale = append(v.stale, porcupine.Operation{Input: event{description, r.rule, a}, Call: int64(since), Return: int64(returned)})
}
