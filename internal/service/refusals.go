package service

import (
	"errors"

	"github.com/maitred/maitred/internal/refusal"
)

// AsError converts a refusal that may be nil. Returning it as it is would give an error that is not nil.
func AsError(refused *refusal.Refusal) error {
	if refused == nil {
		return nil
	}
	return refused
}

// HasCode reports whether an error is a refusal with a code.
func HasCode(err error, code refusal.Code) bool {
	refused, ok := errors.AsType[*refusal.Refusal](err)
	return ok && refused.Code == code
}
