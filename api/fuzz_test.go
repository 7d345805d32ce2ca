package api

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/internal/service/op"
)

// handleRaw goes past the HTTP client, which would refuse to send most of
// these requests. No answer may be a fault, or JSON that is broken.
func handleRaw(t *testing.T, m *member, method, uri, header string, body []byte) *fasthttp.Response {
	var request fasthttp.Request
	request.Header.SetMethod(method)
	request.Header.Set("Authorization", "Bearer "+adminToken)
	request.Header.Set("Idempotency-Key", unique())
	if name, value, ok := strings.Cut(header, ": "); ok {
		request.Header.Set(name, value)
	}
	request.SetRequestURI(uri)
	request.SetBody(body)
	ctx := new(fasthttp.RequestCtx)
	ctx.Init(&request, nil, nil)
	m.server.http.Handler(ctx)
	response := &ctx.Response
	if response.IsBodyStream() {
		response.ResetBody() // It need never end.
	} else if response.StatusCode() == fasthttp.StatusInternalServerError ||
		strings.HasSuffix(string(response.Header.ContentType()), "json") && !json.Valid(response.Body()) {
		log := common.log.String()
		t.Fatalf("%s %.200s: %d %s\n%s", method, uri, response.StatusCode(), response.Body(), log[max(0, len(log)-4000):])
	}
	return response
}

// FuzzHandlers starts from every route, with each of its parameters, and from every sample.
func FuzzHandlers(f *testing.F) {
	c := caller{TB: f, cluster: common, token: adminToken}
	all := samples()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		s := all[name](c)
		body, err := json.Marshal(s.body)
		c.check(err)
		method, _, _ := strings.Cut(name, " ")
		f.Add(method, s.path, `If-Match: "1"`, body)
		f.Add(method, withQuery(s.path, "%ff=%00"), "Cookie: a=b", []byte("null"))
	}
	for _, rt := range op.All() {
		path := regexp.MustCompile(`\{.*?\}`).ReplaceAllString(rt.Path, "a")
		f.Add(rt.Method, path, "X-Forwarded-For: ::1", []byte("{}"))
		for _, name := range rt.Query {
			f.Add(rt.Method, withQuery(path, name+"=1"), "Origin: null", []byte(nil))
		}
	}
	f.Fuzz(func(t *testing.T, method, uri, header string, body []byte) {
		var parsed fasthttp.URI
		if parsed.Parse(nil, []byte(uri)) != nil || !harmless(method, &parsed) {
			return
		}
		handleRaw(t, common.members[0], method, uri, header, body)
	})
}

// harmless rules out the requests that would take the common cluster apart, pause it, or wait.
func harmless(method string, uri *fasthttp.URI) bool {
	path := string(uri.Path())
	return strings.HasPrefix(path, "/v1/") && !strings.HasPrefix(path, "/v1/cluster") &&
		(method == "GET" || !strings.HasPrefix(path, "/v1/outbox")) && !uri.QueryArgs().Has("min_index") && !uri.QueryArgs().Has("wait")
}

// outsized returns what could stand in a field's place and is far past its limit.
func outsized(field any) map[string]string {
	const size = 128 << 10
	values := map[string]string{}
	switch field := field.(type) {
	case object:
		values["nesting"] = strings.Repeat(`{"name":`, size/9) + "1" + strings.Repeat("}", size/9)
	case string:
		values["a long text"] = `"` + strings.Repeat("1", size) + `"`
	case int, float64:
		values["a long number"] = strings.Repeat("9", size)
	case []any:
		least := map[string]string{"api.object": "{}", "string": `""`, "int": "1"}[fmt.Sprintf("%T", field[0])]
		values["nesting"] = strings.Repeat("[", size/2) + strings.Repeat("]", size/2)
		values["a long list"] = "[" + strings.Repeat(least+",", size/3) + least + "]"
	}
	return values
}

// All that a request allocates bounds both its memory and its time, so this test runs alone.
func TestAnOutsizedFieldIsRefusedCheaply(t *testing.T) {
	const mostMebibytes, placeholder = 16, "<outsized>"
	leader, _ := caller{TB: t, cluster: common, token: adminToken}.roles()
	all := samples()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		method, _, _ := strings.Cut(name, " ")
		if method == "GET" || method == "PUT" { // A PUT takes what its POST does.
			continue
		}
		s := all[name](leader)
		for field, value := range s.body {
			body, err := json.Marshal(s.body.with(object{field: placeholder}))
			leader.check(err)
			quoted, _ := json.Marshal(placeholder)
			for kind, text := range outsized(value) {
				sent := []byte(strings.Replace(string(body), string(quoted), text, 1))
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				response := handleRaw(t, common.members[leader.node], method, s.path, "", sent)
				runtime.ReadMemStats(&after)
				spent, status := (after.TotalAlloc-before.TotalAlloc)>>20, response.StatusCode()
				if status/100 != 4 || spent > mostMebibytes || len(response.Body()) > 1024 {
					t.Errorf("%s with %s as %s: %d %.200s, in %d bytes, after %d MiB", name, kind, field, status, response.Body(), len(response.Body()), spent)
				}
			}
		}
	}
}
