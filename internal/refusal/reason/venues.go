package reason

import "github.com/maitred/maitred/internal/refusal"

// What restaurants and hotels share.
var (
	ReservationsDependOnIt = declare1("reservations_depend_on_it", refusal.HasReservations, text("Reservation"))
	UnknownVenueKind       = declare("unknown_venue_kind", refusal.Invalid)
)
