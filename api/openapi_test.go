package api

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"github.com/maitred/maitred/internal/service/op"
)

var description = sync.OnceValue(func() *openapi3.T {
	doc, err := openapi3.NewLoader().LoadFromData([]byte(openAPI))
	if err != nil {
		panic(err)
	}
	return doc
})

// describedRoute returns the operation that a request is for, and the parts of its path.
func describedRoute(method, path string) (*routers.Route, map[string]string) {
	given := strings.Split(path, "/")
	for _, pattern := range description().Paths.InMatchingOrder() {
		parts := map[string]string{}
		fits := slices.EqualFunc(strings.Split(pattern, "/"), given, func(wanted, part string) bool {
			name, variable := strings.CutPrefix(wanted, "{")
			parts[strings.TrimSuffix(name, "}")] = part
			return wanted == part || variable && part != ""
		})
		if item := description().Paths.Value(pattern); fits && item.GetOperation(method) != nil {
			return &routers.Route{Spec: description(), Path: pattern, PathItem: item, Method: method, Operation: item.GetOperation(method)}, parts
		}
	}
	return nil, nil
}

// conforms holds an answer to the description, and also its request if that succeeded.
func conforms(request *http.Request, a answer) error {
	route, parts := describedRoute(request.Method, request.URL.Path)
	if route == nil {
		route, _ = describedRoute("GET", "/readyz") // Only its problems will fit.
	}
	options := &openapi3filter.Options{IncludeResponseStatus: true, SkipSettingDefaults: true, AuthenticationFunc: openapi3filter.NoopAuthenticationFunc}
	asked := &openapi3filter.RequestValidationInput{Request: request, PathParams: parts, Route: route, Options: options}
	answered := &openapi3filter.ResponseValidationInput{RequestValidationInput: asked, Status: a.status, Header: a.headers, Options: options}
	err := openapi3filter.ValidateResponse(context.Background(), answered.SetBodyBytes(a.body))
	if a.status < 300 {
		query := request.URL.Query()
		maps.DeleteFunc(query, func(_ string, values []string) bool { return values[0] == "" })
		request.URL.RawQuery = query.Encode()
		err = errors.Join(err, openapi3filter.ValidateRequest(context.Background(), asked))
	}
	return errors.Join(err, headersAgree(a))
}

// headersAgree checks the conventions that a schema cannot express.
func headersAgree(a answer) error {
	switch tag := a.headers.Get("ETag"); {
	case a.status >= 400 && a.at("status") != fmt.Sprint(a.status):
		return errors.New("the problem's status is not the answer's")
	case a.status == http.StatusServiceUnavailable && a.headers.Get("Retry-After") == "":
		return errors.New("there is no Retry-After")
	case a.status == http.StatusUnauthorized && a.headers.Get("WWW-Authenticate") == "":
		return errors.New("there is no WWW-Authenticate")
	case a.at("version") != "" && tag != `"`+a.at("version")+`"`:
		return fmt.Errorf("the ETag %s is not the version", tag)
	}
	return nil
}

func parameters(route *routers.Route, in string) (found []*openapi3.Parameter) {
	for _, p := range slices.Concat(route.PathItem.Parameters, route.Operation.Parameters) {
		if p.Value.In == in {
			found = append(found, p.Value)
		}
	}
	return found
}

func parameterNames(route *routers.Route, in string) (names []string) {
	for _, p := range parameters(route, in) {
		names = append(names, p.Name)
	}
	slices.Sort(names)
	return names
}

func needsToken(operation *openapi3.Operation) bool {
	return operation.Security == nil || len(*operation.Security) > 0 && len((*operation.Security)[0]) > 0
}

func TestDescriptionIsValidAndServed(t *testing.T) {
	c := shared(t)
	doc, err := openapi3.NewLoader().LoadFromData(c.public().get("/openapi.yaml").is(200).body)
	c.check(err)
	c.check(doc.Validate(t.Context()))
}

func TestRoutesAreTheOnesDescribed(t *testing.T) {
	c := shared(t)
	unserved := map[string]bool{}
	for path, item := range description().Paths.Map() {
		for method := range item.Operations() {
			unserved[method+" "+path] = true
		}
	}
	for _, rt := range op.All() {
		name := rt.Name
		if !unserved[name] {
			t.Errorf("%s is not described", name)
			continue
		}
		delete(unserved, name)
		described, _ := describedRoute(rt.Method, rt.Path)
		query := slices.Clone(rt.Query)
		if rt.Kind.Reads() {
			query = append(query, "consistency", "min_index", "max_stale")
		} else if rt.Path == "/v1/cluster/backup" {
			query = append(query, "consistency")
		}
		slices.Sort(query)
		c.equal(name+" has the parameters", parameterNames(described, "query"), query)
		c.equal(name+" needs a token", needsToken(described.Operation), !rt.Kind.Public())
	}
	c.equal("described and not served", unserved, map[string]bool{})
}

func TestEveryRouteThatIsSaidToNeedATokenDoes(t *testing.T) {
	c := shared(t)
	for pattern, item := range description().Paths.Map() {
		path := strings.NewReplacer("{", "", "}", "").Replace(pattern)
		for method, operation := range item.Operations() {
			if !needsToken(operation) {
				c.equal(method+" "+path+" asks for a token", c.public().call(method, path, nil).status == 401, false)
				continue
			}
			for _, token := range []string{"", "wrong", adminToken + "s", adminToken[1:]} {
				c.as(token).call(method, path, nil).refused("unauthorized")
			}
		}
	}
}

// An object that allowed other fields would let an answer drift from its description.
func TestDescribedObjectsAreClosedAndHaveNoDefaults(t *testing.T) {
	var visit func(path string, schema *openapi3.Schema)
	visit = func(path string, schema *openapi3.Schema) {
		if extra := schema.AdditionalProperties; schema.Type.Is("object") && extra.Schema == nil && (extra.Has == nil || *extra.Has) {
			t.Errorf("%s allows additional properties", path)
		}
		// Generated clients require or send such a field, even where it is refused or would undo a value.
		if schema.Default != nil {
			t.Errorf("%s has a default: give it in the description", path)
		}
		for name, property := range schema.Properties {
			visit(path+"."+name, property.Value)
		}
		if schema.Items != nil {
			visit(path, schema.Items.Value)
		}
	}
	for name, schema := range description().Components.Schemas {
		visit(name, schema.Value)
	}
}

func TestEveryCodeIsDescribedAndDocumented(t *testing.T) {
	c := shared(t)
	declaration := regexp.MustCompile(`Code = "(\w+)"`)
	var declared, described []string
	for _, pattern := range []string{"../internal/refusal/*.go", "*.go", "../internal/service/*.go", "../internal/service/*/*.go"} {
		files, err := filepath.Glob(pattern)
		c.check(err)
		for _, file := range files {
			source, err := os.ReadFile(file)
			c.check(err)
			for _, match := range declaration.FindAllSubmatch(source, -1) {
				declared = append(declared, string(match[1]))
			}
		}
	}
	manual, err := os.ReadFile("../docs/api.md")
	c.check(err)
	for _, status := range description().Components.Schemas["Problem"].Value.OneOf {
		for _, code := range status.Value.Properties["code"].Value.Enum {
			described = append(described, code.(string))
			if !strings.Contains(string(manual), fmt.Sprintf("| `%s` |", code)) {
				t.Errorf("docs/api.md does not list %s", code)
			}
		}
	}
	slices.Sort(declared)
	slices.Sort(described)
	c.equal("the codes described", described, declared)
}
