package reason

import "github.com/maitred/maitred/internal/refusal"

// What keeps one venue from holding up the others.
var (
	JoinsMixTooManySizes = declare2("joins_mix_too_many_sizes", refusal.Invalid, field("Field"), number("Most"))
	WaitTooLarge         = declare("wait_too_large", refusal.Invalid)
	VenueBusy            = declare("venue_busy", refusal.Overloaded)
	CommandTooLarge      = declare1("command_too_large", refusal.Invalid, number("KiB"))
	HistoryTooLong       = declare1("history_too_long", refusal.Invalid, number("Most"))
	ImportUnfinished     = declare1("import_unfinished", refusal.Overloaded, number("Stays"))
)
