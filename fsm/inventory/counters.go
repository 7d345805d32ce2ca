package inventory

import (
	"slices"
)

// Counters are all of one venue's counters. The zero value has nothing taken.
//
// Each class is a step function of time, so memory follows the number of
// bookings and a day that nobody has booked costs nothing.
type Counters struct {
	lines []line
}

// line holds steps in ascending order. Nothing is taken before the first or
// from the last on, and no step repeats the value before it.
type line struct {
	class Class
	steps []step
}

type step struct {
	from  Unit
	taken int32
}

// Fits reports whether take stays within its limits once release is given
// back. If not, it names the first unit that is short.
func (c *Counters) Fits(release, take []Claim) (short Unit, ok bool) {
	for _, claim := range take {
		steps := c.steps(claim.Class)
		next, taken := seek(steps, claim.From)
		for unit := claim.From; unit < claim.To; unit++ {
			if next < len(steps) && steps[next].from == unit {
				next, taken = next+1, steps[next].taken
			}
			rise := Quantity(take, claim.Class, unit) - Quantity(release, claim.Class, unit)
			if rise > 0 && taken+rise > claim.Limit {
				return unit, false
			}
		}
	}
	return 0, true
}

// Swap gives back release and takes take. The caller has checked that it Fits.
func (c *Counters) Swap(release, take []Claim) {
	for _, claim := range take {
		c.line(claim.Class).add(claim.From, claim.To, claim.Quantity)
	}
	for _, claim := range release {
		c.line(claim.Class).add(claim.From, claim.To, -claim.Quantity)
	}
}

// Read fills taken with a class's counters, from a unit on.
func (c *Counters) Read(class Class, from Unit, taken []int32) {
	steps := c.steps(class)
	next, level := seek(steps, from)
	for i := range taken {
		if next < len(steps) && steps[next].from == from+Unit(i) {
			next, level = next+1, steps[next].taken
		}
		taken[i] = level
	}
}

// Touched reports whether anything is taken from one unit up to another.
func (c *Counters) Touched(from, to Unit) bool {
	for _, l := range c.lines {
		if next, taken := seek(l.steps, from); taken != 0 || next < len(l.steps) && l.steps[next].from < to {
			return true
		}
	}
	return false
}

// Touch brings the counters into the processor's cache. Its result means nothing.
func (c *Counters) Touch() (sum int) {
	const perCacheLine, mostSteps, mostLines = 8, 256, 8
	for _, l := range c.lines[:min(len(c.lines), mostLines)] {
		for i := 0; i < min(len(l.steps), mostSteps); i += perCacheLine {
			sum += int(l.steps[i].from)
		}
	}
	return sum
}

// End returns the unit from which nothing is taken.
func (c *Counters) End() (end Unit) {
	for _, l := range c.lines {
		if len(l.steps) > 0 {
			end = max(end, l.steps[len(l.steps)-1].from)
		}
	}
	return end
}

// Clone returns a copy that later swaps leave alone.
func (c *Counters) Clone() *Counters {
	lines := slices.Clone(c.lines)
	for i := range lines {
		lines[i].steps = slices.Clone(lines[i].steps)
	}
	return &Counters{lines}
}

// Equal reports whether every counter has the same value in both.
func (c *Counters) Equal(other *Counters) bool {
	for _, l := range slices.Concat(c.lines, other.lines) {
		if !slices.Equal(c.steps(l.class), other.steps(l.class)) {
			return false
		}
	}
	return true
}

func (c *Counters) steps(class Class) []step {
	for i := range c.lines {
		if c.lines[i].class == class {
			return c.lines[i].steps
		}
	}
	return nil
}

func (c *Counters) line(class Class) *line {
	for i := range c.lines {
		if c.lines[i].class == class {
			return &c.lines[i]
		}
	}
	c.lines = append(c.lines, line{class: class})
	return &c.lines[len(c.lines)-1]
}

// seek returns the place of the first step after a unit, and what is taken in that unit.
func seek(steps []step, unit Unit) (next int, taken int32) {
	for end := len(steps); next < end; {
		if middle := (next + end) / 2; steps[middle].from <= unit {
			next, taken = middle+1, steps[middle].taken
		} else {
			end = middle
		}
	}
	return next, taken
}

func (l *line) add(from, to Unit, quantity int32) {
	first := l.split(from)
	end := l.split(to)
	for i := first; i < end; i++ {
		l.steps[i].taken += quantity
	}
	l.join(end)
	l.join(first)
}

// split makes sure that a step begins at a unit, and returns its place.
func (l *line) split(unit Unit) int {
	next, taken := seek(l.steps, unit)
	if next > 0 && l.steps[next-1].from == unit {
		return next - 1
	}
	l.steps = slices.Insert(l.steps, next, step{unit, taken})
	return next
}

// join drops a step that changes nothing.
func (l *line) join(i int) {
	var before int32
	if i > 0 {
		before = l.steps[i-1].taken
	}
	if l.steps[i].taken == before {
		l.steps = slices.Delete(l.steps, i, i+1)
	}
}
