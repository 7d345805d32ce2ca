package access

import (
	"slices"
	"strconv"
	"strings"

	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/codec"
)

// Replay depends on these: change them only behind a new fsm.Version.
const (
	CodeSeconds    = 10 * 60
	CodeGuesses    = 5
	SessionSeconds = 30 * 24 * 60 * 60
	maxSessions    = 10
)

// Account is a guest who has proved that a phone number or an email address is theirs.
type Account struct {
	Number    uint64
	Address   string
	CreatedAt int64
	Sessions  []Session // oldest first
}

func (a *Account) Fields(c *codec.Codec) {
	codec.Uint(c, 1, &a.Number)
	codec.String(c, 2, &a.Address)
	codec.Int(c, 3, &a.CreatedAt)
	codec.List(c, 4, &a.Sessions)
}

// Session is one browser or app that a guest has signed in.
type Session struct {
	Hash      booking.Key
	ExpiresAt int64
}

func (s *Session) Fields(c *codec.Codec) {
	codec.Hash(c, 1, &s.Hash)
	codec.Int(c, 2, &s.ExpiresAt)
}

// A token's principal cannot contain a colon, so these prefixes never clash with one.
const (
	guestPrefix = "guest:"
	linkPrefix  = "link:"
)

// LinkPrincipal names whoever holds a reservation's link.
func LinkPrincipal(reservation uint64) string {
	return linkPrefix + strconv.FormatUint(reservation, 10)
}

// IsLink reports whether a principal is a link's.
func IsLink(principal string) bool { return strings.HasPrefix(principal, linkPrefix) }

// Principal names the guest in events, which therefore hold no address.
func (a *Account) Principal() string { return guestPrefix + strconv.FormatUint(a.Number, 10) }

// IsGuest reports whether a principal is an account's.
func IsGuest(principal string) bool { return strings.HasPrefix(principal, guestPrefix) }

// SignedIn reports whether an account, which may be nil, has this session and it has not expired.
func (a *Account) SignedIn(hash booking.Key, now int64) bool {
	matches := func(s Session) bool { return s.Hash == hash && now < s.ExpiresAt }
	return a != nil && slices.ContainsFunc(a.Sessions, matches)
}

// Begin adds a session, in place of the oldest if there are too many.
func (a *Account) Begin(hash booking.Key, now int64) {
	kept := a.Sessions[max(len(a.Sessions)+1-maxSessions, 0):]
	a.Sessions = append(kept, Session{Hash: hash, ExpiresAt: now + SessionSeconds})
}

// End removes a session.
func (a *Account) End(hash booking.Key) {
	a.Sessions = slices.DeleteFunc(a.Sessions, func(s Session) bool { return s.Hash == hash })
}

// SignIn is a code that was sent. It is kept for a day, because the limits on sending count it.
type SignIn struct {
	Number uint64
	// Nonce is the random part of its ID, so that nobody else can spend its guesses.
	Nonce uint64
	// Address is empty once the guest is erased. To and Client are keyed hashes
	// of the address and of who asked, which stay so that erasing resets no limit.
	Address    string
	To, Client booking.Key
	ByText     bool
	At         int64
	Guesses    int
	// UsedBy is a hash of the idempotency key of the request that gave the right code.
	UsedBy booking.Key
	// Long means that the code has twelve digits, and not eight.
	Long bool
	// FromReserve says which part of the cluster's budget paid for the code. RefilledAtMs is when that part
	// will be full again, if it pays for no more.
	FromReserve  bool
	RefilledAtMs int64
}

func (in *SignIn) Fields(c *codec.Codec) {
	codec.Uint(c, 1, &in.Number)
	codec.Uint(c, 2, &in.Nonce)
	codec.String(c, 3, &in.Address)
	codec.Hash(c, 4, &in.To)
	codec.Hash(c, 5, &in.Client)
	codec.Bool(c, 6, &in.ByText)
	codec.Int(c, 7, &in.At)
	codec.Int(c, 8, &in.Guesses)
	codec.Hash(c, 9, &in.UsedBy)
	codec.Bool(c, 10, &in.Long)
	codec.Bool(c, 11, &in.FromReserve)
	codec.Int(c, 12, &in.RefilledAtMs)
}

// Open reports whether the code of a sign-in, which may be nil, is still good.
func (in *SignIn) Open(now int64) bool { return in.OpenTo(booking.Key{}, now) }

// OpenTo is Open for a request that may be a retry of the one that used the code.
func (in *SignIn) OpenTo(request booking.Key, now int64) bool {
	return in != nil && in.Address != "" && now < in.At+CodeSeconds && in.Guesses < CodeGuesses &&
		(in.UsedBy == booking.Key{} || in.UsedBy == request)
}

// Note is what a venue has written about a guest.
type Note struct {
	Venue   uint32
	Address string
	Text    string
	// Edits counts the times that it was written.
	Edits uint64
	// CreatedAt is zero for a note of format 1.
	CreatedAt int64
}

func (n *Note) Fields(c *codec.Codec) {
	codec.Uint(c, 1, &n.Venue)
	codec.String(c, 2, &n.Address)
	codec.String(c, 3, &n.Text)
	codec.Uint(c, 4, &n.Edits)
	codec.Int(c, 5, &n.CreatedAt)
}
