package api

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/web"
)

// sessionCookie returns the secret in the cookie, if any. A browser sends that
// whoever wrote the page, so only our own pages may change things with it.
func (r *request) sessionCookie() ([]byte, error) {
	// The tablet follows the stream, and an EventSource can send no token. No other route takes the staff's cookie.
	if staff := web.Staff.Cookie(r.http); len(staff) > 0 && r.operation == "GET /v1/events/stream" {
		return staff, nil
	}
	secret := web.Guest.Cookie(r.http)
	if len(secret) > 0 && !r.http.IsGet() && !web.SameOrigin(r.http) {
		return nil, crossSite()
	}
	return secret, nil
}

// fromStrangeSite reports whether a page that is neither ours nor named sent the request.
// CORS hides only the answer from such a page.
func (r *request) fromStrangeSite(named []Origin) bool {
	origin := Origin(r.http.Request.Header.Peek(fasthttp.HeaderOrigin))
	return origin != "" && !web.SameOrigin(r.http) && !slices.Contains(named, origin)
}

func crossSite() error {
	return refusal.New(refusal.Forbidden, "a session cookie changes things only from this site's own pages; elsewhere, send Authorization")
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
