package reason

import "github.com/maitred/maitred/internal/refusal"

// What Stripe can charge.
var (
	CurrencyNotTaken     = declare1("currency_not_taken", refusal.Invalid, text("Currency"))
	CardAmountTooFine    = declare3("card_amount_too_fine", refusal.Invalid, field("Field"), money("Amount"), money("Step"))
	CardAmountOutOfRange = declare4("card_amount_out_of_range", refusal.Invalid,
		field("Field"), money("Amount"), money("Least"), money("Most"))
)

// Connected accounts.
var (
	NoConnect           = declare("no_connect", refusal.Invalid)
	AccountNotConnected = declare("account_not_connected", refusal.Invalid)
	BadPlatformFee      = declare2("bad_platform_fee", refusal.Invalid, field("Field"), number("Most"))
	AccountCannotCharge = declare("account_cannot_charge", refusal.PaymentsNotReady)
	StripeRefused       = declare1("stripe_refused", refusal.WrongStatus, text("Code"))
	StripeUnavailable   = declare1("stripe_unavailable", refusal.Unavailable, text("Code"))
)

// Refunds.
var (
	PaymentNotRecordedYet = declare("payment_not_recorded_yet", refusal.Unavailable)
)
