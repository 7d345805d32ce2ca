package standin

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"time"
)

// maxEvents bounds the events that wait to be sent. Past it the oldest is lost.
const maxEvents = 10_000

// event is the body of a webhook, and the connected account that it is from, if any.
type event struct{ account, body string }

func newEvent(account, kind string, about object) event {
	body := object{"id": "evt_" + rand.Text(), "object": "event", "type": kind, "data": object{"object": about}}
	if account != "" {
		body["account"] = account
	}
	return event{account, encode(body)}
}

func (s *stripeState) emit(account, kind string, about object) {
	if len(s.events) == maxEvents {
		s.events = s.events[1:]
	}
	s.events = append(s.events, newEvent(account, kind, about))
}

// connectSecret signs connected accounts' events, which Stripe sends to an endpoint of their own.
func (p *Providers) connectSecret() string { return "connect_" + p.secret }

func (p *Providers) deliver(ctx context.Context, node string, e event) error {
	secret := p.secret
	if e.account != "" {
		secret = p.connectSecret()
	}
	now, mac := time.Now().Unix(), hmac.New(sha256.New, []byte(secret))
	fmt.Fprintf(mac, "%d.%s", now, e.body)
	signature := fmt.Sprintf("t=%d,v1=%x", now, mac.Sum(nil))
	return webhook(ctx, node+"/v1/stripe/events", "application/json", "Stripe-Signature", signature, e.body)
}

// Notify sends a node a signed event about a session, such as completed or expired, whether or not that is so.
func (p *Providers) Notify(ctx context.Context, node, url, kind string) error {
	session := p.Session(url)
	about := object{"id": session.ID, "object": "checkout.session", "metadata": metadataOf(session.Reservation)}
	return p.deliver(ctx, node, newEvent(session.Account, "checkout.session."+kind, about))
}

// SendEvents sends a node the webhooks of all that has happened to refunds, disputes and accounts.
// As at Stripe, one that gets no 2xx answer is kept for another try. It returns the last such error.
func (p *Providers) SendEvents(ctx context.Context, node string) (err error) {
	p.mu.Lock()
	waiting := p.stripe.events
	p.stripe.events = nil
	p.mu.Unlock()
	for _, e := range waiting {
		if failure := p.deliver(ctx, node, e); failure != nil {
			err = failure
			p.mu.Lock()
			p.stripe.events = append(p.stripe.events, e)
			p.mu.Unlock()
		}
	}
	return err
}

// LoseEvents forgets the webhooks that SendEvents would send.
func (p *Providers) LoseEvents() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stripe.events = nil
}
