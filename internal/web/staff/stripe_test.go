package staff_test

import (
	"errors"
	"testing"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/devcluster"
	"github.com/maitred/maitred/internal/devcluster/standin"
	"github.com/maitred/maitred/internal/web/webtest"
)

// await returns a reservation once it is ready.
func (h *house) await(r wire.Reservation, what string, ready func(wire.Reservation) bool) wire.Reservation {
	h.t.Helper()
	must(h.t, devcluster.Until(h.t.Context(), what, func() error {
		r = h.now(r)
		if !ready(r) {
			return errors.New("not yet")
		}
		return nil
	}))
	return r
}

func TestAManagerConnectsStripeAndSendsAFailedRefundAgain(t *testing.T) {
	t.Parallel()
	h, ctx := hotel(t, webtest.Shared(t), 2), t.Context()
	doc := ok(h.Admin.Hotel(ctx, h.id, client.Strong()))(t)
	doc.Prepay = true
	ok(h.Admin.UpdateHotel(ctx, doc))(t)
	ok(h.Admin.ChangeStripeAccount(ctx, h.id, wire.StripeChange{PlatformFeePercent: new(2.5)}))(t)

	tab := h.signIn(wire.RoleManager)
	tab.Tap("Payments")
	tab.See("the Stripe account of this site's operator", "takes 2.5%")
	tab.Lacks("Connected account")
	tab.Tap("Set up your own Stripe account")
	tab.Tap("Continue to Stripe")
	tab.See("Finish onboarding")
	account := ok(h.Admin.StripeAccount(ctx, h.id))(t)
	equal(t, "the status", account.Status, wire.StripeOnboarding)
	tab.Tap("Finish onboarding")
	tab.See("Where card payments go")
	must(t, devcluster.Until(ctx, "the account to be ready", func() error {
		if ok(h.Admin.StripeAccount(ctx, h.id))(t).Status != wire.StripeReady {
			return errors.New("not yet")
		}
		return nil
	}))

	stay := h.await(h.stay(webtest.Hostile, 20, 22), "its checkout", func(r wire.Reservation) bool { return r.Checkout.URL != "" })
	ok(h.Providers.Complete(stay.Checkout.URL, standin.Good))(t)
	node := h.Cluster.Nodes[0].URL
	must(t, h.Providers.Notify(ctx, node, stay.Checkout.URL, "completed"))
	h.await(stay, "its payment", func(r wire.Reservation) bool { return r.Status == wire.StatusBooked })
	ok(h.Admin.Cancel(ctx, stay.ID))(t)
	refunded := func(r wire.Reservation) bool { return r.Payment.Paid == 0 }
	refund := h.await(stay, "its refund", refunded).Payment.Items[0].Refunds[0]
	h.Providers.EndRefund(refund.Reference, false)
	must(t, devcluster.Until(ctx, "the webhooks", func() error { return h.Providers.SendEvents(ctx, node) }))
	h.await(stay, "the failure", func(r wire.Reservation) bool { return r.Payment.RefundDue > 0 })

	tab.Open("/staff/venues/" + h.id + "/payments")
	tab.See("Guests pay into your Stripe account, "+account.Account, "Refunds that failed", webtest.Hostile)
	tab.Shot("payments")
	tab.Tap("Send again")
	tab.See("Saved.")
	tab.Lacks("Refunds that failed")
	h.await(stay, "the second refund", refunded)
	charges := h.Providers.Ledger(account.Account).Charges
	equal(t, "what the venue keeps", charges[0].Kept(), 0)

	admin := h.Tab(t)
	admin.SignInAs(h.Cluster.Token)
	admin.Open("/staff/venues/" + h.id + "/payments")
	admin.Fill("Platform fee, in percent", "60")
	admin.Tap("Save")
	admin.See("from 0 to 50")
	admin.Fill("Platform fee, in percent", "4")
	admin.Tap("Save")
	admin.See("takes 4%", account.Account)
	admin.Shot("payments-operator")
}
