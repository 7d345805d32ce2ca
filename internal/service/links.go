package service

import (
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/access"
	"github.com/maitred/maitred/internal/refusal/reason"
)

// LinkFor returns a reservation's link, and when it expires. The link of a caller who came with a token, or with
// a link that a token fetched, lasts no longer than that token.
func (call *Call) LinkFor(found fsm.Result) (link string, expiresAt int64) {
	var through uint64
	if call.credential != nil {
		through = call.credential.Token
	}
	expiresAt = access.LinkExpiry(found.Reservation)
	if token := call.Node.State().Token(through); token != nil && token.ExpiresAt != 0 {
		expiresAt = min(expiresAt, token.ExpiresAt)
	}
	return call.Signer.LinkThrough(through, found.Reservation, found.Contact), expiresAt
}

// linkHolder returns the caller who has a link. Only the holder of a genuine one learns why it has ended.
func (call *Call) linkHolder(link access.Secret) (Caller, error) {
	var genuine bool
	var expiresAt int64
	err := call.View(func(state *fsm.State) {
		if r := state.Outline(link.Number); r != nil {
			genuine, expiresAt = call.Signer.Signed(link, r, state.Contact(r.Number)), access.LinkExpiry(r)
		}
	})
	nobody, through := Caller{Secret: link}, link.Through()
	switch {
	case err != nil || !genuine:
		return nobody, err
	case call.Now() >= expiresAt:
		return nobody, reason.LinkExpired(access.LinkDays)
	case through != 0 && !call.Node.State().Token(through).Live(call.Now()):
		return nobody, reason.LinkWithdrawn()
	}
	holder := Caller{Secret: link, Role: access.Link, Principal: access.LinkPrincipal(link.Number)}
	if through != 0 {
		holder.credential = &access.Credential{Token: through}
	}
	return holder, nil
}
