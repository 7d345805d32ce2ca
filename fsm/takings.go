package fsm

import (
	"iter"
	"slices"

	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/codec"
	"github.com/maitred/maitred/fsm/history"
	"github.com/maitred/maitred/fsm/store"
	"github.com/maitred/maitred/fsm/totals"
)

// trackPayments counts a live reservation's payments in memory, or takes them out if sign is -1.
// They count on days of their own, so a report could not find them through the reservations of its days.
func (l *Ledger) trackPayments(r *booking.Reservation, sign int64) {
	if len(r.Payments) == 0 {
		return
	}
	live := l.liveTotals()
	live.sums.CountPayments(totals.CashBookOf(r), sign)
	i, listed := slices.BinarySearch(live.needStaff, r.Number)
	switch {
	case sign < 0 && listed:
		live.needStaff = deleteAt(live.needStaff, i)
	case sign > 0 && r.NeedsStaff():
		live.needStaff = slices.Insert(live.needStaff, i, r.Number)
	}
}

// NeedingStaff yields, in order, the numbers above after of the reservations whose money waits for the venue's staff.
// None of those can have retired.
func (l *Ledger) NeedingStaff(after uint64) iter.Seq[uint64] {
	var numbers []uint64
	if l.totals != nil {
		numbers = l.totals.needStaff
	}
	first, _ := slices.BinarySearch(numbers, after+1)
	return slices.Values(numbers[first:])
}

// CountNeedingStaff returns how many reservations NeedingStaff has.
func (l *Ledger) CountNeedingStaff() int {
	if l.totals == nil {
		return 0
	}
	return len(l.totals.needStaff)
}

// foldPayments is foldTotals for the reservations' payments.
func (s *State) foldPayments(reservations []*booking.Reservation, sign int64) {
	var sums folding
	for _, r := range reservations {
		if len(r.Payments) > 0 {
			sums.of(r.Venue).CountPayments(totals.CashBookOf(r), sign)
		}
	}
	s.fold(sums)
}

// CountPayments adds the payments in a block to the stored totals. Format 1 retired its blocks without doing so.
type CountPayments struct {
	Section, Block uint64
	Books          []totals.CashBook
}

func (p *CountPayments) Fields(c *codec.Codec) {
	codec.Uint(c, 1, &p.Section)
	codec.Uint(c, 2, &p.Block)
	codec.List(c, 3, &p.Books)
}

func (s *State) countPayments(cmd *CountPayments) bool {
	section := s.Section(cmd.Section)
	block := section.Block(cmd.Block)
	if block == nil || block.PaymentsCounted || len(cmd.Books) > history.MaxBlockRecords {
		return false
	}
	var sums folding
	for _, book := range cmd.Books {
		// A reservation that has been recalled from the block is counted where it is now.
		if holder, _ := section.Find(book.Reservation); holder != nil && holder.Number == cmd.Block {
			sums.of(book.Venue).CountPayments(book, 1)
		}
	}
	s.fold(sums)
	block.PaymentsCounted = true
	s.store.Put(store.Sections, cmd.Section, section)
	return true
}
