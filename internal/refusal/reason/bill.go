package reason

import "github.com/maitred/maitred/internal/refusal"

// A bill's payments, refunds and lines.
var (
	ReferenceHasOtherAmount = declare1("reference_has_other_amount", refusal.Exists, money("Amount"))
	RefundHasOtherAmount    = declare1("refund_has_other_amount", refusal.Exists, money("Amount"))
	ReferenceVoided         = declare("reference_voided", refusal.Exists)
	NoSuchPayment           = declare("no_such_payment", refusal.Invalid)
	NoSuchRefund            = declare("no_such_refund", refusal.Invalid)
	RefundTooLarge          = declare1("refund_too_large", refusal.Invalid, money("Most"))
	RefundUnderWay          = declare("refund_under_way", refusal.WrongStatus)
	CannotVoidStripe        = declare("cannot_void_stripe", refusal.WrongStatus)
	VoidRefundsFirst        = declare("void_refunds_first", refusal.WrongStatus)
	TooManyRefunds          = declare1("too_many_refunds", refusal.Invalid, number("Most"))
	TooManyLines            = declare1("too_many_lines", refusal.Invalid, number("Most"))

	OtherCurrency              = declare1("other_currency", refusal.Invalid, text("Currency"))
	NoBill                     = declare("no_bill", refusal.Invalid)
	HoldHasNoBill              = declare("hold_has_no_bill", refusal.WrongStatus)
	OnlyCreditsAfterCancelling = declare("only_credits_after_cancelling", refusal.WrongStatus)
	TotalUnchanged             = declare1("total_unchanged", refusal.Invalid, money("Total"))
	GoodwillNeedsRefund        = declare("goodwill_needs_refund", refusal.Invalid)
	RefundReferenceNeedsRefund = declare("refund_reference_needs_refund", refusal.Invalid)
	VoidTakesNoAmount          = declare("void_takes_no_amount", refusal.Invalid)
	ChargeIsForStays           = declare("charge_is_for_stays", refusal.Invalid)
)

// Deposits and cancellation terms.
var (
	TableHasNoNights           = declare1("table_has_no_nights", refusal.Invalid, field("Field"))
	CancelStepsOutOfOrder      = declare1("cancel_steps_out_of_order", refusal.Invalid, field("Field"))
	FreeCancelDiffersFromSteps = declare1("free_cancel_differs", refusal.Invalid, durationIn("Hours", refusal.Hours))
	DepositAsksNobody          = declare1("deposit_asks_nobody", refusal.Invalid, field("Field"))
	DepositHasNoName           = declare("deposit_has_no_name", refusal.Invalid)
	DepositRequired            = declare("deposit_required", refusal.DepositRequired)
	AwaitsNoPayment            = declare("awaits_no_payment", refusal.WrongStatus)
	FirmIsForBookings          = declare("firm_is_for_bookings", refusal.Invalid)
)
