package reason

import "github.com/maitred/maitred/internal/refusal"

// Imported stays.
var (
	ImportedIDTaken       = declare1("imported_id_taken", refusal.Exists, text("ID"))
	EndsTooFarAhead       = declare1("ends_too_far_ahead", refusal.Invalid, durationIn("Most", refusal.Days))
	StatusBeforeStart     = declare1("status_before_start", refusal.Invalid, term("Status"))
	CompletedBeforeEnd    = declare("completed_before_end", refusal.Invalid)
	CancelledBeforeBooked = declare("cancelled_before_booked", refusal.Invalid)
	StaysCount            = declare1("stays_count", refusal.Invalid, number("Most"))
)
