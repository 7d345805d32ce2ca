package importer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bojanz/currency"
	"pgregory.net/rapid"
)

func amountOf(cell, code, decimalMark string) string {
	amount, err := row{cells: map[field]string{fieldPrice: cell}, decimalMark: decimalMark}.amount(fieldPrice, code)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(*amount)
}

func TestAmounts(t *testing.T) {
	for _, c := range []struct{ cell, currency, mark, want string }{
		{"75", "EUR", "", "7500"},
		{"75,5", "EUR", "", "7550"},
		{"75.099999999999994", "EUR", "", "7510"},
		{"1.2E3", "EUR", "", "120000"},
		{"€ 1.234,50", "EUR", "", "123450"},
		{"1\u202f234,50 eur", "EUR", "", "123450"},
		{"1'234.50", "CHF", "", "123450"},
		{"1,23,456.00", "INR", "", "12345600"},
		{"$80", "CAD", "", "8000"},
		{"3,000", "JPY", "", "3000"},
		{"3.000", "JPY", "", "3000"},
		{"1,250", "USD", "point", "125000"},
		{"1.250,- €", "EUR", "", "125000"},
		{"CHF 75.–", "CHF", "", "7500"},
		{"75,-5", "EUR", "", "is not an amount"},
		{"1,250", "EUR", "comma", "125"},
		{"1.250", "KWD", "point", "1250"},
		{"1,250", "USD", "", "give --decimal point or --decimal comma"},
		{"75.3333", "EUR", "", "more than the 2 decimals"},
		{"$80", "EUR", "", "not an amount of EUR"},
		{"-80", "EUR", "", "not an amount"},
		{"(80)", "EUR", "", "not an amount"},
		{"80-120", "EUR", "", "not an amount"},
		{"1.2.3", "EUR", "", "not an amount"},
		{".", "EUR", "", "not an amount"},
		{"1e300", "EUR", "", "not an amount"},
	} {
		if got := amountOf(c.cell, c.currency, c.mark); got != c.want && (digitsOf(c.want) == c.want || !strings.Contains(got, c.want)) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestAnAmountSurvivesEachCountrysWayOfWritingIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		minor := rapid.Int64Range(0, 100_000_000_000).Draw(t, "minor")
		code := rapid.SampledFrom([]string{"EUR", "JPY", "CHF"}).Draw(t, "currency")
		formatter := currency.NewFormatter(currency.NewLocale(rapid.SampledFrom([]string{"en", "de", "fr", "de-CH", "en-IN", "sv"}).Draw(t, "locale")))
		formatter.CurrencyDisplay = currency.DisplayCode
		amount, _ := currency.NewAmountFromInt64(minor, code)
		if got := amountOf(formatter.Format(amount), code, ""); got != fmt.Sprint(minor) {
			t.Fatalf("%q: got %s", formatter.Format(amount), got)
		}
	})
}

func FuzzAnAmountIsNeverNegative(f *testing.F) {
	f.Add("€ 1.234,50", "EUR")
	f.Add("999999999999999.5e3", "KWD")
	f.Fuzz(func(t *testing.T, cell, code string) {
		if cell != "" && strings.HasPrefix(amountOf(cell, code, ""), "-") {
			t.Fatal(amountOf(cell, code, ""))
		}
	})
}
