package archive

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/codec"
	"github.com/maitred/maitred/fsm/history"
)

// readsPerView bounds how long apply waits for the keeper.
const readsPerView = 64

// survey describes a section's live reservations.
type survey struct {
	live    int
	settled []uint64
	// oldest is when the first of the settled ones ended or last changed.
	oldest int64
	// complete means that the section will get no more reservations.
	complete bool
	// young means that neither this section nor a later one has anything to do.
	young bool
}

// visit does what is due in a section, and reports whether a later one may have work.
func (k *Keeper) visit(ctx context.Context, section uint64) (more bool, err error) {
	found, err := k.survey(ctx, section)
	if err != nil || found.young {
		return false, err
	}
	for len(found.settled) > 0 && k.worthRetiring(found) {
		handled, err := k.retire(ctx, found.settled[:min(len(found.settled), history.MaxBlockRecords)])
		if err != nil {
			return false, err
		}
		found.settled, found.live = found.settled[handled:], found.live-handled
	}
	return true, cmp.Or(k.forget(ctx, section), k.pause(ctx))
}

// worthRetiring reports whether to retire the settled reservations now. Waiting for more gives a larger
// block, which compresses better, but keeps finished reservations in the live state.
func (k *Keeper) worthRetiring(found survey) bool {
	const weekDays, mostDays = 7, 37
	waited := k.now() - found.oldest
	return len(found.settled) >= history.MaxBlockRecords ||
		found.complete && len(found.settled) == found.live ||
		2*len(found.settled) >= found.live && waited >= fsm.SettleSeconds+weekDays*daySeconds ||
		waited >= int64(min(cmp.Or(k.KeepGuestsDays, mostDays), mostDays))*daySeconds
}

func (k *Keeper) survey(ctx context.Context, section uint64) (found survey, err error) {
	var live []uint64
	err = k.Log.State().View(func(s *fsm.State) {
		retired, end := s.Section(section).Numbers(section, 0), history.FirstOf(section+1)
		for number := history.FirstOf(section); number < end && number <= s.LastReservation(); number++ {
			if len(retired) > 0 && retired[0] == number {
				retired = retired[1:]
			} else {
				live = append(live, number)
			}
		}
		first := s.Live(history.FirstOf(section))
		recent := first != nil && first.CreatedAt+fsm.SettleSeconds > k.now()
		found.young = recent || history.FirstOf(section) > s.LastReservation()
		found.live, found.complete = len(live), end <= s.LastReservation()+1
	})
	for some := range slices.Chunk(live, readsPerView) {
		if err != nil || found.young {
			break
		}
		err = k.Log.State().View(func(s *fsm.State) { found.addSettled(s, some) })
		err = cmp.Or(err, k.pause(ctx))
	}
	return found, err
}

func (found *survey) addSettled(s *fsm.State, numbers []uint64) {
	for _, number := range numbers {
		if r := s.Live(number); r != nil {
			if since, settled := s.Settled(r); settled {
				found.settled, found.oldest = append(found.settled, number), min(cmp.Or(found.oldest, since), since)
			}
		}
	}
}

// retire makes a block of as many of the reservations as fit, and says how many it has dealt with.
func (k *Keeper) retire(ctx context.Context, numbers []uint64) (handled int, err error) {
	var whole []*history.Record
	for some := range slices.Chunk(numbers, readsPerView) {
		err := k.Log.State().View(func(s *fsm.State) { whole = appendRecords(whole, s, some) })
		if err != nil {
			return 0, err
		}
	}
	command := fsm.Retire{CountPayments: true}
	var rs records
	handled, size := len(numbers), 0
	for _, record := range whole {
		record.Anonymise()
		encoded := codec.Append(nil, record)
		if len(encoded) > maxBlockBytes {
			continue // It has thousands of changes, and stays live.
		}
		size += len(encoded)
		if size > maxBlockBytes {
			handled = slices.Index(numbers, record.Reservation.Number)
			break
		}
		rs = append(rs, encoded)
		command.Numbers = append(command.Numbers, int64(record.Reservation.Number))
		command.Versions = append(command.Versions, int64(record.Reservation.Version))
	}
	if len(rs) == 0 {
		return handled, nil
	}
	command.Digest = rs.digest()
	command.Data, err = pack(rs)
	if err != nil {
		return 0, err
	}
	if again, err := unpack(command.Data); err != nil || again.digest() != command.Digest {
		return 0, errors.Join(errors.New("a new block does not read back"), err)
	}
	_, err = k.propose(ctx, fsm.Upkeep{Retire: &command})
	return handled, err
}

func appendRecords(whole []*history.Record, s *fsm.State, numbers []uint64) []*history.Record {
	for _, number := range numbers {
		if r := s.Live(number); r != nil {
			whole = append(whole, s.Record(r))
		}
	}
	return whole
}
