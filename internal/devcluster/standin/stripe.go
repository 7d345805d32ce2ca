package standin

import (
	"crypto/rand"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
)

const reservationKey = "maitred_reservation"

type stripeState struct {
	sessions map[string]*Session
	charges  []*Charge
	byID     map[string]*Charge
	// cards holds each customer's.
	cards map[string]Card
	// keys holds the first answer to each idempotency key, be it an error.
	keys map[string]keptAnswer
}

type keptAnswer struct {
	form   string
	answer *httptest.ResponseRecorder
}

func newStripeState() stripeState {
	return stripeState{sessions: map[string]*Session{}, byID: map[string]*Charge{}, cards: map[string]Card{}, keys: map[string]keptAnswer{}}
}

// Session is a Checkout session. Amounts are in Stripe's units.
type Session struct {
	ID, Reservation string
	// Status is open, complete or expired.
	Status   string
	Amount   int64
	Currency string
	// Text is what the page says: the product, or the terms of a card.
	Text string

	setup     bool
	returnURL string
	customer  string
	charge    *Charge
}

// Charge is a PaymentIntent.
type Charge struct {
	ID, Reservation string
	// Status is succeeded, processing or requires_payment_method.
	Status   string
	Amount   int64
	Currency string
	Refunds  []int64
	// Customer is set for a fee.
	Customer string

	decline Card
}

// Refunded returns the sum of the charge's refunds.
func (c Charge) Refunded() (total int64) {
	for _, amount := range c.Refunds {
		total += amount
	}
	return total
}

func (p *Providers) addStripe(routes *http.ServeMux) {
	for pattern, handle := range map[string]http.HandlerFunc{
		"POST /v1/checkout/sessions":             p.createSession,
		"GET /v1/checkout/sessions/{id}":         p.withSession(func(*Session) bool { return true }),
		"POST /v1/checkout/sessions/{id}/expire": p.withSession(func(s *Session) bool { return s.end("expired") }),
		"POST /v1/payment_intents":               p.createCharge,
		"GET /v1/payment_intents":                p.listCharges,
		"POST /v1/refunds":                       p.createRefund,
		"GET /v1/refunds":                        p.listRefunds,
	} {
		routes.Handle(pattern, p.api("stripe", p.once(handle)))
	}
}

// once checks the API key, and answers a repeated idempotency key as it did the first time.
func (p *Providers) once(handle http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		key, form := r.Header.Get("Idempotency-Key"), r.Form.Encode()
		kept, seen := p.stripe.keys[key]
		switch {
		case r.Header.Get("Authorization") != "Bearer sk_test_"+p.secret:
			refuse(w, http.StatusUnauthorized, 0, "")
			return
		case seen && kept.form != form:
			answer(w, http.StatusBadRequest, object{"error": object{"type": "idempotency_error"}})
			return
		case !seen:
			kept = keptAnswer{form, httptest.NewRecorder()}
			if handle(kept.answer, r); key != "" && r.Method == http.MethodPost {
				p.stripe.keys[key] = kept
			}
		}
		w.WriteHeader(kept.answer.Code)
		_, _ = w.Write(kept.answer.Body.Bytes()) // The caller may have gone.
	}
}

func amountIn(r *http.Request, name string) int64 {
	amount, _ := strconv.ParseInt(r.Form.Get(name), 10, 64) // Zero is refused where it matters.
	return amount
}

func (p *Providers) createSession(w http.ResponseWriter, r *http.Request) {
	const price = "line_items[0][price_data]"
	s := &Session{
		ID: "cs_" + rand.Text(), Reservation: r.Form.Get("metadata[" + reservationKey + "]"), Status: "open",
		Amount: amountIn(r, price+"[unit_amount]"), Currency: r.Form.Get(price + "[currency]"),
		Text:  r.Form.Get(price+"[product_data][name]") + r.Form.Get("custom_text[submit][message]"),
		setup: r.Form.Get("mode") == "setup",
	}
	if !s.setup && s.Amount <= 0 {
		refuse(w, http.StatusBadRequest, 0, "amount_too_small")
		return
	}
	s.returnURL = strings.ReplaceAll(r.Form.Get("success_url"), "{CHECKOUT_SESSION_ID}", s.ID)
	p.stripe.sessions[s.ID] = s
	answer(w, http.StatusOK, object{"id": s.ID, "status": s.Status, "url": p.URL + "/pay/" + s.ID})
}

