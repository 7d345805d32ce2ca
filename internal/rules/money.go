package rules

import (
	"strconv"
	"strings"

	"github.com/bojanz/currency"

	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
)

// FormatMoney writes minor units for people, as USD 30.00 or JPY 3,000.
func FormatMoney(amount int64, code string) string {
	money, err := currency.NewAmountFromInt64(amount, code)
	if err != nil { // A later release may not know a currency that has been withdrawn.
		return code + " " + strconv.FormatInt(amount, 10) + " minor units"
	}
	formatter := currency.NewFormatter(currency.NewLocale("en"))
	formatter.CurrencyDisplay = currency.DisplayNone
	return code + " " + strings.TrimSpace(formatter.Format(money))
}

// DecimalMoney writes minor units for files, as 30.00 for USD or 3000 for JPY.
func DecimalMoney(amount int64, code string) string {
	money, err := currency.NewAmountFromInt64(amount, code)
	if err != nil {
		return strconv.FormatInt(amount, 10)
	}
	return money.Number()
}

// Amount is Number for minor units of a currency.
func (c *Check) Amount(field string, value, low, high int64, code string) int64 {
	if value < low || value > high {
		inCurrency := func(minor int64) refusal.Money { return refusal.Money{Minor: minor, Currency: code} }
		c.Note(reason.AmountOutOfRange(field, inCurrency(low), inCurrency(high)))
	}
	return value
}

// Currency checks the code in a request's field "currency".
func (c *Check) Currency(code string) { c.CurrencyIn("currency", code) }

// CurrencyIn checks a currency's code.
func (c *Check) CurrencyIn(field, code string) {
	if code == "" || !currency.IsValid(code) {
		c.Note(reason.NotCurrency(field))
	}
}

// FeeTerms is what a diner agrees to by giving a card, or nothing if there is no fee.
func FeeTerms(r *booking.Reservation) string {
	if r.Card == nil || r.FeeStatus() == booking.FeeWaived {
		return ""
	}
	return "If you neither come nor cancel, your card will be charged " + FormatMoney(r.Fee(), r.Currency()) + "."
}
