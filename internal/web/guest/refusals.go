package guest

import (
	"errors"

	"github.com/maitred/maitred/internal/service/reservations"
)

// alternatives are the open times nearest to one that was refused.
func alternatives(err error) []reservations.OpenTime {
	if more, ok := errors.AsType[*reservations.Explained](err); ok {
		return more.Alternatives
	}
	return nil
}
