package reason

import "github.com/maitred/maitred/internal/refusal"

// Tokens, sessions and signing in.
var (
	CredentialEnded       = declare("credential_ended", refusal.Unauthorized)
	NoCodesByChannel      = declare1("no_codes_by_channel", refusal.Invalid, term("Channel"))
	TooManyCodesToAddress = declare1("too_many_codes_to_address", refusal.RateLimited, durationIn("Wait", refusal.Minutes))
	TooManyCodesForClient = declare1("too_many_codes_for_client", refusal.RateLimited, durationIn("Wait", refusal.Minutes))
	TooManyCodesInAll     = declare1("too_many_codes_in_all", refusal.RateLimited, durationIn("Wait", refusal.Minutes))
	CodeSpent             = declare("code_spent", refusal.CodeSpent)
	WrongCode             = declare1("wrong_code", refusal.WrongCode, number("GuessesLeft"))
	PrincipalHasRole      = declare1("principal_has_role", refusal.Exists, term("Role"))
	TooManyTokensIssued   = declare1("too_many_tokens_issued", refusal.Forbidden, number("Most"))
	PhoneOrEmail          = declare("phone_or_email", refusal.Invalid)
	PhoneNeedsCountry     = declare1("phone_needs_country", refusal.Invalid, field("Field"))
	CodesFromOtherSite    = declare("codes_from_other_site", refusal.Forbidden)
	CookieFromOtherSite   = declare("cookie_from_other_site", refusal.Forbidden)
	NoCredential          = declare("no_credential", refusal.Unauthorized)
	NotForRole            = declare2("not_for_role", refusal.Forbidden, text("Operation"), term("Role"))
	NotForVenue           = declare1("not_for_venue", refusal.Forbidden, text("Operation"))
	CodeRequired          = declare("code_required", refusal.Invalid)
	NotAGuestSession      = declare("not_a_guest_session", refusal.Invalid)
	ExpiryPassed          = declare("expiry_passed", refusal.Past)
	VenuesForRole         = declare("venues_for_role", refusal.Invalid)
	NotInstant            = declare1("not_instant", refusal.Invalid, field("Field"))
	ManagerIssuesHosts    = declare("manager_issues_hosts", refusal.Forbidden)
	NotYourHost           = declare("not_your_host", refusal.Forbidden)
	NoSuchToken           = declare("no_such_token", refusal.NotFound)
)
