package api

import (
	"strings"
	"testing"

	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/internal/browser"
)

func TestACookieIsSecureAnywhereButOnLoopback(t *testing.T) {
	for host, secure := range map[string]bool{"book.example.com": true, "10.0.0.1:8400": true, "localhost.example.com": true, "localhost:8400": false, "[::1]:8400": false} {
		ctx := new(fasthttp.RequestCtx)
		ctx.Request.Header.SetHost(host)
		browser.GuestCookie.Set(ctx, "secret")
		if head := ctx.Response.Header.String(); strings.Contains(head, "; secure") != secure || strings.Contains(head, "__Host-") != secure {
			t.Errorf("%s gets %s", host, head)
		}
	}
}

func TestCORSIsOffUntilOriginsAreNamed(t *testing.T) {
	ctx := new(fasthttp.RequestCtx)
	ctx.Request.Header.Set("Origin", namedOrigin)
	withCORS(nil, func(*fasthttp.RequestCtx) {})(ctx)
	if head := ctx.Response.Header.String(); strings.Contains(head, "Access-Control") {
		t.Errorf("with no origins: %s", head)
	}

	c := shared(t)
	for node := range 3 {
		headers := c.on(node).header("Origin", namedOrigin).post("/v1/restaurants", luigis()).is(201).headers
		c.equal("the allowed origin", headers.Get("Access-Control-Allow-Origin"), namedOrigin)
		c.equal("cookies allowed", headers.Get("Access-Control-Allow-Credentials"), "")
	}
	other := c.public().header("Origin", namedOrigin+".example.net")
	c.equal("another origin", other.get("/healthz").headers.Get("Access-Control-Allow-Origin"), "")
	other.call("OPTIONS", "/v1/reservations", nil).refused("method_not_allowed")

	ctx.Request.Header.SetMethod("OPTIONS")
	withCORS([]browser.Origin{namedOrigin}, nil)(ctx)
	if head := ctx.Response.Header.String(); !strings.Contains(head, " 204 ") || !strings.Contains(head, "Idempotency-Key") {
		t.Errorf("the preflight: %s", head)
	}
}

func TestAnOriginMustBeOneThatABrowserSends(t *testing.T) {
	for text, good := range map[string]bool{
		namedOrigin: true, "http://localhost:3000": true, "*": false, "null": false, "book.example.com": false,
		namedOrigin + "/": false, "https://*.example.com": false, "https://Book.example.com": false,
	} {
		if err := new(browser.Origin).UnmarshalText([]byte(text)); (err == nil) != good {
			t.Errorf("%q: %v", text, err)
		}
	}
}
