package booking

import (
	"slices"

	"github.com/maitred/maitred/fsm/codec"
)

// FeeStatus is where a table's card, and its no-show fee, stand. A fee is queued
// for charging only once, when it leaves FeeDue.
type FeeStatus uint8

const (
	CardAwaited FeeStatus = iota
	CardSaved
	// FeeDue is the grace period after a no-show.
	FeeDue
	FeeCharging
	FeeCharged
	FeeDeclined
	FeeWaived
	// FeeFailed means that Stripe refused the request or could not be reached. The operator can retry it.
	FeeFailed
)

func (s FeeStatus) String() string {
	return [...]string{"awaited", "saved", "fee_due", "charging", "charged", "declined", "waived", "failed"}[s]
}

// Card is what a diner agreed to, frozen when the card was asked for, and the
// provider's names for that card. Reservations share it, so a change replaces it.
type Card struct {
	FeePerGuest               int64
	Currency                  string
	Party                     int
	HoldSeconds, GraceSeconds int64

	Status           FeeStatus
	Customer, Method string
	// WaivedAt is when the card's charge was called off, by a waiver or because the desk took the fee.
	ChargeAt, WaivedAt int64
	// Decline is Stripe's error code for why the fee was not charged, and DeclineCode the bank's reason.
	Decline, DeclineCode string
}

func (k *Card) Fields(c *codec.Codec) {
	codec.Int(c, 1, &k.FeePerGuest)
	codec.String(c, 2, &k.Currency)
	codec.Int(c, 3, &k.Party)
	codec.Int(c, 4, &k.HoldSeconds)
	codec.Int(c, 5, &k.GraceSeconds)
	codec.Uint(c, 6, &k.Status)
	codec.String(c, 7, &k.Customer)
	codec.String(c, 8, &k.Method)
	codec.Int(c, 9, &k.ChargeAt)
	codec.String(c, 10, &k.Decline)
	codec.Int(c, 11, &k.WaivedAt)
	codec.String(c, 12, &k.DeclineCode)
}

// FeeStatus is CardAwaited for a reservation without a card too.
func (r *Reservation) FeeStatus() FeeStatus {
	if r.Card == nil {
		return CardAwaited
	}
	return r.Card.Status
}

// Fee returns what a no-show costs. A party that shrinks pays less, and one that grows no more than it agreed to.
func (r *Reservation) Fee() int64 { return r.Card.FeePerGuest * int64(min(r.Party, r.Card.Party)) }

// setFeeStatus returns the reservation's own copy of its card.
func (r *Reservation) setFeeStatus(status FeeStatus) *Card {
	r.Card = new(*r.Card)
	r.Card.Status = status
	return r.Card
}

// SaveCard records that the provider has the card.
func (r *Reservation) SaveCard(customer, method string) {
	card := r.setFeeStatus(CardSaved)
	card.Customer, card.Method = customer, method
}

// moveFee is an action's effect on the fee.
func (r *Reservation) moveFee(action Action, now int64) {
	switch status := r.FeeStatus(); {
	case status == CardAwaited, status == FeeWaived:
	case action == MarkNoShow && status == CardSaved:
		// Nobody has failed to come before the table's time.
		r.setFeeStatus(FeeDue).ChargeAt = max(now, r.Start) + r.Card.GraceSeconds
	case action == UndoNoShow && status == FeeDue:
		r.setFeeStatus(CardSaved)
	case (action == ChargeFee || action == NotePayment && r.FeeToCharge()) && r.feePaidAtDesk():
		r.setFeeStatus(FeeCharged).WaivedAt = now
	case action == ChargeFee:
		r.setFeeStatus(FeeCharging)
	case action == WaiveFee, action == UndoNoShow:
		r.setFeeStatus(FeeWaived).WaivedAt = now
		r.keepAtMost(r.Total())
	}
}

// feePaidAtDesk reports whether staff have taken the fee, so that the card is not needed.
func (r *Reservation) feePaidAtDesk() bool {
	atDesk := func(p Payment) bool { return p.Method != OtherMethod && p.kept() > 0 }
	return r.Standing().Owed == 0 && slices.ContainsFunc(r.Payments, atDesk)
}

// FeeChargedToCard reports whether the fee was paid by the saved card, and not at the desk.
func (r *Reservation) FeeChargedToCard() bool {
	return r.FeeStatus() == FeeCharged && r.Card.WaivedAt == 0
}

// NoteFee records the fee's payment. It goes back if the fee was waived or paid at the desk meanwhile.
func (r *Reservation) NoteFee(fee Payment) {
	fee.Status, fee.ByStripe = Paid, true
	r.putPayment(fee)
	if r.FeeStatus() != FeeWaived {
		card := r.setFeeStatus(FeeCharged)
		card.Decline, card.DeclineCode = "", ""
	}
	r.keepAtMost(r.Total())
}

// FeeToCharge reports whether an attempt at the fee may charge the card.
func (r *Reservation) FeeToCharge() bool {
	return r.FeeStatus() == FeeCharging || r.FeeStatus() == FeeFailed
}

// NoteUncharged records why an attempt did not charge the fee, and where that leaves it.
func (r *Reservation) NoteUncharged(status FeeStatus, code, declineCode string) {
	card := r.setFeeStatus(status)
	card.Decline, card.DeclineCode = code, declineCode
}

// Checkout is the provider's newest page for paying, or for saving a card if Amount is zero.
type Checkout struct {
	// Entry is the number of the outbox entry that follows it.
	Entry  uint64
	Amount int64
	// Session and URL are empty until the provider has opened it.
	Session, URL string
	Closed       bool
	// Failure is Stripe's error code, if the page could not be opened.
	Failure string
}

func (k *Checkout) Fields(c *codec.Codec) {
	codec.Uint(c, 1, &k.Entry)
	codec.Int(c, 2, &k.Amount)
	codec.String(c, 3, &k.Session)
	codec.String(c, 4, &k.URL)
	codec.Bool(c, 5, &k.Closed)
	codec.String(c, 6, &k.Failure)
}

// ToCollect returns whether the guest has something to pay or a card to give, and the amount.
func (r *Reservation) ToCollect() (amount int64, needed bool) {
	if r.Card != nil && r.Status == Reserved {
		return 0, true
	}
	amount = r.Balance()
	return amount, amount > 0
}

// AwaitsCheckout reports whether an outbox entry's checkout is the one that the guest should use.
func (r *Reservation) AwaitsCheckout(entry uint64) bool {
	return r.Checkout != nil && r.Checkout.Entry == entry && !r.Checkout.Closed
}

// CheckoutURL returns where the guest should go now, if anywhere.
func (r *Reservation) CheckoutURL() string {
	if r.Checkout == nil {
		return ""
	}
	return r.Checkout.URL
}

// CloseCheckout ends the checkout, with a failure if it never opened. It keeps the session,
// which identifies a guest who comes back from Stripe.
func (r *Reservation) CloseCheckout(failure string) {
	r.Checkout = new(*r.Checkout)
	r.Checkout.URL, r.Checkout.Closed, r.Checkout.Failure = "", true, failure
}
