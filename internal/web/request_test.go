package web

import (
	"net/url"
	"strings"
	"testing"

	"github.com/valyala/fasthttp"
)

func FuzzNextStaysOnThisSite(f *testing.F) {
	for _, next := range []string{"/bookings?show=past", "//example.com", `/\example.com`, "/\t/example.com", "https://example.com", "/a\r\nSet-Cookie: a=b"} {
		f.Add(next)
	}
	f.Fuzz(func(t *testing.T, given string) {
		r := Request{HTTP: new(fasthttp.RequestCtx)}
		r.HTTP.QueryArgs().Set("next", given)
		next := r.Next("/")
		asBrowsersRead := strings.NewReplacer(`\`, "/", "\t", "", "\r", "", "\n", "").Replace(next)
		if address, err := url.Parse(asBrowsersRead); next != asBrowsersRead || err == nil && (address.Host != "" || address.Scheme != "") {
			t.Errorf("%q leads to %q", given, next)
		}
	})
}
