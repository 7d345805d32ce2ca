package service

import (
	"crypto/sha256"
	"crypto/subtle"
	"time"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/access"
	"github.com/maitred/maitred/internal/refusal"
)

// Caller is who is calling. The zero value is the public.
type Caller struct {
	Role      access.Role
	Principal string
	venues    []string
	// address is the one that a guest has shown to be theirs.
	address string
	// secret is what was presented. The admin token of the environment leaves none.
	secret     access.Secret
	credential *access.Credential
}

// Itself is the service acting on a provider's word, under a name that history shows.
func Itself(name string) Caller { return Caller{Role: access.Admin, Principal: "service:" + name} }

func unauthorized() *refusal.Refusal {
	return refusal.New(refusal.Unauthorized, "send a valid token as Authorization: Bearer TOKEN, or sign in again")
}

// Present takes a caller's token, session or link, and refuses one that cannot
// be any. Authorize judges it, once the node's state is as fresh as it will be.
func (s *Service) Present(call *Call, text []byte) error {
	hash := sha256.Sum256(text)
	if len(text) > 0 && subtle.ConstantTimeCompare(hash[:], s.adminHash[:]) == 1 {
		call.Caller = Caller{Role: access.Admin, Principal: access.AdminPrincipal}
		return nil
	}
	secret, ok := access.ParseSecret(string(text))
	if !ok {
		return unauthorized()
	}
	call.Caller = Caller{secret: secret}
	return nil
}

// Authorize finds out who is calling, and whether they may carry out an
// operation on the venue or reservation with an ID. Every use case comes after it.
func (s *Service) Authorize(call *Call, operation Operation, id string) error {
	p := permissions[operation]
	// A guest gains nothing where the public may go, and checking would wait for apply.
	if kind := call.secret.Kind; kind == access.TokenSecret || kind != "" && p.roles&public == 0 {
		if err := s.identify(call, p); err != nil {
			return err
		}
	}
	if refused := call.may(operation, id); refused != nil {
		return refused
	}
	if p.of != ofReservation || call.Role == access.Admin {
		return nil
	}
	return s.caughtUpIfNeeded(call, refusal.NotFound, func() error {
		found, err := s.find(id)
		if err == nil && !s.sees(call, found) {
			return noReservation()
		}
		return err
	})
}

// sees reports whether a reservation is the caller's to act on.
func (s *Service) sees(call *Call, found fsm.Result) bool {
	switch call.Role {
	case access.Admin, access.Payments:
		return true
	case access.Manager, access.Host:
		return call.reaches(found.Venue.ID)
	case access.Partner, access.Guest:
		return found.Reservation.Request.Principal == call.Principal || found.Contact.Has(call.address)
	case access.Link:
		return s.opens(call.secret, found)
	}
	return false
}

func (s *Service) opens(link access.Secret, found fsm.Result) bool {
	return subtle.ConstantTimeCompare([]byte(link.Text()), []byte(s.signer.Link(found.Reservation, found.Contact))) == 1
}

func (s *Service) identify(call *Call, p permission) error {
	if p.of == ofCluster || call.DryRun {
		if _, err := s.Prepare(call, Freshness{Strong: true}); err != nil {
			return err
		}
	}
	look := func() error { return s.lookUp(call) }
	if call.secret.Kind == access.TokenSecret && s.node.State().Token(call.secret.Number) != nil {
		return look() // A token never comes back to life, so a newer state would refuse it too.
	}
	if p.of == ofNode || p.roles&public != 0 {
		// These answer without a quorum, so a token that may be new gets only a moment to arrive.
		_ = s.node.CatchUp(time.Now().Add(time.Second))
		return look()
	}
	return s.caughtUpIfNeeded(call, refusal.Unauthorized, look)
}

// caughtUpIfNeeded looks for something that this node may not have heard of yet.
func (s *Service) caughtUpIfNeeded(call *Call, missing refusal.Code, look func() error) error {
	err := look()
	if !hasCode(err, missing) || call.caughtUp {
		return err
	}
	if _, err := s.Prepare(call, Freshness{Strong: true}); err != nil {
		return err
	}
	return look()
}

// lookUp judges the call's secret by this node's state.
func (s *Service) lookUp(call *Call) (err error) {
	secret := call.secret
	caller := Caller{secret: secret}
	switch secret.Kind {
	case access.TokenSecret:
		if t := s.node.State().Token(secret.Number); t.Live(s.now()) && t.Hash == secret.Hash() {
			caller.Role, caller.Principal, caller.venues, caller.credential = t.Role, t.Principal, t.Venues, &access.Credential{Token: t.Number}
		}
	case access.SessionSecret:
		var account *access.Account
		err = s.node.State().View(func(state *fsm.State) { account = state.Account(secret.Number) })
		if account.SignedIn(secret.Hash(), s.now()) {
			caller.Role, caller.Principal, caller.address = access.Guest, account.Principal(), account.Address
			caller.credential = &access.Credential{Account: account.Number, Session: secret.Hash()}
		}
	case access.LinkSecret:
		err = s.node.State().View(func(state *fsm.State) {
			if r := state.Outline(secret.Number); r != nil && s.opens(secret, state.Describe(r)) {
				caller.Role, caller.Principal = access.Link, access.LinkPrincipal(secret.Number)
			}
		})
	}
	if call.Caller = caller; err == nil && caller.Role == access.Public {
		return unauthorized()
	}
	return err
}

// Me describes the caller.
func (s *Service) Me(call *Call) wire.Caller {
	return wire.Caller{Role: call.Role.String(), Principal: call.Principal, Venues: call.venues, Address: addressDocument(call.address)}
}

// Link returns the secret that manages one reservation.
func (s *Service) Link(id string) (wire.Link, error) {
	found, err := s.find(id)
	if err != nil {
		return wire.Link{}, err
	}
	if found.Reservation.Erased {
		return wire.Link{}, refusal.New(refusal.NotFound, "this reservation's guest has been erased or forgotten, so it has no link")
	}
	return wire.Link{Token: s.signer.Link(found.Reservation, found.Contact)}, nil
}
