// Package reference renders the OpenAPI file as pages that need nothing from the internet.
package reference

import (
	"cmp"
	"embed"
	"html/template"
	"maps"
	"slices"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/web"
)

//go:embed templates static
var files embed.FS

// Section is the reference for an OpenAPI file, which is read at the first visit.
func Section(openAPI string) web.Section {
	load := sync.OnceValues(func() (*openapi3.T, error) { return openapi3.NewLoader().LoadFromData([]byte(openAPI)) })
	show := func(r *web.Request) error {
		doc, err := load()
		if err != nil {
			return err
		}
		page := page{Doc: doc, Topic: r.Segment("topic")}
		switch {
		case page.Topic == "":
			return r.Render("overview", "API reference", page)
		case page.Topic == "schemas":
			return r.Render("schemas", "Schemas · API reference", page)
		case doc.Tags.Get(page.Topic) != nil:
			return r.Render("topic", page.Topic+" · API reference", page)
		}
		return reason.NoSuchTopic()
	}
	return web.Section{
		Files: files, Styles: []string{"reference.css"},
		Funcs: template.FuncMap{"prose": prose, "paragraphs": paragraphs, "typeOf": typeOf, "fields": fieldsOf,
			"bounds": boundsOf, "parameters": parametersOf},
		Routes: []web.Route{
			{Method: "GET", Path: "/reference", Reads: web.Local, Handle: show},
			{Method: "GET", Path: "/reference/{topic}", Reads: web.Local, Handle: show},
		},
	}
}

type page struct {
	Doc   *openapi3.T
	Topic string
}

type operation struct {
	Method, Path string
	*openapi3.Operation
	shared openapi3.Parameters
}

// Operations returns those with a tag, by path.
func (p page) Operations(tag string) (found []operation) {
	for _, path := range slices.Sorted(maps.Keys(p.Doc.Paths.Map())) {
		item := p.Doc.Paths.Value(path)
		for _, method := range []string{"GET", "POST", "PUT", "PATCH", "DELETE"} {
			if op := item.GetOperation(method); op != nil && slices.Contains(op.Tags, tag) {
				found = append(found, operation{method, path, op, item.Parameters})
			}
		}
	}
	return found
}

// Public reports whether the operation needs no credential.
func (op operation) Public() bool {
	return op.Security != nil && slices.ContainsFunc(*op.Security, func(needs openapi3.SecurityRequirement) bool {
		return len(needs) == 0
	})
}

func parametersOf(op operation) (fields []field) {
	for _, ref := range slices.Concat(op.shared, op.Parameters) {
		p := ref.Value
		fields = append(fields, field{Name: p.Name, In: p.In, Required: p.Required, Schema: p.Schema,
			Description: cmp.Or(p.Description, p.Schema.Value.Description)})
	}
	return fields
}
