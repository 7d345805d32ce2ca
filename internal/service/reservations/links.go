package reservations

import (
	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/service"
)

// Link returns the secret that manages one reservation.
func Link(call *service.Call, id string) (wire.Link, error) {
	found, err := call.Find(id)
	if err != nil {
		return wire.Link{}, err
	}
	if found.Reservation.Erased {
		return wire.Link{}, reason.NoLinkAfterErasure()
	}
	link, expiresAt := call.LinkFor(found)
	return wire.Link{Token: link, ExpiresAt: service.InUTC(expiresAt)}, nil
}
