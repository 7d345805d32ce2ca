package venue

import "github.com/maitred/maitred/fsm/codec"

// Stripe is how a venue is paid through Stripe Connect.
type Stripe struct {
	// Account is the venue's connected account. Without one, the cluster's own account is paid.
	Account string
	// DetailsSubmitted and ChargesEnabled are what Stripe last said of the account.
	DetailsSubmitted, ChargesEnabled bool
	// FeeBasisPoints is the platform's share of each payment to the account, in hundredths of a percent.
	FeeBasisPoints int
}

func (s *Stripe) Fields(c *codec.Codec) {
	codec.String(c, 1, &s.Account)
	codec.Bool(c, 2, &s.DetailsSubmitted)
	codec.Bool(c, 3, &s.ChargesEnabled)
	codec.Int(c, 4, &s.FeeBasisPoints)
}

// StripeAccount returns the venue's connected account, or nothing if it has none.
func (v *Venue) StripeAccount() string {
	if v.Stripe == nil {
		return ""
	}
	return v.Stripe.Account
}

// AwaitsStripe reports whether the venue has a connected account that cannot take charges.
func (v *Venue) AwaitsStripe() bool { return v.StripeAccount() != "" && !v.Stripe.ChargesEnabled }
