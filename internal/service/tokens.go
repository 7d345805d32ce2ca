package service

import (
	"cmp"
	"crypto/rand"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/access"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/rules"
)

const maxTokenVenues = 100

// IssueToken makes a token. Its secret is not kept, so the answer to a repeated key has none.
func (s *Service) IssueToken(call *Call, grant *wire.Grant) (wire.Token, error) {
	request := call.request("issue token", "", grant)
	token, refused := parseGrant(grant)
	if refused != nil {
		return wire.Token{}, refused
	}
	if err := s.mayIssue(call, token); err != nil {
		return wire.Token{}, err
	}
	secret := access.Secret{Kind: access.TokenSecret, Proof: rand.Text()}
	token.Hash, token.Principal = secret.Hash(), cmp.Or(token.Principal, newID("p", booking.Request{}))
	result, err := s.write(call, request, func(command *fsm.Command) *refusal.Refusal {
		if command.Issue = token; grant.ExpiresAt != "" && token.ExpiresAt <= s.now() {
			return refusal.New(refusal.Past, "expires_at has passed")
		}
		return nil
	})
	if err != nil {
		return wire.Token{}, err
	}
	doc := tokenDocument(result.Token)
	if secret.Number = result.Token.Number; result.Token.Hash == token.Hash {
		doc.Token = secret.Text()
	}
	return doc, nil
}

func parseGrant(grant *wire.Grant) (*access.Token, *refusal.Refusal) {
	var c rules.Check
	role, ok := access.ParseRole(grant.Role)
	if !ok {
		c.Fail("role must be admin, operator, manager, host, partner or payments")
	}
	if role.AtVenues() != (len(grant.Venues) > 0) {
		c.Fail("a manager or a host needs venues, and no other role takes any")
	}
	c.Count("venues", len(grant.Venues), maxTokenVenues)
	for _, id := range grant.Venues {
		c.ID("venues", id)
	}
	if grant.Principal != "" {
		c.ID("principal", grant.Principal)
	}
	token := &access.Token{
		Role: role, Principal: grant.Principal, Name: c.Text("name", grant.Name, 100),
		Venues: slices.Compact(slices.Sorted(slices.Values(grant.Venues))),
	}
	if grant.ExpiresAt != "" {
		expiry, err := time.Parse(time.RFC3339, grant.ExpiresAt)
		if token.ExpiresAt = expiry.Unix(); err != nil || expiry.UTC().Year() > 9999 {
			c.Fail("expires_at must be an instant such as 2027-06-30T00:00:00Z")
		}
	}
	return token, c.Refusal
}

// manages reports whether a token is the caller's to issue, see and revoke.
func (call *Call) manages(token *access.Token) bool {
	return call.can(manageAnyRole, "") || token.Role == access.Host && token.Within(call.venues)
}

// mayIssue lets a manager name only a principal that is already one of their own hosts.
func (s *Service) mayIssue(call *Call, token *access.Token) error {
	if !call.manages(token) {
		return refusal.New(refusal.Forbidden, "a manager issues only hosts' tokens, for the manager's own venues")
	}
	if token.Principal == "" || call.can(manageAnyRole, "") {
		return nil
	}
	return s.caughtUpIfNeeded(call, refusal.Forbidden, func() error {
		var others []*access.Token
		err := s.node.State().View(func(state *fsm.State) { others = state.TokensOf(token.Principal) })
		if err == nil && (len(others) == 0 || slices.ContainsFunc(others, func(t *access.Token) bool { return !call.manages(t) })) {
			return refusal.New(refusal.Forbidden, "principal must be that of one of your hosts; leave it out for a new one")
		}
		return err
	})
}

// Tokens lists the tokens that the caller manages, live or not, in order of issue.
func (s *Service) Tokens(call *Call, paging Paging) (page wire.Page[wire.Token]) {
	for number := range s.tokensNear(call, paging.After) {
		switch token := s.node.State().Token(number); {
		case token == nil:
			return page
		case !call.manages(token):
		case endsBefore(&page, paging, number):
			return page
		default:
			page.Items = append(page.Items, tokenDocument(token))
		}
	}
	return page
}

// tokensNear yields the numbers of the tokens that the caller might manage. An admin's go on past the last.
func (s *Service) tokensNear(call *Call, after uint64) iter.Seq[uint64] {
	if call.can(manageAnyRole, "") {
		return between(after+1, math.MaxInt64)
	}
	var lists []iter.Seq[uint64]
	for _, id := range call.venues {
		lists = append(lists, s.node.State().TokensAt(id, after))
	}
	return merged(lists)
}

// RevokeToken ends a token. Its principal keeps its reservations and keys.
func (s *Service) RevokeToken(call *Call, id string) error {
	number, _ := strconv.ParseUint(strings.TrimPrefix(id, "t"), 10, 64)
	err := s.caughtUpIfNeeded(call, refusal.NotFound, func() error {
		if token := s.node.State().Token(number); token == nil || tokenID(token) != id || !call.manages(token) {
			return refusal.New(refusal.NotFound, "there is no token with this ID")
		}
		return nil
	})
	if err != nil {
		return err
	}
	_, err = s.send(call, call.request("revoke token", id, nil), fsm.Command{Revoke: number})
	return err
}

func tokenID(token *access.Token) string { return "t" + strconv.FormatUint(token.Number, 10) }

func tokenDocument(t *access.Token) wire.Token {
	return wire.Token{
		ID: tokenID(t), IssuedBy: t.IssuedBy, CreatedAt: inUTC(t.CreatedAt), RevokedAt: inUTC(t.RevokedAt),
		Grant: wire.Grant{Role: t.Role.String(), Venues: t.Venues, Principal: t.Principal, Name: t.Name, ExpiresAt: inUTC(t.ExpiresAt)},
	}
}

// inUTC words an instant that belongs to no venue. Zero is none.
func inUTC(at int64) string {
	if at == 0 {
		return ""
	}
	return time.Unix(at, 0).UTC().Format(time.RFC3339)
}
