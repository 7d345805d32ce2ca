package web_test

import (
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
)

func TestTheReferenceHasEveryOperationAndSchema(t *testing.T) {
	s := shared(t)
	doc, err := openapi3.NewLoader().LoadFromFile("../../api/openapi.yaml")
	s.must(err)
	node := s.Cluster.Nodes[0].URL + "/reference/"
	all := s.send(node+"schemas", "", nil).body
	for _, tag := range doc.Tags {
		all += s.send(node+tag.Name, "", nil).body
	}
	has := func(id string) {
		if !strings.Contains(all, ` id="`+id+`"`) {
			t.Errorf("it lacks %s", id)
		}
	}
	for _, item := range doc.Paths.Map() {
		for _, operation := range item.Operations() {
			has(operation.OperationID)
		}
	}
	for name := range doc.Components.Schemas {
		has(name)
	}
	tab := s.Tab(t)
	tab.Open("/")
	tab.Tap("API reference")
	tab.See("These pages are made from")
	tab.Shot("reference")
	tab.Tap("Create a restaurant")
	tab.See("POST /v1/restaurants", "Idempotency-Key", "time_zone")
	tab.Shot("reference-topic")
	tab.Tap("Problem")
	tab.See("sold_out")
	tab.Shot("reference-schemas")
}
