package standin

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// Refund is one refund of a charge.
type Refund struct {
	ID     string
	Amount int64
	// Status is pending, succeeded or failed.
	Status string
	// Reservation is from its metadata. A refund from the dashboard has none.
	Reservation string

	metadata object
	failure  string
	created  int64
}

// String gives the amount, and the status unless the refund succeeded.
func (r Refund) String() string {
	if r.Status == "succeeded" {
		return fmt.Sprint(r.Amount)
	}
	return fmt.Sprint(r.Amount, "(", r.Status, ")")
}

// Dispute is a guest's complaint to their bank.
type Dispute struct {
	ID     string
	Amount int64
	// Status is needs_response, won or lost.
	Status string

	created int64
}

// withheld returns what the dispute has taken from the account.
func (d Dispute) withheld() int64 {
	if d.Status == "won" {
		return 0
	}
	return d.Amount
}

// Refunded returns the sum of the charge's refunds that have not failed.
func (c Charge) Refunded() (total int64) {
	for _, refund := range c.Refunds {
		if refund.Status != "failed" {
			total += refund.Amount
		}
	}
	return total
}

// Kept returns what is left of a charge after its refunds and its dispute, before the platform's fee.
func (c Charge) Kept() int64 {
	if c.Status != "succeeded" {
		return 0
	}
	return c.Amount - c.Refunded() - c.Dispute.withheld()
}

// refundProblem returns the error code with which Stripe refuses a refund, if it does.
func refundProblem(c *Charge, amount int64) string {
	switch {
	case c == nil:
		return "resource_missing"
	case c.Status != "succeeded":
		return "payment_intent_unexpected_state"
	case c.Dispute.withheld() > 0:
		return "charge_disputed"
	case c.Kept() == 0:
		return "charge_already_refunded"
	case amount > c.Kept():
		return "amount_too_large"
	case amount <= 0 || !divisible(amount, c.Currency):
		return "parameter_invalid_integer"
	}
	return ""
}

func (s *stripeState) refund(c *Charge, amount int64, metadata object) *Refund {
	reservation, _ := metadata[reservationKey].(string)
	c.Refunds = append(c.Refunds, Refund{
		ID: "re_" + rand.Text(), Amount: amount, Status: "succeeded", Reservation: reservation,
		metadata: metadata, created: time.Now().Unix(),
	})
	refund := &c.Refunds[len(c.Refunds)-1]
	if s.holdRefunds {
		refund.Status = "pending"
	}
	s.credit(c.Account, c.Currency, -amount)
	s.emit(c.Account, "refund.created", refund.object(c))
	return refund
}

func (r *Refund) object(of *Charge) object {
	o := object{
		"id": r.ID, "object": "refund", "status": r.Status, "amount": r.Amount, "currency": of.Currency,
		"payment_intent": of.ID, "created": r.created, "metadata": r.metadata,
	}
	if r.failure != "" {
		o["failure_reason"] = r.failure
	}
	return o
}

func (p *Providers) createRefund(w http.ResponseWriter, r *http.Request) {
	c, amount := p.stripe.chargeIn(r, r.Form.Get("payment_intent")), amountIn(r, "amount")
	problem, withFee := refundProblem(c, amount), r.Form.Get("refund_application_fee") == "true"
	if problem == "" && withFee && c.PlatformFee == 0 {
		problem = "parameter_invalid_empty"
	}
	if problem != "" {
		refuse(w, http.StatusBadRequest, 0, problem)
		return
	}
	metadata := object{}
	for name := range r.Form {
		if key, ok := strings.CutPrefix(name, "metadata["); ok {
			metadata[strings.TrimSuffix(key, "]")] = r.Form.Get(name)
		}
	}
	refund := p.stripe.refund(c, amount, metadata)
	if withFee {
		p.stripe.refundPlatformFee(c, amount)
	}
	answer(w, http.StatusOK, refund.object(c))
}

