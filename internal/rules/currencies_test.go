package rules

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestComputedPricesAreRoundedToWhatACardCanPay(t *testing.T) {
	for _, c := range []struct {
		code         string
		amount, want int64
	}{
		{"KWD", 38_525, 38_530}, {"KWD", 38_524, 38_520}, {"KWD", -38_525, -38_530}, {"MGA", 3049, 3000},
		{"EUR", 3333, 3333}, {"JPY", 3333, 3333}, {"ISK", 3333, 3333}, {"HUF", 3333, 3333}, {"TWD", 3333, 3333},
	} {
		if got := RoundPrice(c.amount, c.code); got != c.want {
			t.Errorf("%s %d: got %d, want %d", c.code, c.amount, got, c.want)
		}
	}
}

func TestAmountsInStripesUnits(t *testing.T) {
	for code, want := range map[string]int64{
		"USD": 3000, "JPY": 3000, "KWD": 3000, "HUF": 3000, "TWD": 3000, "ISK": 300_000, "UGX": 300_000, "MGA": 30,
	} {
		if got := ToStripeUnits(3000, code); got != want {
			t.Errorf("%s: got %d, want %d", code, got, want)
		}
	}
}

func TestEveryPriceWithinTheLimitsSurvivesStripesUnits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		code := rapid.SampledFrom(strings.Fields(cardCurrencies)).Draw(t, "currency")
		least, most, taken := CardLimits(code)
		price := RoundPrice(rapid.Int64Range(least, most).Draw(t, "amount"), code)
		units := ToStripeUnits(price, code)
		if !taken || units < 1 || units > mostStripeUnits || FromStripeUnits(units, code) != price {
			t.Fatalf("%d became %d", price, units)
		}
	})
	if _, _, taken := CardLimits("IQD"); taken {
		t.Error("Stripe does not take IQD")
	}
}
