// Package retime moves venues to newer time zone rules, so that what is booked for 19:00 stays at 19:00.
//
// Each venue stores its rules. The leader compares them with its own, and moves the venue's blocks and coming
// reservations in small commands. Progress is in the replicated state, so the next leader carries on.
package retime

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/codec"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/sleep"
	"github.com/maitred/maitred/searchcache"
)

// lookBackDays covers every service day that can still be under way, in any zone.
const lookBackDays = 3

// maxMovesBytes keeps a step within the size of a command. One that was refused would leave its venue half moved.
const maxMovesBytes = fsm.MaxCommandBytes / 2

// Log is the cluster, as its leader sees it.
type Log interface {
	State() *fsm.Machine
	Propose(*fsm.Command) (fsm.Result, error)
}

// Mover does the leader's work.
type Mover struct {
	Log   Log
	Cache *searchcache.Cache
	// ReplanWaits plans a restaurant's waitlist again, once its reservations have moved.
	ReplanWaits func(venueID string) error
}

// Round brings every venue to this node's rules, where those replace its own, and returns how many it moved.
// Agreed says whether every member has this node's rules.
func (m *Mover) Round(ctx context.Context, agreed bool) (moved int, err error) {
	// A venue that another leader left half moved takes no bookings, so it goes first.
	var halfMoved, outdated []string
	verdicts := map[[2]string]bool{}
	for number := uint32(1); m.Cache.Registry().At(number) != nil; number++ {
		v := m.Cache.Registry().At(number).Venue
		key := [...]string{v.TimeZone, v.ZoneRules}
		if _, judged := verdicts[key]; !judged {
			verdicts[key] = m.changeFor(v, agreed) != nil
		}
		if v.Retiming != nil {
			halfMoved = append(halfMoved, v.ID)
		} else if verdicts[key] && !v.Deleted {
			outdated = append(outdated, v.ID)
		}
	}
	for _, id := range append(halfMoved, outdated...) {
		changed, err := m.bringUpToDate(ctx, id, agreed)
		if err != nil {
			return moved, fmt.Errorf("venue %s: %w", id, err)
		}
		if changed {
			moved++
		}
	}
	return moved, nil
}

// changeFor returns nil for a venue that should keep its rules.
func (m *Mover) changeFor(v *venue.Venue, agreed bool) *change {
	from, badFrom := m.Cache.Zones.Of(v)
	to, badTo := m.Cache.Zones.Load(v.TimeZone)
	if badFrom != nil || badTo != nil || !to.Replaces(from, agreed) {
		return nil
	}
	if v.ZoneRules != "" && to.SameFrom(from, m.since()) {
		return nil
	}
	return &change{venue: v, from: from, to: to}
}

func (m *Mover) now() int64   { return m.Log.State().Now().Unix() }
func (m *Mover) since() int64 { return m.now() - lookBackDays*rules.DaySeconds }

// bringUpToDate proposes steps until a venue needs none. Each is planned afresh, so a stale one needs no handling.
func (m *Mover) bringUpToDate(ctx context.Context, id string, agreed bool) (changed bool, err error) {
	for ctx.Err() == nil {
		var v *venue.Venue
		if err := m.Log.State().View(func(s *fsm.State) { v = s.Ledger(id).Venue }); err != nil {
			return changed, err
		}
		var step *fsm.Retime
		if v.Retiming != nil {
			step, err = m.nextMoves(v)
		} else if c := m.changeFor(v, agreed); c != nil && !v.Deleted {
			step, err = m.firstStep(c)
		}
		if step == nil || err != nil {
			return changed, err
		}
		done, err := m.propose(ctx, v, step)
		if err != nil {
			return changed, err
		}
		changed = changed || done && step.Last
	}
	return changed, ctx.Err()
}

