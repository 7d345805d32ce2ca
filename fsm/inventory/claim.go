// Package inventory counts what is taken, and knows nothing of restaurants or hotels.
//
// A counter belongs to a class and a unit of time. A swap of claims happens
// whole or not at all, and a limit binds only where a counter's net value rises.
package inventory

import (
	"iter"
	"math"

	"github.com/maitred/maitred/fsm/codec"
)

// Class is a kind of thing that a venue has several of: a table size, a room
// type, or covers for pacing.
type Class int32

// Unit is a step of time: a UTC quarter hour or a night, counted from 1970.
type Unit int32

// Forever is later than every unit.
const Forever Unit = math.MaxInt32

// NoLimit lets a claim take what it needs, whatever is taken already.
const NoLimit = math.MaxInt32

// Claim takes Quantity of a class in every unit from From up to, not including, To.
type Claim struct {
	Class    Class
	From, To Unit
	Quantity int32
	// Limit is how high the claim may raise those counters.
	Limit int32
}

func (cl *Claim) Fields(c *codec.Codec) {
	codec.Int(c, 1, &cl.Class)
	codec.Int(c, 2, &cl.From)
	codec.Int(c, 3, &cl.To)
	codec.Int(c, 4, &cl.Quantity)
	codec.Int(c, 5, &cl.Limit)
}

// Before returns the parts of the claims that lie before a unit.
func Before(claims []Claim, unit Unit) []Claim {
	var kept []Claim
	for _, claim := range claims {
		claim.To = min(claim.To, unit)
		if claim.From < claim.To {
			kept = append(kept, claim)
		}
	}
	return kept
}

// Span returns the least run of units that covers all the claims.
func Span(sets ...[]Claim) (from, to Unit) {
	from, to = Forever, -Forever
	for _, claims := range sets {
		for _, claim := range claims {
			from, to = min(from, claim.From), max(to, claim.To)
		}
	}
	return from, to
}

// Quantity returns how much the claims take from one counter.
func Quantity(claims []Claim, class Class, unit Unit) (total int32) {
	for _, claim := range claims {
		if claim.Class == class && claim.From <= unit && unit < claim.To {
			total += claim.Quantity
		}
	}
	return total
}

// AppendClaims appends the fewest claims that take a quantity in each unit from
// one on, given each unit's limit.
func AppendClaims(claims []Claim, class Class, from Unit, quantity int32, limits []int32) []Claim {
	for i, limit := range limits {
		if i == 0 || limit != limits[i-1] {
			claims = append(claims, Claim{Class: class, From: from + Unit(i), Quantity: quantity, Limit: limit})
		}
		claims[len(claims)-1].To = from + Unit(i) + 1
	}
	return claims
}

// leadingRun returns the first claim, and those after it that continue it unbroken with only the limit changed.
func leadingRun(claims []Claim) []Claim {
	for i := 1; i < len(claims); i++ {
		last, next := &claims[i-1], &claims[i]
		if next.Class != last.Class || next.From != last.To || next.Quantity != last.Quantity {
			return claims[:i]
		}
	}
	return claims
}

// Merged yields what the claims take, with those that AppendClaims split put together again. They have no limits.
func Merged(claims []Claim) iter.Seq[Claim] {
	return func(yield func(Claim) bool) {
		for rest := claims; len(rest) > 0; {
			run := leadingRun(rest)
			rest = rest[len(run):]
			if !yield(Claim{run[0].Class, run[0].From, run[len(run)-1].To, run[0].Quantity, NoLimit}) {
				return
			}
		}
	}
}
