package api

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/valyala/fasthttp"
)

// FuzzHandlers goes past the HTTP client, which would refuse to send most of its inputs.
func FuzzHandlers(f *testing.F) {
	c := caller{TB: f, cluster: common, token: adminToken}
	all := samples()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		s := all[name](c)
		body, err := json.Marshal(s.body)
		c.check(err)
		method, _, _ := strings.Cut(name, " ")
		f.Add(method, strings.TrimPrefix(s.path, "/v1/"), body)
		f.Add(method, withQuery(strings.TrimPrefix(s.path, "/v1/"), "%ff=%00"), []byte("null"))
	}
	handle := common.members[0].server.http.Handler
	f.Fuzz(func(t *testing.T, method, path string, body []byte) {
		var request fasthttp.Request
		request.Header.SetMethod(method)
		request.Header.Set("Authorization", "Bearer "+adminToken)
		request.Header.Set("Idempotency-Key", unique())
		request.SetRequestURI("/v1/" + path)
		request.SetBody(body)
		if uri := request.URI(); strings.HasPrefix(string(uri.Path()), "/v1/cluster") || uri.QueryArgs().Has("min_index") {
			return // These would take the cluster apart, or wait.
		}
		var ctx fasthttp.RequestCtx
		ctx.Init(&request, nil, nil)
		handle(&ctx)
		status, answer := ctx.Response.StatusCode(), ctx.Response.Body()
		if status == fasthttp.StatusInternalServerError || strings.HasSuffix(string(ctx.Response.Header.ContentType()), "json") && !json.Valid(answer) {
			t.Fatalf("%d %s\n%s", status, answer, common.log.String())
		}
	})
}
