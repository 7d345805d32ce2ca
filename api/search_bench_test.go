package api

import (
	"bytes"
	"testing"
	"time"

	"github.com/valyala/fasthttp"
)

// BenchmarkWhatATokenCostsSearch takes turns with and without a token, so that a noisy machine slows both alike.
func BenchmarkWhatATokenCostsSearch(b *testing.B) {
	cluster, err := startCluster(b.TempDir(), 1)
	c := caller{TB: b, cluster: cluster, token: adminToken}
	c.check(err)
	defer cluster.stop()
	for i := range 500 {
		c.restaurant(object{"lat": 40.7 + float64(i%25)/500, "lng": -74 + float64(i/25)/500})
		c.issue("partner")
	}
	var public, signed fasthttp.RequestCtx
	public.Request.SetRequestURI(cluster.members[0].url + "/v1/search/restaurants?lat=40.72&lng=-73.98&party=4&at=" + friday + "T20:00")
	public.Request.CopyTo(&signed.Request)
	signed.Request.Header.Set("Authorization", "Bearer "+c.asNew("partner").token)

	client := &fasthttp.Client{ReadBufferSize: 32 << 10}
	defer client.CloseIdleConnections()
	for name, search := range map[string]fasthttp.RequestHandler{
		"handler":  cluster.members[0].server.http.Handler,
		"loopback": func(ctx *fasthttp.RequestCtx) { c.check(client.Do(&ctx.Request, &ctx.Response)) },
	} {
		b.Run(name, func(b *testing.B) {
			const turn = 50
			var took [2]time.Duration
			for b.Loop() {
				for i, ctx := range []*fasthttp.RequestCtx{&public, &signed} {
					began := time.Now()
					for range turn {
						ctx.ResetUserValues()
						ctx.Response.Header.Reset()
						search(ctx)
					}
					took[i] += time.Since(began)
					if found := bytes.Count(ctx.Response.Body(), []byte(`"distance_m"`)); found != 50 {
						b.Fatalf("%d results in %.200s", found, ctx.Response.Body())
					}
				}
			}
			b.ReportMetric(float64(took[0])/float64(b.N*turn), "ns/public")
			b.ReportMetric(float64(took[1])/float64(b.N*turn), "ns/token")
			b.ReportMetric(100*(1-float64(took[0])/float64(took[1])), "%rate-lost")
		})
	}
}
