package rules

import (
	"testing"

	"github.com/nyaruka/phonenumbers"
)

func TestANumberIsOneHoweverItIsWritten(t *testing.T) {
	for _, c := range []struct{ zone, text, want string }{
		{"Europe/London", "020 7946 0123", "+442079460123"},
		{"Europe/London", "+44 (0)20 7946 0123", "+442079460123"},
		{"Europe/London", "+442079460123", "+442079460123"},
		{"Europe/London", "+4402079460123", "+442079460123"},
		{"Europe/Paris", "0044 20 7946 0123", "+442079460123"},
		{"America/New_York", "(202) 555-0143", "+12025550143"},
		{"US/Eastern", "1-202-555-0143", "+12025550143"},
		{"Europe/Rome", "06 6988 4857", "+390669884857"},
		{"Asia/Calcutta", "081234 56789", "+918123456789"},
		{"", "+1 202 555 0143", "+12025550143"},
		{"UTC", "020 7946 0123", ""},
		{"America/New_York", "555-0143", ""},
		{"America/New_York", "202 555 0143 x12", ""},
		{"Europe/London", "1204", ""},
		{"Europe/London", "", ""},
	} {
		got, ok := Phone(c.text, c.zone)
		if ok != (c.want != "") || ok && got != c.want || !ok && got != c.text {
			t.Errorf("%q in %s is %q, %t; want %q", c.text, c.zone, got, ok, c.want)
		}
	}
}

func TestTheShortCutAgreesWithTheParserInEveryCountry(t *testing.T) {
	for country := range phonenumbers.GetSupportedRegions() {
		example := phonenumbers.GetExampleNumber(country)
		want := phonenumbers.Format(example, phonenumbers.E164)
		for _, text := range []string{want, phonenumbers.Format(example, phonenumbers.INTERNATIONAL)} {
			if got, ok := Phone(text, ""); got != want || !ok {
				t.Errorf("%s: %q is %q, %t; want %q", country, text, got, ok, want)
			}
		}
	}
}

func BenchmarkPhone(b *testing.B) {
	for _, text := range []string{"+12025550143", "(202) 555-0143"} {
		b.Run(text, func(b *testing.B) {
			for b.Loop() {
				Phone(text, "America/New_York")
			}
		})
	}
}
