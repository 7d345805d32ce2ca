package reason

import "github.com/maitred/maitred/internal/refusal"

// The feed, its sinks, the outbox and the providers.
var (
	CursorDropped       = declare1("cursor_dropped", refusal.CursorGone, durationIn("Kept", refusal.Days))
	CursorForeign       = declare("cursor_foreign", refusal.CursorGone)
	OutboxEntryGone     = declare("outbox_entry_gone", refusal.NotFound)
	DiscardNeedsFailure = declare("discard_needs_failure", refusal.WrongStatus)
	MessageNotKept      = declare("message_not_kept", refusal.WrongStatus)
	NoSuchSink          = declare("no_such_sink", refusal.NotFound)
	TooManyWebhooks     = declare1("too_many_webhooks", refusal.Invalid, number("Most"))
)
