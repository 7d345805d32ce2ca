package client

import (
	"context"
	"iter"

	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/api/wire"
)

const entriesPath = "/v1/outbox/entries"

// Outbox counts the messages and payment calls that have not been delivered yet.
func (c *Client) Outbox(ctx context.Context, options ...Option) (wire.Outbox, error) {
	return fetch[wire.Outbox](ctx, c, call{method: fasthttp.MethodGet, path: "/v1/outbox", atLeader: true}, options)
}

// OutboxEntries yields the entries that are waiting, sending or failed. An error ends the sequence.
func (c *Client) OutboxEntries(ctx context.Context, status string, options ...Option) iter.Seq2[wire.OutboxEntry, error] {
	r := call{method: fasthttp.MethodGet, path: entriesPath, atLeader: true}
	r.query.text("status", status)
	return list[wire.OutboxEntry](ctx, c, r, options)
}

// RetryEntry makes an entry due now, even one that has failed.
func (c *Client) RetryEntry(ctx context.Context, id string, options ...Option) error {
	return c.do(ctx, call{method: fasthttp.MethodPost, path: pathTo(entriesPath, id) + "/retry"}, options)
}

// DiscardEntry forgets an entry that has failed.
func (c *Client) DiscardEntry(ctx context.Context, id string, options ...Option) error {
	return c.do(ctx, call{method: fasthttp.MethodDelete, path: pathTo(entriesPath, id)}, options)
}

// SwitchOffChannel stops queueing for a provider that is no longer set up: text, mail or stripe.
func (c *Client) SwitchOffChannel(ctx context.Context, channel string, options ...Option) error {
	return c.do(ctx, call{method: fasthttp.MethodDelete, path: pathTo("/v1/outbox/channels", channel)}, options)
}

// PauseOutbox stops every delivery.
func (c *Client) PauseOutbox(ctx context.Context, options ...Option) error {
	return c.do(ctx, call{method: fasthttp.MethodPost, path: "/v1/outbox/pause"}, options)
}

// ResumeOutbox lets a paused or restored cluster deliver again.
func (c *Client) ResumeOutbox(ctx context.Context, options ...Option) error {
	return c.do(ctx, call{method: fasthttp.MethodPost, path: "/v1/outbox/resume"}, options)
}

// OpenCheckout asks for a new page on which to pay or give a card. Read the reservation until its Checkout is open.
func (c *Client) OpenCheckout(ctx context.Context, id string, options ...Option) (wire.Reservation, error) {
	return c.act(ctx, id, "checkout", nil, options)
}

// WaiveFee cancels a diner's no-show fee, and refunds it if it has been charged.
func (c *Client) WaiveFee(ctx context.Context, id string, options ...Option) (wire.Reservation, error) {
	return c.act(ctx, id, "waive-fee", nil, options)
}
