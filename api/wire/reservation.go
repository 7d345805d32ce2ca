package wire

// Where a booking came from.
const (
	SourceOnline = "online"
	SourcePhone  = "phone"
	SourceWalkIn = "walk_in"
)

// The statuses of a reservation.
const (
	StatusReserved  = "reserved"
	StatusBooked    = "booked"
	StatusConfirmed = "confirmed"
	StatusArrived   = "arrived"
	StatusCompleted = "completed"
	StatusCancelled = "cancelled"
	StatusNoShow    = "no_show"
)

// Guest is whom a reservation is for. Only Name is required.
type Guest struct {
	Name  string `json:"name"`
	Phone string `json:"phone,omitzero"`
	Email string `json:"email,omitzero"`
}

// Booking asks for a reservation.
type Booking struct {
	RestaurantID string `json:"restaurant_id,omitzero"`
	// Start is RFC 3339, or the venue's wall time as 2027-01-08T20:00. A walk-in has none.
	Start string `json:"start,omitzero"`
	Party int    `json:"party,omitzero"`

	Source string `json:"source,omitzero"`
	Guest  Guest  `json:"guest"`
	// Test marks a booking made by a load test. It takes inventory like any other.
	Test bool `json:"test,omitzero"`
}

// Reservation is a booking as it stands now. Instants are RFC 3339 in the venue's offset.
type Reservation struct {
	ID string `json:"id"`
	Booking
	End             string `json:"end,omitzero"`
	Status          string `json:"status"`
	CancelReason    string `json:"cancel_reason,omitzero"`
	FreeCancelUntil string `json:"free_cancel_until,omitzero"`
	CreatedAt       string `json:"created_at"`
	Version         uint64 `json:"version"`
}
