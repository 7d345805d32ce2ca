package staff

import (
	"math"
	"strconv"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/internal/service/op"
	"github.com/maitred/maitred/internal/service/payments"
	"github.com/maitred/maitred/internal/service/reservations"
)

type stripePage struct {
	wire.StripeAccount
	// HasStripe and HasConnect say what the cluster is set up for. Operator may set the account and the fee.
	HasStripe, HasConnect, Operator bool
	// Link is Stripe's onboarding page. The content policy lets no form redirect to another site, so it is shown.
	Link          string
	FailedRefunds reservations.Page
}

func (v *visit) stripe() error {
	page := stripePage{
		HasStripe: reservations.NeedStripe(v.Call) == nil, HasConnect: v.Call.Providers.HasConnect(),
		Operator: v.RoleAllows(op.ChangeStripeAccount, v.venue.ID),
	}
	if v.HTTP.IsPost() {
		err := v.actOnStripe(&page)
		switch {
		case v.Refused(err):
		case err != nil:
			return err
		case page.Link == "" && v.Posted("check") != "":
			return v.Redirect(v.path("/payments"))
		case page.Link == "":
			return v.Redirect(saved(v.path("/payments")))
		}
	}
	v.noteSaved()
	var err error
	page.StripeAccount, err = payments.Account(v.Call, v.venue.ID)
	if err != nil {
		return err
	}
	page.FailedRefunds, err = payments.FailedRefunds(v.Call, v.venue.ID, service.Paging{Limit: 50})
	if err != nil {
		return err
	}
	return v.show("stripe", "Payments", page)
}

func (v *visit) actOnStripe(page *stripePage) error {
	switch id := v.venue.ID; {
	case v.Posted("retry") != "":
		if err := v.Authorize(op.RetryRefund, v.Posted("retry")); err != nil {
			return err
		}
		_, err := payments.RetryRefund(v.Call, v.Posted("retry"))
		return err
	case v.Posted("check") != "":
		if err := v.Authorize(op.CheckStripeAccount, id); err != nil {
			return err
		}
		return payments.CheckAccount(v.Call, id)
	case v.Posted("onboard") != "":
		if err := v.Authorize(op.StartOnboarding, id); err != nil {
			return err
		}
		link, err := payments.StartOnboarding(v.Call, id)
		page.Link = link.URL
		return err
	}
	return v.changeStripeAccount()
}

func (v *visit) changeStripeAccount() error {
	if err := v.Authorize(op.ChangeStripeAccount, v.venue.ID); err != nil {
		return err
	}
	fee, err := strconv.ParseFloat(v.Posted("platform_fee_percent"), 64)
	if err != nil {
		fee = math.NaN() // The use case refuses it, and says what is allowed.
	}
	change := &wire.StripeChange{PlatformFeePercent: &fee}
	// The manager may have made an account since the form was shown. Only an edit of the field replaces it.
	if account := v.Posted("account"); account != v.Posted("shown_account") {
		change.Account = &account
	}
	_, err = payments.ChangeAccount(v.Call, v.venue.ID, change)
	return err
}
