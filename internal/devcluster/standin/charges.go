package standin

import (
	"crypto/rand"
	"maps"
	"net/http"
	"slices"
)

// Charge is a PaymentIntent.
type Charge struct {
	// Account is the connected account that was paid, or empty for the platform's own.
	ID, Account, Reservation string
	// Status is succeeded, processing or requires_payment_method.
	Status   string
	Amount   int64
	Currency string
	// PlatformFee is the application fee, of which PlatformFeeRefunded has gone back to the account.
	PlatformFee, PlatformFeeRefunded int64
	Refunds                          []Refund
	// Dispute is zero if there has been none.
	Dispute Dispute
	// Customer is set for a saved card's charge.
	Customer string

	declined Card
}

// Ledger is all that one account has been paid and has paid back.
type Ledger struct {
	Charges []Charge
	// Balance is by currency. It is kept apart from the charges, as each moves money, and leaves out Stripe's own fees.
	Balance map[string]int64
}

// Ledger returns a connected account's or, for the empty ID, the platform's, whose balance includes its fees.
func (p *Providers) Ledger(account string) Ledger {
	p.mu.Lock()
	defer p.mu.Unlock()
	charges := slices.DeleteFunc(p.stripe.copyCharges(), func(c Charge) bool { return c.Account != account })
	return Ledger{charges, maps.Clone(p.stripe.balances[account])}
}

// Charges returns every attempt to take money, in any account, oldest first.
func (p *Providers) Charges() []Charge {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.stripe.copyCharges()
}

func (s *stripeState) copyCharges() []Charge {
	charges := make([]Charge, len(s.charges))
	for i, c := range s.charges {
		charges[i] = *c
		charges[i].Refunds = slices.Clone(c.Refunds)
	}
	return charges
}

func (s *stripeState) credit(account, currency string, amount int64) {
	if s.balances[account] == nil {
		s.balances[account] = map[string]int64{}
	}
	s.balances[account][currency] += amount
}

// chargeProblem returns the error code with which Stripe refuses a charge, if it does.
func (s *stripeState) chargeProblem(c *Charge) string {
	switch {
	case c.Account != "" && !s.accounts[c.Account].ChargesEnabled:
		return "account_invalid"
	case c.PlatformFee != 0 && c.Account == "":
		return "application_fees_not_allowed"
	case c.PlatformFee < 0 || c.PlatformFee > c.Amount || !divisible(c.PlatformFee, c.Currency):
		return "parameter_invalid_integer"
	}
	return amountProblem(c.Amount, c.Currency)
}

func (s *stripeState) add(c Charge) *Charge {
	c.ID, c.Status = "pi_"+rand.Text(), "processing"
	s.charges, s.byID[c.ID] = append(s.charges, &c), &c
	return &c
}

func (s *stripeState) capture(c *Charge) {
	c.Status = "succeeded"
	s.credit(c.Account, c.Currency, c.Amount-c.PlatformFee)
	if c.PlatformFee > 0 {
		s.credit("", c.Currency, c.PlatformFee)
	}
}

// chargeIn returns one of the charges of a request's account, or nil.
func (s *stripeState) chargeIn(r *http.Request, id string) *Charge {
	if c := s.byID[id]; c != nil && c.Account == accountOf(r) {
		return c
	}
	return nil
}

func (c *Charge) object() object {
	o := object{
		"id": c.ID, "object": "payment_intent", "status": c.Status, "amount": c.Amount, "currency": c.Currency,
		"metadata": metadataOf(c.Reservation),
	}
	if c.PlatformFee > 0 {
		o["application_fee_amount"] = c.PlatformFee
	}
	if c.declined != "" {
		o["last_payment_error"] = c.declined.error()
	}
	return o
}

// error is how Stripe reports the card's decline.
func (card Card) error() object {
	switch card {
	case NeedsAuthentication, FailsOnce:
		return object{"type": "card_error", "code": card, "decline_code": card}
	case AlwaysLater:
		return object{"type": "card_error", "code": "card_declined", "decline_code": "do_not_honor", "advice_code": card}
	}
	return object{"type": "card_error", "code": "card_declined", "decline_code": card}
}

func (p *Providers) createCharge(w http.ResponseWriter, r *http.Request) {
	asked := Charge{
		Account: accountOf(r), Reservation: metadataIn(r, "metadata"), Customer: r.Form.Get("customer"),
		Amount: amountIn(r, "amount"), Currency: r.Form.Get("currency"), PlatformFee: amountIn(r, "application_fee_amount"),
	}
	saved := p.stripe.customers[asked.Customer]
	problem := p.stripe.chargeProblem(&asked)
	if saved == nil || saved.account != asked.Account || r.Form.Get("payment_method") != "pm_"+asked.Customer {
		problem = "resource_missing"
	} else if r.Form.Get("confirm") != "true" {
		problem = "parameter_missing"
	}
	if problem != "" {
		refuse(w, http.StatusBadRequest, 0, problem)
		return
	}
	c := p.stripe.add(asked)
	if saved.card == Good || saved.card == Slow {
		p.stripe.capture(c)
		answer(w, http.StatusOK, c.object())
		return
	}
	c.Status, c.declined = "requires_payment_method", saved.card
	if saved.card == FailsOnce {
		saved.card = Good
	}
	failure := c.declined.error()
	failure["payment_intent"] = c.object()
	answer(w, http.StatusPaymentRequired, object{"error": failure})
}

func (p *Providers) getCharge(w http.ResponseWriter, r *http.Request) {
	if c := p.stripe.chargeIn(r, r.PathValue("id")); c != nil {
		answer(w, http.StatusOK, c.object())
	} else {
		refuse(w, http.StatusNotFound, 0, "resource_missing")
	}
}

func (p *Providers) listCharges(w http.ResponseWriter, r *http.Request) {
	var all []object
	for _, c := range p.stripe.charges {
		if c.Account != accountOf(r) || c.Customer != r.Form.Get("customer") {
			continue
		}
		o, outcome := c.object(), object{}
		if c.declined != "" {
			outcome["advice_code"] = c.declined.error()["advice_code"]
		}
		o["latest_charge"] = related(r, "data.latest_charge", object{"id": "ch_" + c.ID, "outcome": outcome})
		all = append(all, o)
	}
	answerList(w, r, all)
}
