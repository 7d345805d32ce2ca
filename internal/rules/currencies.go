package rules

import (
	"slices"
	"strings"

	"github.com/bojanz/currency"
)

// The facts in this file are from https://docs.stripe.com/currencies.

// cardCurrencies are those in which Stripe charges cards. It offers the five
// that have three decimals only to accounts in some countries.
const cardCurrencies = `
	AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BWP BYN BZD CAD CDF CHF CLP
	CNY COP CRC CVE CZK DJF DKK DOP DZD EGP ETB EUR FJD FKP GBP GEL GIP GMD GNF GTQ GYD HKD HNL HTG HUF IDR ILS INR
	ISK JMD JOD JPY KES KGS KHR KMF KRW KWD KYD KZT LAK LBP LKR LRD LSL MAD MDL MGA MKD MMK MNT MOP MUR MVR MWK MXN
	MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RON RSD RUB RWF SAR SBD SCR SEK SGD SHP SLE
	SOS SRD SZL THB TJS TND TOP TRY TTD TWD TZS UAH UGX USD UYU UZS VND VUV WST XAF XCD XCG XOF XPF YER ZAR ZMW`

// mostStripeUnits is the largest charge that most card networks take: twelve digits.
const mostStripeUnits = 999_999_999_999

// PriceStep returns the minor units of which a payment by card must be a multiple.
func PriceStep(code string) int64 {
	switch code {
	case "BHD", "JOD", "KWD", "OMR", "TND":
		return 10 // The card networks carry two decimals.
	case "MGA":
		return 100 // ISO 4217 gives it two decimals, and Stripe none.
	}
	return 1
}

// RoundPrice rounds a computed amount to the nearest that a card can pay, halves away from zero.
func RoundPrice(amount int64, code string) int64 {
	if amount < 0 {
		return -RoundPrice(-amount, code)
	}
	step := PriceStep(code)
	return (amount + step/2) / step * step
}

// CardLimits returns the least and the most that Stripe charges at once, in
// minor units, and whether it takes the currency at all.
//
// Stripe's minimum is that of the currency in which the account is paid out.
// For a currency that it does not pay out, the minimum follows the exchange
// rate, and only Stripe can tell whether a charge reaches it.
func CardLimits(code string) (least, most int64, taken bool) {
	switch code {
	case "GBP":
		least = 30
	case "ARS", "AUD", "BRL", "CAD", "CHF", "COP", "EUR", "IDR", "ILS", "INR", "JPY", "KRW", "NZD", "PHP", "RUB",
		"SGD", "USD", "ZAR":
		least = 50
	case "AED", "MYR", "PLN", "RON":
		least = 200
	case "DKK":
		least = 250
	case "NOK", "SEK":
		least = 300
	case "HKD":
		least = 400
	case "MXN", "THB":
		least = 1000
	case "CZK":
		least = 1500
	case "HUF":
		least = 17500
	default:
		least = PriceStep(code)
	}
	most = FromStripeUnits(mostStripeUnits, code)
	return least, most - most%PriceStep(code), slices.Contains(strings.Fields(cardCurrencies), code)
}

// ToStripeUnits converts minor units, which must be a multiple of the currency's PriceStep.
func ToStripeUnits(amount int64, code string) int64 {
	ours, theirs := unitsPerWhole(code)
	return amount * theirs / ours
}

// FromStripeUnits converts an amount of Stripe's into minor units.
func FromStripeUnits(amount int64, code string) int64 {
	ours, theirs := unitsPerWhole(code)
	return amount * ours / theirs
}

// unitsPerWhole returns how many minor units, and how many of Stripe's units, make one of a currency.
// Stripe counts ISK and UGX in hundredths although they have none. HUF and TWD are whole only in payouts.
func unitsPerWhole(code string) (ours, theirs int64) {
	digits, _ := currency.GetDigits(code)
	ours = 1
	for range digits {
		ours *= 10
	}
	switch code {
	case "ISK", "UGX":
		return ours, 100
	case "MGA":
		return ours, 1
	}
	return ours, ours
}
