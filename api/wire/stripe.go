package wire

// The statuses of a venue's StripeAccount.
const (
	// StripeShared is a venue without an account of its own. It is paid into the cluster's.
	StripeShared = "shared"
	// StripeOnboarding is an account whose details Stripe has not been given yet.
	StripeOnboarding = "onboarding"
	// StripeRestricted is an account that Stripe is verifying, or whose charges it has stopped.
	StripeRestricted = "restricted"
	StripeReady      = "ready"
)

// StripeAccount is where a venue's card payments go.
type StripeAccount struct {
	// Account is the ID of a connected account, or empty for the cluster's own.
	Account string `json:"account,omitzero"`
	// PlatformFeePercent is what the cluster's account takes of each payment to a connected one.
	PlatformFeePercent float64 `json:"platform_fee_percent"`
	Status             string  `json:"status"`
}

// StripeChange changes the fields that it sets. An empty Account goes back to the cluster's own.
type StripeChange struct {
	Account            *string  `json:"account,omitzero"`
	PlatformFeePercent *float64 `json:"platform_fee_percent,omitzero"`
}

// OnboardingLink is Stripe's page for a venue's details. It works once, for a few minutes.
type OnboardingLink struct {
	URL string `json:"url"`
}
