package api

import (
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/fsm/access"
	"github.com/maitred/maitred/fsm/booking"
)

// Browsers take a cookie with this prefix only over HTTPS, and only for the host that set it.
const (
	secureCookie   = "__Host-maitred"
	loopbackCookie = "maitred"
)

// cookieName chooses by the host, since a node cannot tell whether a proxy added TLS.
func (r *request) cookieName() string {
	host := (&url.URL{Host: string(r.http.Host())}).Hostname()
	if address, err := netip.ParseAddr(host); host == "localhost" || err == nil && address.IsLoopback() {
		return loopbackCookie
	}
	return secureCookie
}

// setSessionCookie removes the cookie if there is no secret.
func (r *request) setSessionCookie(secret string) {
	var cookie fasthttp.Cookie
	cookie.SetKey(r.cookieName())
	cookie.SetValue(secret)
	cookie.SetPath("/")
	cookie.SetHTTPOnly(true)
	cookie.SetSameSite(fasthttp.CookieSameSiteLaxMode)
	cookie.SetSecure(r.cookieName() == secureCookie)
	if cookie.SetMaxAge(access.SessionSeconds); secret == "" {
		cookie.SetMaxAge(-1)
	}
	r.http.Response.Header.SetCookie(&cookie)
}

// sessionCookie returns the secret in the cookie, if any. A browser sends that
// whoever wrote the page, so only our own pages may change things with it.
func (r *request) sessionCookie() ([]byte, error) {
	secret := r.http.Request.Header.Cookie(r.cookieName())
	if len(secret) > 0 && !r.http.IsGet() && !r.sameOrigin() {
		return nil, crossSite()
	}
	return secret, nil
}

// sameOrigin goes by headers that no page can set. A request that has neither is not trusted.
func (r *request) sameOrigin() bool {
	if site := r.http.Request.Header.Peek("Sec-Fetch-Site"); len(site) > 0 {
		return string(site) == "same-origin"
	}
	origin, err := url.Parse(string(r.http.Request.Header.Peek(fasthttp.HeaderOrigin)))
	return err == nil && origin.Host != "" && origin.Host == string(r.http.Host())
}

// fromStrangeSite reports whether a page that is neither ours nor named sent the request.
// CORS hides only the answer from such a page.
func (r *request) fromStrangeSite(named []Origin) bool {
	origin := Origin(r.http.Request.Header.Peek(fasthttp.HeaderOrigin))
	return origin != "" && !r.sameOrigin() && !slices.Contains(named, origin)
}

func crossSite() error {
	return booking.Refuse(booking.Forbidden, "a session cookie changes things only from this site's own pages; elsewhere, send Authorization")
}

// Origin is a site whose scripts may call the API, such as https://book.example.com.
type Origin string

// UnmarshalText refuses what no browser would send, and so could never match.
func (o *Origin) UnmarshalText(text []byte) error {
	u, err := url.Parse(string(text))
	if err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Hostname() == "" || strings.Contains(u.Host, "*") ||
		string(text) != u.Scheme+"://"+strings.ToLower(u.Host) {
		return fmt.Errorf("%q is not an origin such as https://book.example.com: name each one, in lower case and without a path", text)
	}
	*o = Origin(text)
	return nil
}

// withCORS lets the named origins call with tokens. It never lets them use cookies.
func withCORS(origins []Origin, next fasthttp.RequestHandler) fasthttp.RequestHandler {
	if len(origins) == 0 {
		return next
	}
	return func(ctx *fasthttp.RequestCtx) {
		origin, header := Origin(ctx.Request.Header.Peek(fasthttp.HeaderOrigin)), &ctx.Response.Header
		named := slices.Contains(origins, origin)
		if named && ctx.IsOptions() {
			ctx.SetStatusCode(fasthttp.StatusNoContent)
			header.Set(fasthttp.HeaderAccessControlAllowMethods, "GET, POST, PUT, PATCH, DELETE")
			header.Set(fasthttp.HeaderAccessControlAllowHeaders, "Authorization, Content-Type, Idempotency-Key, If-Match, Last-Event-ID")
			header.Set(fasthttp.HeaderAccessControlMaxAge, "7200")
		} else {
			next(ctx)
		}
		if header.Add(fasthttp.HeaderVary, fasthttp.HeaderOrigin); named {
			header.Set(fasthttp.HeaderAccessControlAllowOrigin, string(origin))
			header.Set(fasthttp.HeaderAccessControlExposeHeaders, "ETag, Retry-After, Maitred-Index, Maitred-Staleness-Ms")
		}
	}
}
