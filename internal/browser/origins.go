package browser

import (
	"bytes"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/internal/refusal/reason"
)

// Origin is a site whose scripts may call the API, such as https://book.example.com.
type Origin string

// UnmarshalText refuses what no browser would send, and so could never match.
func (o *Origin) UnmarshalText(text []byte) error {
	u, err := url.Parse(string(text))
	isWeb := err == nil && (u.Scheme == "https" || u.Scheme == "http") && u.Hostname() != ""
	if !isWeb || strings.Contains(u.Host, "*") || string(text) != u.Scheme+"://"+strings.ToLower(u.Host) {
		return fmt.Errorf("%q is not an origin such as https://book.example.com: "+
			"name each one, in lower case and without a path", text)
	}
	*o = Origin(text)
	return nil
}

// OriginOf returns the site whose page sent a request, or nothing if no page did.
func OriginOf(ctx *fasthttp.RequestCtx) Origin {
	return Origin(ctx.Request.Header.Peek(fasthttp.HeaderOrigin))
}

// SameOrigin reports whether one of our own pages sent a request. It goes by
// headers that no page can set, and does not trust a request that has neither.
func SameOrigin(ctx *fasthttp.RequestCtx) bool {
	if site := ctx.Request.Header.Peek("Sec-Fetch-Site"); len(site) > 0 {
		return string(site) == "same-origin"
	}
	origin, err := url.Parse(string(OriginOf(ctx)))
	return err == nil && origin.Host != "" && origin.Host == string(ctx.Host())
}

// FromUnknownSite reports whether a page that is neither ours nor of a named site sent a request.
// CORS lets such a page send it, and only hides the answer.
func FromUnknownSite(ctx *fasthttp.RequestCtx, named []Origin) bool {
	origin := OriginOf(ctx)
	return origin != "" && !SameOrigin(ctx) && !slices.Contains(named, origin)
}

// CrossSite refuses a change that another site's page asks for with our cookie.
func CrossSite() error {
	return reason.CookieFromOtherSite()
}

// WantsPage reports whether a request comes from a browser that is opening a page.
func WantsPage(ctx *fasthttp.RequestCtx) bool {
	return bytes.Contains(ctx.Request.Header.Peek(fasthttp.HeaderAccept), []byte("text/html"))
}
