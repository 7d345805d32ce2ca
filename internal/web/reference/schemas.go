package reference

import (
	"encoding/json"
	"fmt"
	"html/template"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// field is a parameter, or a member of an object.
type field struct {
	Name, In, Description string
	Required              bool
	Schema                *openapi3.SchemaRef
}

// fieldsOf lists an object's members, and after each those of an object that has no name to link to.
func fieldsOf(schema *openapi3.Schema) (fields []field) {
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		member := schema.Properties[name]
		fields = append(fields, field{Name: name, Description: member.Value.Description,
			Required: slices.Contains(schema.Required, name), Schema: member})
		if member.Ref == "" && member.Value.Items != nil {
			name, member = name+"[]", member.Value.Items
		}
		if member.Ref == "" {
			for _, inner := range fieldsOf(member.Value) {
				inner.Name = name + "." + inner.Name
				fields = append(fields, inner)
			}
		}
	}
	return fields
}

// word is part of a type's description. It links to the schema of that name if it is Named.
type word struct {
	Text  string
	Named bool
}

func typeOf(ref *openapi3.SchemaRef) (words []word) {
	schema := ref.Value
	switch {
	case ref.Ref != "":
		return []word{{path.Base(ref.Ref), true}}
	case schema.Items != nil:
		return append([]word{{Text: "list of"}}, typeOf(schema.Items)...)
	case len(schema.Type.Slice()) > 0:
		return []word{{Text: schema.Type.Slice()[0]}}
	}
	for i, choice := range slices.Concat(schema.OneOf, schema.AnyOf, schema.AllOf) {
		if i > 0 {
			words = append(words, word{Text: "or"})
		}
		words = append(words, typeOf(choice)...)
	}
	return words
}

func boundsOf(schema *openapi3.Schema) string {
	var bounds []string
	for _, bound := range []struct {
		format string
		value  any
	}{
		{"one of %s", schema.Enum}, {"format %s", schema.Format}, {"from %s", schema.Min}, {"up to %s", schema.Max},
		{"up to %s characters", schema.MaxLength}, {"up to %s items", schema.MaxItems}, {"matches %s", schema.Pattern},
		{"default %s", schema.Default}, {"such as %s", schema.Example},
	} {
		encoded, _ := json.Marshal(bound.value) // It was read as JSON.
		if text := string(encoded); text != "null" && text != `""` {
			bounds = append(bounds, fmt.Sprintf(bound.format, strings.ReplaceAll(text, `","`, `", "`)))
		}
	}
	return strings.Join(bounds, " · ")
}

func paragraphs(text string) []string { return strings.Split(text, "\n\n") }

// prose sets what lies between backticks as code, which is all the Markdown that the file uses.
func prose(text string) template.HTML {
	parts := strings.Split(template.HTMLEscapeString(text), "`")
	for i := 1; i < len(parts); i += 2 {
		parts[i] = "<code>" + parts[i] + "</code>"
	}
	return template.HTML(strings.Join(parts, ""))
}
