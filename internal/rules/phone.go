package rules

import (
	_ "embed"
	"strconv"
	"strings"

	"github.com/nyaruka/phonenumbers"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/internal/refusal/reason"
)

// countries has a line for each country: its code, then its time zones.
//
//go:embed countries.txt
var countries string

// countryOf returns the country that a time zone lies in, or "" for one such as UTC.
func countryOf(timeZone string) string {
	before, _, found := strings.Cut(countries, " "+timeZone+" ")
	if !found || timeZone == "" {
		return ""
	}
	return before[strings.LastIndexByte(before, '\n')+1:][:2]
}

// Phone returns a number in E.164 form. One without a country code is read as it
// would be dialled in the time zone's country. What cannot be dialled whole, such as
// a room's extension, comes back as it was given.
func Phone(text, timeZone string) (number string, ok bool) {
	if text == "" {
		return "", false
	}
	if canonical(text) {
		return text, true
	}
	parsed, err := phonenumbers.Parse(text, countryOf(timeZone))
	if err != nil || parsed.GetExtension() != "" ||
		phonenumbers.IsPossibleNumberWithReason(parsed) != phonenumbers.IS_POSSIBLE {
		return text, false
	}
	return phonenumbers.Format(parsed, phonenumbers.E164), true
}

// canonical reports whether parsing would leave a number as it is: it is in E.164 form, and no trunk prefix
// follows its country code. Parsing costs more than all the rest of planning a booking.
func canonical(text string) bool {
	if !booking.IsE164(text) {
		return false
	}
	for end := 2; end <= 4; end++ {
		code, _ := strconv.Atoi(text[1:end])
		if country := phonenumbers.GetRegionCodeForCountryCode(code); country != phonenumbers.UNKNOWN_REGION {
			trunk := phonenumbers.GetNddPrefixForRegion(country, false)
			return trunk == "" || !strings.HasPrefix(text[end:], trunk)
		}
	}
	return false
}

// Address returns the one address that a request gives. Its refusals never quote it.
func (c *Check) Address(given wire.Address, timeZone string) string {
	if (given.Phone == "") == (given.Email == "") {
		c.Note(reason.PhoneOrEmail())
	}
	contact := booking.Contact{Email: c.email("email", given.Email)}
	if given.Phone != "" {
		contact.Phone, _ = Phone(c.Text("phone", given.Phone, 40), timeZone)
		if contact.Number() == "" {
			c.Note(reason.PhoneNeedsCountry("phone"))
		}
	}
	return contact.Address()
}
