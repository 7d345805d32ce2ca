package importer

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// recordSeparator may stand before each feature of a GeoJSON sequence (RFC 8142).
const recordSeparator = "\x1e"

// geoObject is a feature, or a collection of them.
type geoObject struct {
	Type     string           `json:"type"`
	Features []jsontext.Value `json:"features"`
	ID       any              `json:"id"`
	Geometry struct {
		Coordinates any `json:"coordinates"`
	} `json:"geometry"`
	Properties map[string]jsontext.Value `json:"properties"`
}

// readGeoJSON reads a FeatureCollection, or features that follow one another.
func readGeoJSON(text string, s schema) (*table, error) {
	text = strings.ReplaceAll(text, recordSeparator, " ")
	features, err := splitFeatures(text)
	if err != nil {
		return nil, err
	}
	t, ignored, line := new(table), map[string]bool{}, 1
	for i, feature := range features {
		at := strings.Index(text, string(feature))
		line += strings.Count(text[:at], "\n")
		r := row{Location: Location{Line: line, Feature: i + 1}}
		r.cells, r.err = featureCells(feature, s, ignored)
		t.rows = append(t.rows, r)
		line += strings.Count(string(feature), "\n")
		text = text[at+len(feature):]
	}
	t.ignored = slices.Sorted(maps.Keys(ignored))
	return t, nil
}

// splitFeatures returns each feature just as it is written.
func splitFeatures(text string) ([]jsontext.Value, error) {
	var features []jsontext.Value
	decoder := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true))
	for len(features) <= maxRows {
		value, err := decoder.ReadValue()
		if err == io.EOF {
			return features, nil
		}
		if fault, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			before := text[:min(int(fault.ByteOffset), len(text))]
			return nil, fmt.Errorf("line %d is not JSON: %w", 1+strings.Count(before, "\n"), fault.Err)
		}
		var object geoObject
		err = errors.Join(err, json.Unmarshal(value, &object, jsontext.AllowDuplicateNames(true)))
		switch {
		case strings.EqualFold(object.Type, "Feature"):
			features = append(features, value.Clone())
		case strings.EqualFold(object.Type, "FeatureCollection") && err == nil:
			features = append(features, object.Features...)
		default:
			return nil, errors.New("the file is JSON, but not a GeoJSON FeatureCollection: export it as GeoJSON or CSV")
		}
	}
	return nil, errTooManyRows
}

// featureCells reads a feature as a row, and notes the properties that it ignores.
func featureCells(value jsontext.Value, s schema, ignored map[string]bool) (map[field]string, error) {
	var feature geoObject
	if err := json.Unmarshal(value, &feature); err != nil {
		return nil, fmt.Errorf("this is not a GeoJSON feature: %w", err)
	}
	properties := feature.Properties
	if tags := properties["tags"]; tags.Kind() == '{' { // Some OpenStreetMap tools nest them.
		delete(properties, "tags")
		if err := json.Unmarshal(tags, &properties); err != nil {
			return nil, err
		}
	}
	// Beside @id, an id is a copy or some other register's number.
	if _, ok := properties["@id"]; ok {
		delete(properties, "id")
	}
	header := slices.Sorted(maps.Keys(properties))
	bound, unknown, err := s.bind(header)
	if err != nil {
		return nil, err
	}
	for _, name := range unknown {
		ignored[name] = true
	}
	values := make([]string, len(header))
	for _, i := range bound {
		values[i] = propertyText(properties[header[i]])
	}
	cells := bound.pick(values)
	// A number in place of a feature's ID only counts the features of one export.
	if id, _ := feature.ID.(string); validID.MatchString(shortOSMID(id)) && (cells[fieldID] == "" || osmID.MatchString(id)) {
		cells[fieldID] = id
	}
	if lngs, lats := positions(feature.Geometry.Coordinates, nil, nil); len(lats) > 0 {
		cells[fieldLat], cells[fieldLng] = middle(lats), middle(lngs)
	}
	return cells, nil
}

// propertyText writes a value as a cell would hold it.
func propertyText(value jsontext.Value) string {
	var text string
	var list []string
	switch {
	case json.Unmarshal(value, &text) == nil:
		return text
	case json.Unmarshal(value, &list) == nil:
		return strings.Join(list, ";")
	}
	return string(value)
}

// positions appends the points of a geometry, however deep they are nested.
func positions(coordinates any, lngs, lats []float64) (_, _ []float64) {
	list, _ := coordinates.([]any)
	if len(list) >= 2 {
		lng, isLng := coordinate(list[0])
		lat, isLat := coordinate(list[1])
		if isLng && isLat {
			return append(lngs, lng), append(lats, lat)
		}
	}
	for _, inner := range list {
		lngs, lats = positions(inner, lngs, lats)
	}
	return lngs, lats
}

// coordinate takes a number, which some exports put in quotes.
func coordinate(value any) (_ float64, ok bool) {
	if text, quoted := value.(string); quoted {
		number, err := strconv.ParseFloat(text, 64)
		return number, err == nil
	}
	number, ok := value.(float64)
	return number, ok
}

// middle places a venue that is drawn as a building.
func middle(degrees []float64) string {
	return strconv.FormatFloat((slices.Min(degrees)+slices.Max(degrees))/2, 'f', -1, 64)
}
