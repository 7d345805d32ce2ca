package client

import (
	"context"
	"iter"

	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/api/wire"
)

func stripePath(venueID string) string { return pathTo("/v1/venues", venueID) + "/stripe" }

// StripeAccount says where a venue's card payments go.
func (c *Client) StripeAccount(ctx context.Context, venueID string, options ...Option) (wire.StripeAccount, error) {
	return fetch[wire.StripeAccount](ctx, c, call{method: fasthttp.MethodGet, path: stripePath(venueID), atLeader: true}, options)
}

// ChangeStripeAccount sets a venue's connected account, or the platform's fee. It is for operators.
func (c *Client) ChangeStripeAccount(
	ctx context.Context, venueID string, change wire.StripeChange, options ...Option,
) (wire.StripeAccount, error) {
	return fetch[wire.StripeAccount](ctx, c, call{method: fasthttp.MethodPatch, path: stripePath(venueID), in: &change}, options)
}

// StartOnboarding gives a venue a connected account, unless it has one, and returns Stripe's page for its details.
func (c *Client) StartOnboarding(ctx context.Context, venueID string, options ...Option) (wire.OnboardingLink, error) {
	r := call{method: fasthttp.MethodPost, path: stripePath(venueID) + "/onboarding"}
	return fetch[wire.OnboardingLink](ctx, c, r, options)
}

// CheckStripeAccount has the cluster ask Stripe about a venue's account now. Read it again a moment later.
func (c *Client) CheckStripeAccount(ctx context.Context, venueID string, options ...Option) error {
	return c.do(ctx, call{method: fasthttp.MethodPost, path: stripePath(venueID) + "/check"}, options)
}

// FailedRefunds yields a venue's reservations with a refund that failed and is still due. An error ends the sequence.
func (c *Client) FailedRefunds(ctx context.Context, venueID string, options ...Option) iter.Seq2[wire.Reservation, error] {
	r := call{method: fasthttp.MethodGet, path: pathTo("/v1/venues", venueID) + "/failed-refunds", atLeader: true}
	return list[wire.Reservation](ctx, c, r, options)
}

// RetryRefund asks Stripe again for a reservation's refunds that failed.
func (c *Client) RetryRefund(ctx context.Context, id string, options ...Option) (wire.Reservation, error) {
	return c.act(ctx, id, "retry-refund", nil, options)
}
