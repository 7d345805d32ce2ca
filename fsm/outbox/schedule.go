package outbox

// Replay depends on these: change them only behind a new version.
const (
	// LeaseSeconds is how long a claim lasts. An attempt must end well within it.
	LeaseSeconds = 30

	maxPauseSeconds = 60 * 60
	keepSeconds     = 7 * 24 * 60 * 60
	// A message is tried for about two hours, and a payment for longer than Stripe replays an error.
	messageFailures, paymentFailures = 13, 40
)

// Watching reports whether the entry follows a session that a guest could pay.
func (e *Entry) Watching() bool { return e.Kind == Checkout && e.Reference != "" }

// MovesMoney reports whether deleting the entry could leave a payment, a fee or a refund unrecorded or unmade.
func (e *Entry) MovesMoney() bool { return e.Kind == Fee || e.Kind == Refund || e.Watching() }

// DropAt returns when the entry is forgotten whatever its status, or zero for never.
func (e *Entry) DropAt() int64 {
	switch {
	case e.Message != nil:
		return e.Until
	case e.MovesMoney():
		return 0
	}
	return e.CreatedAt + keepSeconds
}

// Fail stops the attempts until the operator retries the entry.
func (e *Entry) Fail(cause string) { e.Status, e.Cause, e.Message = Failed, cause, nil }

// BackOff plans the next attempt after one that went wrong, unless that was the last.
func (e *Entry) BackOff(cause string, now int64) {
	e.Failures++
	if e.Channel != Stripe && e.Failures >= messageFailures || e.Failures >= paymentFailures && !e.Watching() {
		e.Fail(cause)
		return
	}
	e.Cause = cause
	e.wait(now, 1<<min(e.Failures, 12))
}

// LookAgain plans the next look at something under way: soon at first, and then ever more rarely.
func (e *Entry) LookAgain(now int64) {
	e.Failures, e.Cause = 0, ""
	e.wait(now, max(15, (now-e.CreatedAt)/4))
}

func (e *Entry) wait(now, seconds int64) {
	if e.Woken {
		seconds = 0
	}
	e.Status, e.DueAt, e.Woken = Waiting, now+min(seconds, maxPauseSeconds), false
}

// Wake makes the entry due now, or as soon as the attempt under way ends.
func (e *Entry) Wake(now int64) {
	switch e.Status {
	case Sending:
		e.Woken = true
	case Failed:
		e.Round++
		e.Failures = 0
		fallthrough
	default:
		e.Status, e.DueAt = Waiting, now
	}
}