// end reports whether the session was open.
func (s *Session) end(status string) bool {
	if s.Status != "open" {
		return false
	}
	s.Status = status
	return true
}

func (p *Providers) withSession(act func(*Session) bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch s := p.stripe.sessions[r.PathValue("id")]; {
		case s == nil:
			refuse(w, http.StatusNotFound, 0, "resource_missing")
		case !act(s):
			refuse(w, http.StatusBadRequest, 0, "")
		default:
			answer(w, http.StatusOK, s.object())
		}
	}
}

func (s *Session) object() object {
	o := object{"id": s.ID, "status": s.Status, "payment_status": "unpaid", "metadata": object{reservationKey: s.Reservation}}
	if s.customer != "" {
		o["setup_intent"] = object{"id": "seti_" + s.ID, "status": "succeeded", "customer": s.customer, "payment_method": "pm_" + s.customer}
	}
	if s.charge != nil {
		if o["payment_intent"] = s.charge.object(); s.charge.Status == "succeeded" {
			o["payment_status"] = "paid"
		}
	}
	return o
}

func (c *Charge) object() object {
	o := object{"id": c.ID, "status": c.Status, "amount": c.Amount, "metadata": object{reservationKey: c.Reservation}}
	if c.decline != "" {
		o["last_payment_error"] = object{"type": "card_error", "code": c.decline}
	}
	return o
}

func (s *stripeState) add(c *Charge) *Charge {
	c.ID = "pi_" + rand.Text()
	s.charges, s.byID[c.ID] = append(s.charges, c), c
	return c
}

func (p *Providers) createCharge(w http.ResponseWriter, r *http.Request) {
	customer := r.Form.Get("customer")
	card, known := p.stripe.cards[customer]
	if !known || r.Form.Get("payment_method") != "pm_"+customer || r.Form.Get("confirm") != "true" || amountIn(r, "amount") <= 0 {
		refuse(w, http.StatusBadRequest, 0, "parameter_invalid")
		return
	}
	c := p.stripe.add(&Charge{
		Reservation: r.Form.Get("metadata[" + reservationKey + "]"), Status: "succeeded",
		Amount: amountIn(r, "amount"), Currency: r.Form.Get("currency"), Customer: customer,
	})
	if card == Declines || card == NeedsAuthentication {
		c.Status, c.decline = "requires_payment_method", card
		answer(w, http.StatusPaymentRequired, object{"error": c.object()["last_payment_error"]})
		return
	}
	answer(w, http.StatusOK, c.object())
}

func (p *Providers) listCharges(w http.ResponseWriter, r *http.Request) {
	var data []object
	for _, c := range p.stripe.charges {
		if c.Customer == r.Form.Get("customer") {
			data = append(data, c.object())
		}
	}
	answer(w, http.StatusOK, object{"data": data})
}

func (p *Providers) createRefund(w http.ResponseWriter, r *http.Request) {
	c, amount := p.stripe.byID[r.Form.Get("payment_intent")], amountIn(r, "amount")
	if c == nil || c.Status != "succeeded" || amount <= 0 || amount > c.Amount-c.Refunded() {
		refuse(w, http.StatusBadRequest, 0, "charge_already_refunded")
		return
	}
	c.Refunds = append(c.Refunds, amount)
	answer(w, http.StatusOK, object{"id": "re_" + rand.Text(), "status": "succeeded", "amount": amount})
}

func (p *Providers) listRefunds(w http.ResponseWriter, r *http.Request) {
	var data []object
	if c := p.stripe.byID[r.Form.Get("payment_intent")]; c != nil {
		for i, amount := range c.Refunds {
			data = append(data, object{"id": "re_" + strconv.Itoa(i), "status": "succeeded", "amount": amount})
		}
	}
	answer(w, http.StatusOK, object{"data": data})
}
