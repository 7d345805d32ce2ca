package reason

import "github.com/maitred/maitred/internal/refusal"

// HTTP requests that cannot be read or routed.
var (
	NotHTTP          = declare("not_http", refusal.BadRequest)
	BodyTooLarge     = declare2("body_too_large", refusal.TooLarge, number("KiB"), number("PhotoMiB"))
	HeadersTooLarge  = declare1("headers_too_large", refusal.TooLarge, number("KiB"))
	RequestTooSlow   = declare1("request_too_slow", refusal.TooSlow, text("Limit"))
	NoSuchRoute      = declare("no_such_route", refusal.NotFound)
	WrongMethod      = declare("wrong_method", refusal.MethodNotAllowed)
	InternalError    = declare("internal_error", refusal.Internal)
	UnknownParameter = declare2("unknown_parameter", refusal.Invalid, quoted("Name", 40), text("Takes"))
	ParameterTwice   = declare1("parameter_twice", refusal.Invalid, field("Field"))
	KeyTooLong       = declare1("key_too_long", refusal.BadRequest, number("Most"))
	KeyRequired      = declare("key_required", refusal.BadRequest)
	TooManyValues    = declare2("too_many_values", refusal.Invalid, number("Entries"), number("Values"))
	NotJSON          = declare("not_json", refusal.BadRequest)
	UnknownField     = declare1("unknown_field", refusal.Invalid, quoted("Pointer", 80))
	WrongType        = declare1("wrong_type", refusal.BadRequest, quoted("Pointer", 80))
	NotCursor        = declare1("not_cursor", refusal.Invalid, field("Field"))
	NotDuration      = declare2("not_duration", refusal.Invalid, field("Field"), text("Most"))
	VersionMismatch  = declare1("version_mismatch", refusal.VersionMismatch, number("Version"))
)
