package access

import (
	"strings"
	"testing"

	"github.com/maitred/maitred/fsm/booking"
)

func TestALinkCannotBeFreedFromItsToken(t *testing.T) {
	signer, r, contact := NewSigner("key"), &booking.Reservation{Number: 7, OwnID: "mine", CreatedAt: 1}, &booking.Contact{}
	tokens := map[uint64]*Token{3: {Number: 3, Hash: booking.Key{3}}, 4: {Number: 4, Hash: booking.Key{4}}}
	own, through := signer.Link(r, contact), signer.LinkThrough(tokens[3], r, contact)
	bare := strings.TrimSuffix(through, "-3")
	for text, want := range map[string]bool{
		own: true, through: true, bare: false, bare + "-4": false, bare + "-0": false, own + "-3": false, own + "-": false,
		own + "-5": false,
	} {
		if link, _ := ParseSecret(text); signer.Signed(link, tokens[link.Through()], r, contact) != want {
			t.Errorf("%s is wrongly judged", text)
		}
	}
	const sentByFormat1 = "m_7_P7P6HG3KY7CTTQVQOZGCWQ5RE4"
	if own != sentByFormat1 {
		t.Errorf("the guest's own link is %s, so those that were sent have stopped working", own)
	}
}

// A restore forgets the tokens issued since its backup, and gives out their numbers again.
func TestALinkDoesNotPassToAnotherTokenWithTheSameNumber(t *testing.T) {
	signer, r, contact := NewSigner("key"), &booking.Reservation{Number: 7, OwnID: "mine", CreatedAt: 1}, &booking.Contact{}
	link, _ := ParseSecret(signer.LinkThrough(&Token{Number: 3, Hash: booking.Key{1}}, r, contact))
	if signer.Signed(link, nil, r, contact) || signer.Signed(link, &Token{Number: 3, Hash: booking.Key{2}}, r, contact) {
		t.Error("the link outlasts its token")
	}
}
