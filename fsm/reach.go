package fsm

import (
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/outbox"
)

// Reaches reports whether a message to a guest would be sent, by text or by mail.
func (s *State) Reaches(contact *booking.Contact) bool {
	return s.reaches(outbox.Text, addressOf(contact, outbox.Text)) || s.reaches(outbox.Mail, addressOf(contact, outbox.Mail))
}
