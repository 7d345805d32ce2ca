package api

import (
	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/web"
)

func (s *Server) accessRoutes() []route {
	return []route{
		{"GET", "/v1/me", read, nil, func(r *request) error { return r.answer(fasthttp.StatusOK, s.service.Me(&r.call), nil) }},
		{"POST", "/v1/tokens", write, nil, s.issueToken},
		{"GET", "/v1/tokens", read, []string{"limit", "cursor"}, listOf(s.service.Tokens)},
		{"DELETE", "/v1/tokens/{id}", write, nil, byID(s.service.RevokeToken)},
		{"POST", "/v1/sign-ins", publicWrite, nil, s.sendCode},
		{"POST", "/v1/session", publicWrite, nil, s.signIn},
		{"DELETE", "/v1/session", write, nil, s.signOut},
		{"GET", "/v1/reservations/{id}/link", read, nil, func(r *request) error {
			link, err := s.service.Link(r.segment("id"))
			return r.answer(fasthttp.StatusOK, &link, err)
		}},
	}
}

func (s *Server) issueToken(r *request) error {
	var grant wire.Grant
	if err := r.decode(&grant); err != nil {
		return err
	}
	token, err := s.service.IssueToken(&r.call, &grant)
	if token.Token == "" {
		return r.answer(fasthttp.StatusOK, &token, err)
	}
	return r.answer(fasthttp.StatusCreated, &token, err)
}

func (s *Server) sendCode(r *request) error {
	// Else any site could have codes sent, and counted against each of its visitors.
	if r.fromStrangeSite(s.origins) {
		return refusal.New(refusal.Forbidden, "a page asks for codes only from this site, or one that --cors-origins names")
	}
	var to wire.Address
	if err := r.decode(&to); err != nil {
		return err
	}
	signIn, err := s.service.SendCode(&r.call, &to, r.client())
	return r.answer(fasthttp.StatusCreated, &signIn, err)
}

func (s *Server) signIn(r *request) error {
	var proof wire.Proof
	if err := r.decode(&proof); err != nil {
		return err
	}
	// Else another site could sign a visitor in to an account of its own.
	if proof.Cookie && !web.SameOrigin(r.http) {
		return crossSite()
	}
	session, err := s.service.SignIn(&r.call, &proof)
	if err == nil && proof.Cookie {
		web.Guest.SetCookie(r.http, session.Token)
		session.Token = ""
	}
	return r.answer(fasthttp.StatusCreated, &session, err)
}

func (s *Server) signOut(r *request) error {
	err := s.service.SignOut(&r.call)
	if err == nil {
		web.Guest.SetCookie(r.http, "")
	}
	return r.answerNothing(err)
}