// refundPlatformFee gives back the refund's share of the fee, and with the last refund all the rest.
func (s *stripeState) refundPlatformFee(c *Charge, refunded int64) {
	share := c.PlatformFee - c.PlatformFeeRefunded
	if c.Kept() > 0 {
		share = min(share, c.PlatformFee*refunded/c.Amount)
	}
	c.PlatformFeeRefunded += share
	s.credit("", c.Currency, -share)
	s.credit(c.Account, c.Currency, share)
}

func (p *Providers) listRefunds(w http.ResponseWriter, r *http.Request) {
	c := p.stripe.chargeIn(r, r.Form.Get("payment_intent"))
	if c == nil {
		refuse(w, http.StatusNotFound, 0, "resource_missing")
		return
	}
	var all []object
	for _, refund := range c.Refunds {
		all = append(all, refund.object(c))
	}
	answerList(w, r, all)
}

// HoldRefunds has new refunds start as pending, as when an account's balance is too low, until EndRefund.
func (p *Providers) HoldRefunds(hold bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stripe.holdRefunds = hold
}

// EndRefund has a pending refund succeed or fail. One that has succeeded can still fail.
func (p *Providers) EndRefund(id string, succeeded bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.stripe.charges {
		for i := range c.Refunds {
			switch refund := &c.Refunds[i]; {
			case refund.ID != id || refund.Status == "failed":
			case !succeeded:
				p.stripe.failRefund(c, refund, "expired_or_canceled_card")
			case refund.Status == "pending":
				refund.Status = "succeeded"
				p.stripe.emit(c.Account, "refund.updated", refund.object(c))
			}
		}
	}
}

func (s *stripeState) failRefund(c *Charge, refund *Refund, reason string) {
	refund.Status, refund.failure = "failed", reason
	s.credit(c.Account, c.Currency, refund.Amount)
	s.emit(c.Account, "refund.failed", refund.object(c))
}

// RefundInDashboard refunds part of a charge as the account's owner would, and returns the refund's ID.
func (p *Providers) RefundInDashboard(chargeID string, amount int64) (string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	c := p.stripe.byID[chargeID]
	if problem := refundProblem(c, amount); problem != "" {
		return "", errors.New(problem)
	}
	return p.stripe.refund(c, amount, object{}).ID, nil
}

// OpenDispute has a guest dispute all that is left of a charge. Its pending refunds fail first.
func (p *Providers) OpenDispute(chargeID string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	c := p.stripe.byID[chargeID]
	if c == nil || c.Dispute.ID != "" || c.Kept() == 0 {
		return errors.New("this charge cannot be disputed")
	}
	for i := range c.Refunds {
		if c.Refunds[i].Status == "pending" {
			p.stripe.failRefund(c, &c.Refunds[i], "charge_for_pending_refund_disputed")
		}
	}
	c.Dispute = Dispute{ID: "du_" + rand.Text(), Amount: c.Kept(), Status: "needs_response", created: time.Now().Unix()}
	p.stripe.credit(c.Account, c.Currency, -c.Dispute.Amount)
	p.stripe.emit(c.Account, "charge.dispute.created", c.disputeObject())
	return nil
}

// EndDispute has the bank decide an open dispute, for the venue or against it.
func (p *Providers) EndDispute(chargeID string, won bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	c := p.stripe.byID[chargeID]
	if c == nil || c.Dispute.Status != "needs_response" {
		return
	}
	c.Dispute.Status = "lost"
	if won {
		c.Dispute.Status = "won"
		p.stripe.credit(c.Account, c.Currency, c.Dispute.Amount)
	}
	p.stripe.emit(c.Account, "charge.dispute.closed", c.disputeObject())
}

func (c *Charge) disputeObject() object {
	d := c.Dispute
	return object{
		"id": d.ID, "object": "dispute", "status": d.Status, "amount": d.Amount, "currency": c.Currency,
		"payment_intent": c.ID, "reason": "product_not_received", "created": d.created, "metadata": object{},
		"is_charge_refundable": d.Status == "won",
	}
}

func (p *Providers) listDisputes(w http.ResponseWriter, r *http.Request) {
	var all []object
	if c := p.stripe.chargeIn(r, r.Form.Get("payment_intent")); c != nil && c.Dispute.ID != "" {
		all = append(all, c.disputeObject())
	}
	answerList(w, r, all)
}
