package reason

import "github.com/maitred/maitred/internal/refusal"

// Faults that a field of any request can have.
var (
	Required           = declare1("required", refusal.Invalid, field("Field"))
	NotOneOf           = declare2("not_one_of", refusal.Invalid, field("Field"), choices("Choices"))
	NotBoth            = declare2("not_both", refusal.Invalid, field("Field"), field("Other"))
	OutOfRange         = declare3("out_of_range", refusal.Invalid, field("Field"), number("Low"), number("High"))
	AmountOutOfRange   = declare3("amount_out_of_range", refusal.Invalid, field("Field"), money("Low"), money("High"))
	DurationOutOfRange = declare3("duration_out_of_range", refusal.Invalid,
		field("Field"), duration("Low"), duration("High"))
	TooLong        = declare2("too_long", refusal.Invalid, field("Field"), number("Most"))
	TooManyEntries = declare2("too_many_entries", refusal.Invalid, field("Field"), number("Most"))
	TimePassed     = declare1("time_passed", refusal.Past, instant("Time"))
	DayPassed      = declare1("day_passed", refusal.Past, day("Day"))
)
