package access

import (
	"strings"
	"testing"

	"github.com/maitred/maitred/fsm/booking"
)

func TestALinkCannotBeFreedFromItsToken(t *testing.T) {
	signer, r, contact := NewSigner("key"), &booking.Reservation{Number: 7, OwnID: "mine", CreatedAt: 1}, &booking.Contact{}
	own, through := signer.Link(r, contact), signer.LinkThrough(3, r, contact)
	bare := strings.TrimSuffix(through, "-3")
	for text, want := range map[string]bool{
		own: true, through: true, bare: false, bare + "-4": false, bare + "-0": false, own + "-3": false, own + "-": false,
	} {
		if link, _ := ParseSecret(text); signer.Signed(link, r, contact) != want {
			t.Errorf("%s is wrongly judged", text)
		}
	}
	const sentByFormat1 = "m_7_P7P6HG3KY7CTTQVQOZGCWQ5RE4"
	if own != sentByFormat1 {
		t.Errorf("the guest's own link is %s, so those that were sent have stopped working", own)
	}
}
