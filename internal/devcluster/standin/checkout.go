package standin

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
)

// Card is how a guest's card behaves.
type Card string

const (
	Good Card = "good"
	// These two can be saved, and fail when they are charged without the guest.
	Declines            Card = "card_declined"
	NeedsAuthentication Card = "authentication_required"
	// Slow completes a session and leaves its payment open, until Clear.
	Slow Card = "slow"
)

// ErrEnded is the answer to a guest whose session is no longer open.
var ErrEnded = errors.New("this checkout has ended")

// Session returns the session whose page is at url.
func (p *Providers) Session(url string) Session {
	p.mu.Lock()
	defer p.mu.Unlock()
	if s := p.stripe.sessions[path.Base(url)]; s != nil {
		return *s
	}
	return Session{}
}

// Complete has a guest pay or save a card on a session's page, and returns
// where the browser would go next. It sends no webhook: Notify does.
func (p *Providers) Complete(url string, card Card) (returnURL string, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	s := p.stripe.sessions[path.Base(url)]
	if s == nil || !s.end("complete") {
		return "", ErrEnded
	}
	if s.setup {
		s.customer = "cus_" + rand.Text()
		p.stripe.cards[s.customer] = card
		return s.returnURL, nil
	}
	s.charge = p.stripe.add(&Charge{Reservation: s.Reservation, Status: "succeeded", Amount: s.Amount, Currency: s.Currency})
	if card == Slow {
		s.charge.Status = "processing"
	}
	return s.returnURL, nil
}

// Clear ends the payment of a Slow card.
func (p *Providers) Clear(url string, paid bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	charge := p.stripe.sessions[path.Base(url)].charge
	if charge.Status = "succeeded"; !paid {
		charge.Status = "requires_payment_method"
	}
}

// Notify sends a node a signed event about a session, such as completed or expired, whether or not that is so.
func (p *Providers) Notify(ctx context.Context, node, url, event string) error {
	session := p.Session(url)
	about := object{"id": session.ID, "metadata": object{reservationKey: session.Reservation}}
	body, err := json.Marshal(object{"id": "evt_" + session.ID, "type": "checkout.session." + event, "data": object{"object": about}})
	if err != nil {
		return err
	}
	now, mac := time.Now().Unix(), hmac.New(sha256.New, []byte(p.secret))
	fmt.Fprintf(mac, "%d.%s", now, body)
	return webhook(ctx, node+"/v1/stripe/events", "application/json", "Stripe-Signature", fmt.Sprintf("t=%d,v1=%x", now, mac.Sum(nil)), string(body))
}

// Charges returns every attempt to take money, oldest first.
func (p *Providers) Charges() (charges []Charge) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.stripe.charges {
		charges = append(charges, *c)
		charges[len(charges)-1].Refunds = slices.Clone(c.Refunds)
	}
	return charges
}

// ForgetKeys lets every idempotency key lapse, as a day does.
func (p *Providers) ForgetKeys() {
	p.mu.Lock()
	defer p.mu.Unlock()
	clear(p.stripe.keys)
}
