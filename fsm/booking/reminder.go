package booking

// Replay depends on these.
const (
	// quietSeconds is the least time between a confirmation and its reminder.
	quietSeconds = 3 * 60 * 60
	// Counted from RemindAt: the latest that a reminder is planned for, and the latest that it is sent.
	lastPlannedSeconds, daytimeSeconds = 9 * 60 * 60, 11 * 60 * 60
)

// Expected reports whether the guest has a booking and is still to come.
func (r *Reservation) Expected() bool { return r.Status == Booked || r.Status == Confirmed }

// PlanReminder sets the reminder of a table that has just been booked or moved to another day.
func (r *Reservation) PlanReminder(now int64) {
	r.ReminderDue = max(r.RemindAt, now+quietSeconds)
	if r.ReminderDue > r.RemindAt+lastPlannedSeconds || r.RemindedFor == r.Day {
		r.ReminderDue = 0
	}
}

// RemindUntil returns when the daytime in which to remind the guest ends.
func (t *Terms) RemindUntil() int64 { return t.RemindAt + daytimeSeconds }

// SameVisit reports whether two terms differ in nothing that the guest need hear of.
func (t *Terms) SameVisit(other *Terms) bool {
	return t.Start == other.Start && t.Nights == other.Nights && t.Party == other.Party && t.Total() == other.Total() &&
		(t.Stay == nil || other.Stay != nil && t.Stay.RoomID == other.Stay.RoomID && t.Stay.Quantity == other.Stay.Quantity)
}
