package wire

// Problem is an RFC 9457 error answer. Programs switch on Code; Detail is for
// people and may change.
type Problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Code   Code   `json:"code"`
	Detail string `json:"detail"`
	// Alternatives are the nearest open times, when a table is sold out.
	Alternatives []OpenTime `json:"alternatives,omitzero"`
	// Night is the one that refused a stay.
	Night string `json:"night,omitzero"`
	// Stranded is the bookings in the way of a dry run.
	Stranded []Reservation `json:"stranded,omitzero"`
}

func (p *Problem) Error() string { return string(p.Code) + ": " + p.Detail }

// Code names the cause of a Problem. Codes never change their meaning.
type Code string

// The codes that callers most often act on. api/openapi.yaml lists them all.
const (
	CodeExists          Code = "exists"
	CodeHasReservations Code = "has_reservations"
	CodeInvalid         Code = "invalid"
	CodeKeyReused       Code = "idempotency_key_reused"
	CodeNotFound        Code = "not_found"
	CodeSoldOut         Code = "sold_out"
	CodeTooStale        Code = "too_stale"
	CodeUnauthorized    Code = "unauthorized"
	CodeUnavailable     Code = "unavailable"
	CodeVersionMismatch Code = "version_mismatch"
)
