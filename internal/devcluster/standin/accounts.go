package standin

import (
	"crypto/rand"
	"errors"
	"net/http"
	"path"
)

// Account is a connected account.
type Account struct {
	ID, Name                         string
	DetailsSubmitted, ChargesEnabled bool

	returnURL string
}

func (a *Account) object() object {
	return object{
		"id": a.ID, "object": "account", "details_submitted": a.DetailsSubmitted, "charges_enabled": a.ChargesEnabled,
	}
}

func (s *stripeState) addAccount(a Account) *Account {
	a.ID = "acct_" + rand.Text()
	s.accounts[a.ID] = &a
	return &a
}

func (p *Providers) createAccount(w http.ResponseWriter, r *http.Request) {
	answer(w, http.StatusOK, p.stripe.addAccount(Account{Name: r.Form.Get("business_profile[name]")}).object())
}

func (p *Providers) getAccount(w http.ResponseWriter, r *http.Request) {
	if a := p.stripe.accounts[r.PathValue("id")]; a != nil {
		answer(w, http.StatusOK, a.object())
	} else {
		refuse(w, http.StatusForbidden, 0, "account_invalid")
	}
}

func (p *Providers) createAccountLink(w http.ResponseWriter, r *http.Request) {
	a := p.stripe.accounts[r.Form.Get("account")]
	switch {
	case a == nil:
		refuse(w, http.StatusBadRequest, 0, "account_invalid")
	case r.Form.Get("type") != "account_onboarding" || r.Form.Get("return_url") == "" || r.Form.Get("refresh_url") == "":
		refuse(w, http.StatusBadRequest, 0, "parameter_missing")
	default:
		link := rand.Text()
		p.stripe.links[link], a.returnURL = a.ID, r.Form.Get("return_url")
		answer(w, http.StatusOK, object{"object": "account_link", "url": p.URL + "/onboard/" + link})
	}
}

// NewAccount returns the ID of a connected account that can take charges.
func (p *Providers) NewAccount() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.stripe.addAccount(Account{DetailsSubmitted: true, ChargesEnabled: true}).ID
}

// Onboard has a manager give Stripe their details at a link, which works once, and returns where
// the browser would go next. Unless they are verified at once, the account waits for EnableCharges.
func (p *Providers) Onboard(url string, verified bool) (returnURL string, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	a := p.stripe.accounts[p.stripe.links[path.Base(url)]]
	if a == nil {
		return "", errors.New("this link has been used")
	}
	delete(p.stripe.links, path.Base(url))
	a.DetailsSubmitted, a.ChargesEnabled = true, verified
	p.stripe.emit(a.ID, "account.updated", a.object())
	return a.returnURL, nil
}

// EnableCharges has Stripe allow or stop an account's charges.
func (p *Providers) EnableCharges(account string, enabled bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	a := p.stripe.accounts[account]
	a.ChargesEnabled = enabled
	p.stripe.emit(a.ID, "account.updated", a.object())
}

// Disconnect has an account's owner take the platform's access away.
func (p *Providers) Disconnect(account string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.stripe.accounts, account)
	p.stripe.emit(account, "account.application.deauthorized", object{"id": "ca_standin", "object": "application"})
}
