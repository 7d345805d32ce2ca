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
)
