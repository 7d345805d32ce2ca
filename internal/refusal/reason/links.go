package reason

import "github.com/maitred/maitred/internal/refusal"

// Links that were valid once.
var (
	LinkExpired   = declare1("link_expired", refusal.Unauthorized, durationIn("Days", refusal.Days))
	LinkWithdrawn = declare("link_withdrawn", refusal.Unauthorized)
)
