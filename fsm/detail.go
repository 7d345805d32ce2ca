package fsm

// Package words fills in Refusal.Detail for the callers that still read it.
import _ "github.com/maitred/maitred/internal/words"
