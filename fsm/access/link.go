package access

import (
	"crypto/subtle"
	"encoding/base32"
	"strconv"
	"strings"

	"github.com/maitred/maitred/fsm/booking"
)

// LinkDays is how long a link works after its reservation's end. That leaves time to look up a fee or a refund.
const LinkDays = 30

// LinkExpiry returns when a reservation's links stop working. It moves with the reservation.
func LinkExpiry(r *booking.Reservation) int64 { return r.End + LinkDays*24*60*60 }

// Link returns the guest's own secret for managing one reservation, which messages carry. It depends on the
// phone and the email, so correcting a mistyped one shuts out whoever was sent the link.
func (s Signer) Link(r *booking.Reservation, contact *booking.Contact) string {
	return s.LinkThrough(nil, r, contact)
}

// LinkThrough is Link for a caller with a token. The link names that token, and is valid only while the token is.
// A nil token gives the guest's own link.
func (s Signer) LinkThrough(token *Token, r *booking.Reservation, contact *booking.Contact) string {
	if r.Erased {
		return ""
	}
	var suffix string
	signed := []string{r.ID(), strconv.FormatInt(r.CreatedAt, 10), contact.Phone, contact.Mailbox()}
	if token != nil {
		// The number would not be enough, because after a restore it can be given to another token.
		suffix, signed = "-"+strconv.FormatUint(token.Number, 36), append(signed, string(token.Hash[:]))
	}
	sum := s.Sign("link", signed...)
	proof := base32.StdEncoding.WithPadding(base32.NoPadding).EncodeToString(sum[:])
	return Secret{LinkSecret, r.Number, proof + suffix}.Text()
}

// Through returns the number of the token that a link names, or zero.
func (s Secret) Through() uint64 {
	_, digits, _ := strings.Cut(s.Proof, "-")
	token, _ := strconv.ParseUint(digits, 36, 64)
	return token
}

// Signed reports whether a link was made for a reservation with these details, through the token that it names.
// The caller still has to check that neither has expired, and that the token is not revoked.
func (s Signer) Signed(link Secret, token *Token, r *booking.Reservation, contact *booking.Contact) bool {
	return subtle.ConstantTimeCompare([]byte(link.Text()), []byte(s.LinkThrough(token, r, contact))) == 1
}
