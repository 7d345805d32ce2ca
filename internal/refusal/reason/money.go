package reason

import "github.com/maitred/maitred/internal/refusal"

// Prices, payments and cards.
var (
	TooManyPayments = declare1("too_many_payments", refusal.Invalid, number("Most"))
)
