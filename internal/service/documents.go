package service

import (
	"time"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm/booking"
)

// AddressDocument returns a stored address as a phone or an email.
func AddressDocument(address string) wire.Address {
	if booking.IsE164(address) {
		return wire.Address{Phone: address}
	}
	return wire.Address{Email: address}
}

// InUTC formats an instant that belongs to no venue. Zero stands for none, and gives "".
func InUTC(at int64) string {
	if at == 0 {
		return ""
	}
	return time.Unix(at, 0).UTC().Format(time.RFC3339)
}
