package outbound

import (
	"context"

	"github.com/stripe/stripe-go/v85"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/outbox"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
)

// Setting up an account moves no money, and the caller waits for Stripe's answer. So these calls
// do not go through the outbox. Only following an account afterwards does.

// Account is what Stripe says of a connected account.
type Account struct {
	ID                               string
	DetailsSubmitted, ChargesEnabled bool
}

func describeAccount(account *stripe.Account) Account {
	return Account{account.ID, account.DetailsSubmitted, account.ChargesEnabled}
}

// HasConnect reports whether the node is set up to pay venues into their own accounts.
func (p Providers) HasConnect() bool { return p.stripe != nil && p.stripe.connectSecret != "" }

// CreateAccount makes a connected account with Stripe's defaults: its owner has the full dashboard and pays
// Stripe's fees, and the platform is not liable for its losses. An account whose answer is lost stays empty and unused.
func (p Providers) CreateAccount(ctx context.Context, v *venue.Venue) (Account, *refusal.Refusal) {
	account, err := p.stripe.V1Accounts.Create(ctx, &stripe.AccountCreateParams{
		BusinessProfile: &stripe.AccountCreateBusinessProfileParams{Name: &v.Name},
		Metadata:        map[string]string{"maitred_venue": v.ID},
	})
	if err != nil {
		return Account{}, refusalFromStripe(err)
	}
	return describeAccount(account), nil
}

// FindAccount returns an account that is connected to the cluster's.
func (p Providers) FindAccount(ctx context.Context, id string) (Account, *refusal.Refusal) {
	account, err := p.stripe.V1Accounts.GetByID(ctx, id, nil)
	switch {
	case noSuchAccount(err):
		return Account{}, reason.AccountNotConnected()
	case err != nil:
		return Account{}, refusalFromStripe(err)
	}
	return describeAccount(account), nil
}

// OnboardingLink returns the address at which a manager gives Stripe the business's details. It works
// once, for a few minutes. Stripe sends the manager back to the page at returnPath, done or not.
func (p Providers) OnboardingLink(ctx context.Context, account, returnPath string) (string, *refusal.Refusal) {
	back := p.publicURL + returnPath
	link, err := p.stripe.V1AccountLinks.Create(ctx, &stripe.AccountLinkCreateParams{
		Account: &account, Type: new("account_onboarding"), ReturnURL: &back, RefreshURL: &back,
	})
	if err != nil {
		return "", refusalFromStripe(err)
	}
	return link.URL, nil
}

func refusalFromStripe(err error) *refusal.Refusal {
	failure := stripeFailure(err)
	if failure.Verdict == outbox.Rejected {
		return reason.StripeRefused(failure.Code)
	}
	return reason.StripeUnavailable(failure.Code)
}

// checkAccount records how a venue's account stands, and asks for another look until it can take charges.
func (c *Config) checkAccount(ctx context.Context, job *fsm.Job) (outbox.Outcome, error) {
	account := Account{ID: job.Venue.StripeAccount()}
	found, err := c.stripe.V1Accounts.GetByID(ctx, account.ID, nil)
	if err == nil {
		account = describeAccount(found)
	} else if !noSuchAccount(err) { // One that its owner has disconnected takes no charges.
		return outbox.Outcome{}, err
	}
	if err := c.ReportAccount(job.Venue.ID, account); err != nil {
		return outbox.Outcome{Verdict: outbox.Retry, Cause: "recording the account: " + err.Error()}, nil
	}
	if !account.ChargesEnabled {
		return outbox.Outcome{Verdict: outbox.Later}, nil
	}
	return outbox.Outcome{}, nil
}
