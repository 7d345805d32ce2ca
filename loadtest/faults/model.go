package faults

import (
	"fmt"
	"slices"
	"strings"

	"github.com/anishathalye/porcupine"

	"github.com/maitred/maitred/api/wire"
)

// The model shares no code with the state machine. A venue has a few classes
// of stock, each with a counter for each unit of time.
const (
	classes = 2
	units   = 16
)

// claim is a quantity of one class over the units from from up to, not including, to.
type claim struct{ class, from, to, quantity int8 }

// entry is a reservation. Its status is empty if it was refused, or is yet to be made.
type entry struct {
	status string
	claim  claim
}

// statusExpired is a hold that lapsed. The API says cancelled, with the reason expired.
const statusExpired = "expired"

func statusOf(r wire.Reservation) string {
	if r.Status == wire.StatusCancelled && r.CancelReason == statusExpired {
		return statusExpired
	}
	return r.Status
}

func (e entry) takesStock() bool {
	return slices.Contains([]string{wire.StatusReserved, wire.StatusBooked, wire.StatusArrived}, e.status)
}

// book is one venue's state. It is a value: a change returns a new one.
type book struct {
	limits  [classes]int8
	taken   [classes][units]int8
	entries []entry // by booking number
}

func (b book) entry(number int) entry {
	if number < len(b.entries) {
		return b.entries[number]
	}
	return entry{}
}

// with returns the book with one entry replaced, and whether that fits.
func (b book) with(number int, e entry) (book, bool) {
	b.count(b.entry(number), -1)
	b.count(e, +1)
	entries := make([]entry, max(len(b.entries), number+1))
	copy(entries, b.entries)
	entries[number], b.entries = e, entries
	return b, !e.takesStock() || b.left(e.claim) >= 0
}

func (b book) withStatus(number int, status string) (book, bool) {
	return b.with(number, entry{status, b.entry(number).claim})
}

func (b *book) count(e entry, sign int8) {
	for unit := e.claim.from; e.takesStock() && unit < e.claim.to; unit++ {
		b.taken[e.claim.class][unit] += sign * e.claim.quantity
	}
}

// left is how much of a claim's class is free in all of its units.
func (b book) left(c claim) int8 {
	return b.limits[c.class] - slices.Max(b.taken[c.class][c.from:c.to])
}

// sell is the rule of every sale: it is granted if it fits, and sold out if not.
func (b book) sell(number int, e entry, a answer) (book, bool) {
	sold, fits := b.with(number, e)
	if !fits {
		return b, a.refusal == wire.CodeSoldOut
	}
	return sold, a.refusal == ""
}

func (b book) String() string {
	var live []string
	for number, e := range b.entries {
		if e.takesStock() {
			live = append(live, fmt.Sprintf("#%d %s", number, e.status))
		}
	}
	return fmt.Sprintf("taken %v of %v by %s", b.taken, b.limits, strings.Join(live, ", "))
}

// answer is a verdict: a refusal, a reservation or a row of numbers.
type answer struct {
	refusal     wire.Code
	reservation wire.Reservation
	numbers     [classes][units]int8
}

func (a answer) String() string {
	switch r := a.reservation; {
	case a.refusal != "":
		return string(a.refusal)
	case r.ID != "":
		return statusOf(r) + " " + r.ID
	}
	return fmt.Sprint(a.numbers)
}

// rule says whether an answer is right for a book, and what the book is afterwards.
type rule func(b book, a answer) (book, bool)

// event is a finished operation in a venue's history.
type event struct {
	description string
	rule        rule
	answer      answer
}

func model(limits [classes]int8) porcupine.Model {
	return porcupine.Model{
		Init: func() any { return book{limits: limits} },
		Step: func(state, input, _ any) (bool, any) {
			e := input.(event)
			next, ok := e.rule(state.(book), e.answer)
			return ok, next
		},
		Equal: func(a, b any) bool { return slices.Equal(a.(book).entries, b.(book).entries) },
		DescribeOperation: func(input, _ any) string {
			return fmt.Sprintf("%s: %v", input.(event).description, input.(event).answer)
		},
		DescribeState: func(state any) string { return state.(book).String() },
	}
}
