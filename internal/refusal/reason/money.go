package reason

import "github.com/maitred/maitred/internal/refusal"

// Prices, payments and cards.
var (
	TooManyPayments = declare1("too_many_payments", refusal.Invalid, number("Most"))
	NothingToPay    = declare("nothing_to_pay", refusal.WrongStatus)
	NoCardNoFee     = declare("no_card_no_fee", refusal.WrongStatus)
	NoCardsTaken    = declare("no_cards_taken", refusal.Invalid)
	ChangeNeedsCard = declare("change_needs_card", refusal.CardRequired)
	HeldUntilPaid   = declare("held_until_paid", refusal.WrongStatus)
	PriceRose       = declare1("price_rose", refusal.PriceChanged, money("Total"))
	FirmStayCheaper = declare("firm_stay_cheaper", refusal.WrongStatus)
)
