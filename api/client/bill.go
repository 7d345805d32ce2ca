package client

import (
	"context"

	"github.com/maitred/maitred/api/wire"
)

// Adjust adds a line to a reservation's bill, or changes its total.
func (c *Client) Adjust(ctx context.Context, id string, change wire.Adjustment, options ...Option) (wire.Reservation, error) {
	return c.act(ctx, id, "lines", &change, options)
}

// WaiveDeposit books a hold without the payment that it is waiting for.
func (c *Client) WaiveDeposit(ctx context.Context, id string, options ...Option) (wire.Reservation, error) {
	return c.act(ctx, id, "waive-deposit", nil, options)
}

// CheckOut is Complete for a stay, with the choice of what a guest who leaves early pays for.
// With DryRun it shows what would be owed.
func (c *Client) CheckOut(ctx context.Context, id string, departure wire.Departure, options ...Option) (wire.Reservation, error) {
	return c.act(ctx, id, "complete", &departure, options)
}
