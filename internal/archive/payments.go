package archive

import (
	"context"
	"fmt"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/history"
	"github.com/maitred/maitred/fsm/totals"
)

// countOldPayments brings the payments in the blocks that format 1 retired into the reports. It reads each block once.
func (k *Keeper) countOldPayments(ctx context.Context) error {
	reader := NewReader(k.Log.State(), k.Bucket)
	for number, more := uint64(1), true; more; number++ {
		var section *history.Section
		err := k.Log.State().View(func(s *fsm.State) {
			section, more = s.Section(number), history.FirstOf(number+1) <= s.LastReservation()
		})
		if err != nil {
			return err
		}
		for _, block := range section.Blocks {
			if block.PaymentsCounted {
				continue
			}
			if err := k.countPayments(ctx, reader, number, block.Number); err != nil {
				return fmt.Errorf("count the payments in block %d: %w", block.Number, err)
			}
		}
		if err := k.pause(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (k *Keeper) countPayments(ctx context.Context, reader *Reader, section, block uint64) error {
	transfer, cancel := context.WithTimeout(ctx, transferLimit)
	defer cancel()
	rs, err := reader.block(transfer, section, block)
	if err != nil {
		return err
	}
	count := &fsm.CountPayments{Section: section, Block: block}
	for _, encoded := range rs {
		record, err := decode(encoded)
		if err != nil {
			return err
		}
		if book := totals.CashBookOf(&record.Reservation); len(book.Movements) > 0 {
			count.Books = append(count.Books, book)
		}
	}
	_, err = k.propose(ctx, fsm.Upkeep{CountPayments: count})
	return err
}
