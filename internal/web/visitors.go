package web

import (
	"net/netip"
	"net/url"

	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/fsm/access"
	"github.com/maitred/maitred/internal/refusal"
)

// Visitor is where a section finds a credential. Guests and staff have a cookie
// each, so a host who books a table elsewhere does so as a guest.
type Visitor int

const (
	// Anyone shows no credential.
	Anyone Visitor = iota
	// Guest has a session in the cookie that the API also takes.
	Guest
	// Staff has a token in a cookie that only pages take.
	Staff
	// LinkHolder has a booking's link as the path's {link}.
	LinkHolder
)

const staffSignInPath = "/staff/sign-in"

func (v Visitor) signInPath() string {
	if v == Staff {
		return staffSignInPath
	}
	return "/sign-in"
}

// cookieName chooses by the host, since a node cannot tell whether a proxy added TLS.
// Browsers take a __Host- cookie only over HTTPS, and only for the host that set it.
func (v Visitor) cookieName(ctx *fasthttp.RequestCtx) (name string, secure bool) {
	if name = "maitred"; v == Staff {
		name = "maitred-staff"
	}
	host := (&url.URL{Host: string(ctx.Host())}).Hostname()
	if address, err := netip.ParseAddr(host); host == "localhost" || err == nil && address.IsLoopback() {
		return name, false
	}
	return "__Host-" + name, true
}

// Cookie returns the secret in the visitor's cookie, if any.
func (v Visitor) Cookie(ctx *fasthttp.RequestCtx) []byte {
	name, _ := v.cookieName(ctx)
	return fasthttp.AppendUnquotedArg(nil, ctx.Request.Header.Cookie(name))
}

// SetCookie removes the cookie if there is no secret.
func (v Visitor) SetCookie(ctx *fasthttp.RequestCtx, secret string) {
	var cookie fasthttp.Cookie
	name, secure := v.cookieName(ctx)
	cookie.SetKey(name)
	cookie.SetValue(url.QueryEscape(secret)) // The admin token may be any text.
	cookie.SetPath("/")
	cookie.SetHTTPOnly(true)
	cookie.SetSameSite(fasthttp.CookieSameSiteLaxMode)
	cookie.SetSecure(secure)
	if cookie.SetMaxAge(access.SessionSeconds); secret == "" {
		cookie.SetMaxAge(-1)
	}
	ctx.Response.Header.SetCookie(&cookie)
}

// SameOrigin goes by headers that no page can set. A request that has neither is not trusted.
func SameOrigin(ctx *fasthttp.RequestCtx) bool {
	if site := ctx.Request.Header.Peek("Sec-Fetch-Site"); len(site) > 0 {
		return string(site) == "same-origin"
	}
	origin, err := url.Parse(string(ctx.Request.Header.Peek(fasthttp.HeaderOrigin)))
	return err == nil && origin.Host != "" && origin.Host == string(ctx.Host())
}

func (r *Request) secret() []byte {
	switch r.page.section.Visitor {
	case Staff:
		return Staff.Cookie(r.HTTP)
	case Guest:
		return only(access.SessionSecret, string(Guest.Cookie(r.HTTP)))
	case LinkHolder:
		return only(access.LinkSecret, r.Segment("link"))
	}
	return nil
}

// only counts anything else as no credential, so that a damaged cookie does not bar the way to signing in.
func only(kind access.Kind, text string) []byte {
	if secret, ok := access.ParseSecret(text); ok && secret.Kind == kind {
		return []byte(text)
	}
	return nil
}

func staffSignIn() Section {
	form := func(r *Request) error { return r.Render("staff-sign-in", "Staff sign-in", r.Next("")) }
	return Section{Files: files, Visitor: Staff, Routes: []Route{
		{Method: "GET", Path: staffSignInPath, Reads: Local, Handle: form},
		// An operator must get in while there is no leader.
		{Method: "POST", Path: staffSignInPath, Reads: Local, Handle: func(r *Request) error {
			svc, token := r.page.site.service, r.Value("token")
			err := svc.Present(r.Call, []byte(token))
			if err == nil {
				err = svc.Authorize(r.Call, "GET /v1/cluster", "")
			}
			home := "/operate"
			switch r.Call.Role {
			case access.Admin, access.Manager, access.Host:
				home = "/staff"
			case access.Operator:
			default:
				if code := CodeOf(err); code != refusal.Unauthorized && code != refusal.Forbidden {
					return err
				}
				r.Refused(refusal.New(refusal.Forbidden, "that is not a staff token, or it has expired or been revoked; ask your manager for another"))
				return form(r)
			}
			Staff.SetCookie(r.HTTP, token)
			return r.Redirect(r.Next(home))
		}},
		{Method: "POST", Path: "/staff/sign-out", Reads: Local, Handle: func(r *Request) error {
			Staff.SetCookie(r.HTTP, "")
			return r.Redirect(staffSignInPath)
		}},
	}}
}
