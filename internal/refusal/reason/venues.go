package reason

import "github.com/maitred/maitred/internal/refusal"

// What restaurants and hotels share.
var (
	ReservationsDependOnIt = declare1("reservations_depend_on_it", refusal.HasReservations, text("Reservation"))
	UnknownVenueKind       = declare("unknown_venue_kind", refusal.Invalid)
	NoSuchVenue            = declare("no_such_venue", refusal.NotFound)
	NoSuchVenueOfKind      = declare1("no_such_venue_of_kind", refusal.NotFound, term("Kind"))
	RulesUnusable          = declare1("rules_unusable", refusal.Unavailable, text("Cause"))
	DeletedVenueID         = declare("deleted_venue_id", refusal.Exists)
	VenueIDTaken           = declare1("venue_id_taken", refusal.Exists, term("Kind"))
	VenueTooLarge          = declare1("venue_too_large", refusal.Invalid, number("KiB"))
	IDCannotChange         = declare("id_cannot_change", refusal.Invalid)
)
