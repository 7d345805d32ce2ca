package access

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"

	"github.com/maitred/maitred/fsm/booking"
)

// Kind is a secret's prefix. It tells a node what the secret is, and lets a scanner recognise a leaked one.
type Kind string

const (
	TokenSecret   Kind = "mtoken"
	SessionSecret Kind = "msession"
	LinkSecret    Kind = "m" // A text message has little room.
)

// Secret is what a caller sends as a bearer token. It carries the number of its token, account or
// reservation, so finding that needs no index.
type Secret struct {
	Kind   Kind
	Number uint64
	Proof  string
}

// Text returns the secret as its holder sees it.
func (s Secret) Text() string {
	return string(s.Kind) + "_" + strconv.FormatUint(s.Number, 36) + "_" + s.Proof
}

// Hash returns the form in which a proof is stored. Proofs are random and long, so a fast hash is enough.
func (s Secret) Hash() booking.Key { return booking.NewKey(s.Proof) }

// ParseSecret is the reverse of Text.
func ParseSecret(text string) (Secret, bool) {
	kind, rest, _ := strings.Cut(text, "_")
	digits, proof, _ := strings.Cut(rest, "_")
	number, err := strconv.ParseUint(digits, 36, 64)
	s := Secret{Kind(kind), number, proof}
	known := s.Kind == TokenSecret || s.Kind == SessionSecret || s.Kind == LinkSecret
	return s, known && err == nil && number > 0 && proof != ""
}

// Signer derives codes and links. The outbox sends them later, and links more than once, so storing
// their hashes would not do. Every node has the same key.
type Signer struct{ key []byte }

// NewSigner returns the signer with a key.
func NewSigner(key string) Signer { return Signer{[]byte(key)} }

// Sign returns a keyed hash of some parts. Only the last part may contain a zero byte.
func (s Signer) Sign(purpose string, parts ...string) booking.Key {
	mac := hmac.New(sha256.New, s.key)
	mac.Write([]byte("maitred " + purpose + "\x00" + strings.Join(parts, "\x00")))
	return booking.Key(mac.Sum(nil))
}

// Code returns the digits that complete a sign-in.
func (s Signer) Code(in *SignIn) string {
	sum := s.Sign("code", strconv.FormatUint(in.Number, 10), strconv.FormatUint(in.Nonce, 10), in.Address)
	if in.Long {
		return fmt.Sprintf("%012d", binary.BigEndian.Uint64(sum[:])%1e12)
	}
	return fmt.Sprintf("%08d", binary.BigEndian.Uint64(sum[:])%1e8)
}
