package faults

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/devcluster"
	"github.com/maitred/maitred/internal/devcluster/standin"
	"github.com/maitred/maitred/internal/sleep"
)

// errUnsettled marks a difference that may disappear once the outbox has done its work.
var errUnsettled = errors.New("not settled")

// account is all that the providers did about one reservation.
type account struct {
	wire.Reservation
	charges  []standin.Charge
	messages []standin.Message
}

// judge waits for the outbox to finish, and compares what the providers did with the reservations.
func (t *providerTrial) judge(ctx context.Context) error {
	if t == nil {
		return nil
	}
	admin := t.trial.clientOf(t.trial.all())
	defer admin.Close()
	var violation error
	err := devcluster.Until(ctx, "payments and messages to settle", func() error {
		accounts, err := t.accounts(ctx, admin)
		for _, a := range accounts {
			if found := a.check(); found != nil && (err == nil || !errors.Is(found, errUnsettled)) {
				err = fmt.Errorf("%s: %w", a.ID, found)
			}
		}
		if err != nil && !errors.Is(err, errUnsettled) {
			violation = err
			return nil
		}
		err = errors.Join(err, retryOutbox(ctx, admin))
		if err != nil {
			sleep.For(ctx, 500*time.Millisecond)
			return err
		}
		t.tally(accounts)
		return nil
	})
	return errors.Join(violation, err)
}

// retryOutbox retries every waiting outbox entry at once. It returns an error while the outbox still has work.
func retryOutbox(ctx context.Context, admin *client.Client) (busy error) {
	for _, status := range []string{"waiting", "sending"} {
		for e, err := range admin.OutboxEntries(ctx, status) {
			if err != nil {
				return err
			}
			// The entries for an unpaid balance, a waived fee and a refund that could yet fail stay long after the round.
			if status == "sending" || e.Kind != "checkout" && e.Kind != "fee" && e.Kind != "refund_watch" {
				busy = fmt.Errorf("the outbox still has %+v", e)
			}
			if status == "waiting" {
				_ = admin.RetryEntry(ctx, e.ID) // It may have been delivered meanwhile.
			}
		}
	}
	return busy
}

// accounts reads the providers before the reservations, so every charge or message has its cause in what it reads.
func (t *providerTrial) accounts(ctx context.Context, admin *client.Client) (all []*account, _ error) {
	charges, messages, byName := t.Charges(), t.Messages(), map[string]*account{}
	for _, filter := range []client.ReservationFilter{{HotelID: payersHotel}, {RestaurantID: payersDiner}} {
		for r, err := range admin.Reservations(ctx, filter) {
			if err != nil {
				return nil, errors.Join(err, errUnsettled)
			}
			a := &account{Reservation: r}
			all = append(all, a)
			byName[r.ID], byName[r.Guest.Phone], byName[r.Guest.Email] = a, a, a
		}
	}
	for _, c := range charges {
		if byName[c.Reservation] == nil {
			return nil, fmt.Errorf("a card was charged for %s, which is not in the book", c.Reservation)
		}
		byName[c.Reservation].charges = append(byName[c.Reservation].charges, c)
	}
	for _, m := range messages {
		if byName[m.To] == nil {
			return nil, fmt.Errorf("a message went out for a booking that did not commit: %+v", m)
		}
		byName[m.To].messages = append(byName[m.To].messages, m)
	}
	return all, nil
}

func (a *account) check() error {
	money, messages := a.checkMoney(), a.checkMessages()
	if messages != nil && (money == nil || errors.Is(money, errUnsettled)) {
		return messages
	}
	return money
}

func (a *account) checkMoney() error {
	if a.Card != nil && len(a.charges) > 1 {
		return fmt.Errorf("the fee was charged %d times", len(a.charges))
	}
	var payments wire.Payments
	if a.Payment != nil {
		payments = *a.Payment
	}
	var kept int64
	for _, c := range a.charges {
		if c.Status != "succeeded" {
			continue
		}
		var noted wire.Payment
		if i := slices.IndexFunc(payments.Items, func(p wire.Payment) bool { return p.Reference == c.ID }); i >= 0 {
			noted = payments.Items[i]
		}
		if c.Refunded() > noted.Refunded+noted.RefundDue {
			return fmt.Errorf("more was refunded than was due: %+v against %+v", c, noted)
		}
		if noted.Amount != c.Amount || noted.Refunded != c.Refunded() || noted.RefundDue != 0 {
			return fmt.Errorf("%w: Stripe has %+v and the book %+v", errUnsettled, c, noted)
		}
		kept += c.Amount - c.Refunded()
	}
	var earned int64
	switch {
	case a.Status == wire.StatusReserved || a.Card != nil && (a.Card.Status == "fee_due" || a.Card.Status == "charging"):
		return fmt.Errorf("%w: it is %s, with card %+v", errUnsettled, a.Status, a.Card)
	case a.Card != nil && a.Card.Status == "charged" && a.Status == wire.StatusNoShow:
		earned = feePerGuest * int64(a.Party)
	case a.Card == nil && a.Status != wire.StatusCancelled:
		earned = *a.Total - payments.Balance
	}
	if kept != earned {
		return fmt.Errorf("%w: it is %s and has earned %d, but Stripe keeps %d", errUnsettled, a.Status, earned, kept)
	}
	return nil
}

func (a *account) checkMessages() error {
	wasBooked := a.Status != wire.StatusReserved && a.CancelReason != "expired"
	for _, claim := range []struct {
		words string
		holds bool
	}{
		{" is booked.", wasBooked},
		{" is cancelled.", a.CancelReason == "guest"},
		{"we have charged", len(a.charges) > 0},
	} {
		texts, mails := a.told(claim.words)
		if texts+mails > 0 && !claim.holds {
			return fmt.Errorf("its guest was told %q, which never was so", claim.words)
		}
		if texts > 1 || mails > 1 {
			return fmt.Errorf("its guest was told %q in %d texts and %d mails", claim.words, texts, mails)
		}
	}
	if _, mails := a.told(" is booked."); mails == 0 && a.Status == wire.StatusBooked && a.Card == nil {
		return fmt.Errorf("%w: its confirmation was never mailed", errUnsettled)
	}
	return nil
}

// told counts the messages that contain words. Mails count by Message-ID, since one may be delivered twice.
func (a *account) told(words string) (texts, mails int) {
	ids := map[string]bool{}
	for _, m := range a.messages {
		if says := strings.Contains(m.Body, words); says && m.Channel == "text" {
			texts++
		} else if says {
			ids[m.ID] = true
		}
	}
	return texts, len(ids)
}

// tally adds to the report the accounts that no earlier round has added.
func (t *providerTrial) tally(accounts []*account) {
	report := t.trial.report
	for _, a := range accounts {
		if t.tallied[a.ID] {
			continue
		}
		t.tallied[a.ID] = true
		for _, c := range a.charges {
			report.count(report.Operations, map[bool]string{true: "no-show fee", false: "prepayment"}[c.Customer != ""])
			for range c.Refunds {
				report.count(report.Operations, "refund")
			}
			if a.CancelReason == "expired" {
				report.saw("late payments that were refunded")
			}
		}
		for _, m := range a.messages {
			report.count(report.Operations, m.Channel+" sent")
		}
	}
}