func (m *Mover) propose(ctx context.Context, v *venue.Venue, step *fsm.Retime) (done bool, err error) {
	basis := fsm.Basis{VenueID: v.ID, VenueNumber: v.Number, VenueVersion: v.Version}
	result, err := m.Log.Propose(&fsm.Command{Basis: basis, Retime: step})
	switch {
	case err != nil:
		return false, err
	case result.Refusal != nil:
		return false, result.Refusal
	case result.Stale:
		sleep.For(ctx, 10*time.Millisecond)
	case step.Last && result.WaitsOutdated:
		err = m.ReplanWaits(v.ID)
	}
	return !result.Stale, err
}

// firstStep only records the rules of a format-1 venue whose times are right already.
func (m *Mover) firstStep(c *change) (*fsm.Retime, error) {
	if c.venue.ZoneRules == "" {
		if err := m.findWitness(c); err != nil {
			return nil, err
		}
	}
	step := &fsm.Retime{Rules: c.to.Rules()}
	if c.witness == nil && c.to.SameFrom(c.from, m.since()) {
		return step, nil
	}
	step.Begin, step.Blocks = &venue.Retiming{From: c.from.Rules()}, c.blocks(c.from.Offset)
	if c.witness == nil {
		return step, nil
	}
	step.Begin.Witness = c.witness.Number
	err := m.Log.State().View(func(s *fsm.State) {
		// Blocks show no sign of their rules. They have the witness's, unless the venue is known to have been
		// edited since the rules changed.
		edited := c.laterSale != nil && c.venue.LastEvent > uint64(s.Record(c.laterSale).Steps[0].Seq)
		if c.witnessed != nil && !edited {
			step.Blocks = c.blocks(c.witnessed)
		}
	})
	return step, err
}

func (m *Mover) findWitness(c *change) error {
	for after, more := uint64(0), true; more; {
		page, last, err := m.page(c.venue, after)
		if err != nil {
			return err
		}
		for _, r := range page {
			if c.guesses == nil {
				c.guesses = m.Cache.Zones.FormerClocks(c.to)
			}
			c.examine(r)
			after = r.Number
		}
		more = !last
	}
	return nil
}

func (m *Mover) nextMoves(v *venue.Venue) (*fsm.Retime, error) {
	c, err := m.resume(v)
	if err != nil {
		return nil, err
	}
	page, last, err := m.page(v, v.Retiming.After)
	step := &fsm.Retime{After: v.Retiming.After, Last: last}
	size := 0
	for _, r := range page {
		if size > maxMovesBytes {
			step.Last = false
			break
		}
		if move, changes := c.move(r, m.now()); changes {
			step.Moves = append(step.Moves, move)
			size += len(codec.Append(nil, &move))
		}
		step.Through = r.Number
	}
	return step, err
}

// resume reads a change that is under way from the venue, whichever leader began it.
func (m *Mover) resume(v *venue.Venue) (*change, error) {
	from, badFrom := m.Cache.Zones.Of(&venue.Venue{TimeZone: v.TimeZone, ZoneRules: v.Retiming.From})
	to, badTo := m.Cache.Zones.Of(v)
	if badFrom != nil || badTo != nil {
		return nil, errors.New("this build cannot read its time zone rules")
	}
	c := &change{venue: v, from: from, to: to}
	if v.Retiming.Witness <= v.Retiming.After {
		return c, nil
	}
	c.guesses = m.Cache.Zones.FormerClocks(to)
	err := m.Log.State().View(func(s *fsm.State) {
		if witness := s.Live(v.Retiming.Witness); witness != nil {
			c.setWitness(witness)
		}
	})
	return c, err
}

// page returns as many of a venue's recent and coming reservations as one command may move.
// Cancelled ones count, since they are still shown and some can be revived.
func (m *Mover) page(v *venue.Venue, after uint64) (page []*booking.Reservation, last bool, err error) {
	days := fsm.DaysFrom(venue.Day(m.since() / rules.DaySeconds))
	err = m.Log.State().View(func(s *fsm.State) {
		work := 0
		for number := range s.LedgerAt(v.Number).Reservations(after, days) {
			if len(page) == fsm.MaxMoves || work >= fsm.PartWork {
				return
			}
			r := s.Reservation(number)
			page, work = append(page, r), work+fsm.Work(r)
		}
		last = true
	})
	return page, last, err
}
