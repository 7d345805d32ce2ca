// Package wire holds the public types of the HTTP API: what goes in and what
// comes out, as api/openapi.yaml describes it. It imports nothing of ours.
//
// A number whose zero is a value of its own is a pointer, so that a missing
// field and a zero are told apart.
package wire

// Headers that the API adds to HTTP's own.
const (
	HeaderIdempotencyKey = "Idempotency-Key"
	HeaderIndex          = "Maitred-Index"
	HeaderStaleness      = "Maitred-Staleness-Ms"
)

// MaxPageSize is the largest limit that a list or a search takes.
const MaxPageSize = 500

// Page is one page of a list. The last page has no Next.
type Page[T any] struct {
	Items []T    `json:"items"`
	Next  string `json:"next,omitzero"`
}
