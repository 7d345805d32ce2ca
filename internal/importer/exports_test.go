package importer

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/maitred/maitred/api/wire"
)

func TestExportsOfMapsAndCityPortals(t *testing.T) {
	const cafe = "|Café|52.5|13.4|17:00-23:00|[]|"
	const derived = "r-d286464b9414923bce4f" + cafe
	for name, c := range map[string]struct {
		file    string
		columns map[string]string
		want    []string
	}{
		"Overpass's JSON": {
			file: `{"version": 0.6, "elements": [
				{"type": "node", "id": 11604639123, "lat": 52.5, "lon": 13.4, "tags": {"name": "Café", "name:en": "Cafe"}},
				{"type": "way", "id": 2, "center": {"lat": 52.5, "lon": 13.4}, "nodes": [7], "tags": {"name": "Café"}},
				{"type": "way", "id": 3, "geometry": [{"lat": 52.4, "lon": 13.3}, {"lat": 52.6, "lon": 13.5}], "tags": {"name": "Café"}},
				{"type": "node", "id": 7, "lat": 52.5, "lon": 13.4}]}`,
			want: []string{"2: n11604639123" + cafe, "3: w2" + cafe, "4: w3" + cafe},
		},
		"overpass turbo, through ogr2ogr to CSV": {
			file: "X,Y,id,@id,name\n13.4,52.5,7,node/7,Café",
			want: []string{"2: n7" + cafe},
		},
		"ogr2ogr from an extract": {
			file: `{"type": "FeatureCollection", "crs": {"type": "name", "properties": {"name": "urn:ogc:def:crs:OGC:1.3:CRS84"}}, "features": [
				{"type": "Feature", "geometry": {"type": "Point", "coordinates": [13.4, 52.5]}, "properties": {"osm_id": "7", "name": "A",
				 "other_tags": "\"addr:street\"=>\"\\\"Tor\\\"\",\"cuisine\"=>\"thai;vegan\",\"opening_hours\"=>\"24/7\""}}]}`,
			want: []string{`2: 7|A|52.5|13.4|24/7|[thai vegan]|"Tor"`},
		},
		"a portal's GeoJSON, without IDs": {
			file: `{"type": "FeatureCollection", "features": [{"type": "Feature", "id": 1, "properties": {"OBJECTID": 1, "DBA": "Café"},
				"geometry": {"type": "GeometryCollection", "geometries": [{"type": "Point", "coordinates": [13.4, 52.5]}]}}]}`,
			want: []string{"1: " + derived},
		},
		"positions in one cell": {
			file: "name;geo_point_2d\nCafé;52.5, 13.4\nCafé;POINT (13.4 52.5)\nCafé;MULTIPOLYGON (((13.3 52.4,13.5 52.6,13.3 52.4)))\n" +
				"Café;\"1 Main St\n(52.5, 13.4)\"\nCafé;Downtown",
			want: []string{"2: " + derived, "3: " + derived, "4: " + derived, "5: " + derived,
				`7: position "Downtown" is neither like "48.8566, 2.3522" nor like "POINT (2.3522 48.8566)"`},
		},
		"degrees beside a map's own units": {
			file: "X,Y,Latitude,Longitude,Name\n391390,5817855,52.5,13.4,Café",
			want: []string{"2: " + derived},
		},
		"positions that are none": {
			file: "name,x,y\nA,391390,5817855\nB,0,0",
			want: []string{
				"2: the position is not in degrees, but perhaps in a map's metres or feet: export the file in WGS 84",
				"3: the position is 0, 0, which exports use for one that is not known: fill it in",
			},
		},
		"IDs that cannot be used": {
			file: "id,name,lat,lng\n12/3,Café,52.5,13.4",
			want: []string{`2: id "12/3" may have only 1 to 64 letters, digits, _ and -: correct it, or give --column id= to have IDs made`},
		},
		"another language": {
			file:    "id;Name;Betrieb;Breite;Länge\n12/3;Its owner;Café;52,5;13,4",
			columns: map[string]string{"id": "", "name": "betrieb", "lat": "Breite", "lng": "Länge"},
			want:    []string{"2: " + derived},
		},
	} {
		got, err := readAll(c.file, Options{Columns: c.columns})
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v\n%s\nwant\n%s", name, err, strings.Join(got, "\n"), strings.Join(c.want, "\n"))
		}
	}
}

func TestAColumnThatIsChosenMustBeThere(t *testing.T) {
	for column, cause := range map[string]string{"hours": `no row has anything under "Zeiten"`, "stars": "no such column"} {
		_, err := readAll("name,lat,lng\nA,1,2", Options{Columns: map[string]string{column: "Zeiten"}})
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v", column, err)
		}
	}
}

func TestHolidaysInAnySpelling(t *testing.T) {
	const header = "name,lat,lng,holidays\nA,1,2,"
	for _, c := range []struct{ file, order, want string }{
		{header + "01/05/2027;25/12/2027", "", "[2027-05-01 2027-12-25]"},
		{header + `"Dec 25, 2027"`, "", "[2027-12-25]"},
		{header + `"Dec 25, 2027; Jan 1, 2028"`, "", "[2027-12-25 2028-01-01]"},
		{header + "01/05/2027", "mdy", "[2027-01-05]"},
		{header + "01/05/2027", "", "on line 2 is ambiguous, and no other date shows the order: give --date-order"},
		{header + "Easter", "", `holidays "Easter" is not a date`},
		{workbook(t, map[string][][]any{"A": {{"name", "lat", "lng", "holidays"}, {"A", 1, 2, 46746}}}), "", "[2027-12-25]"},
	} {
		ordered := defaults
		ordered.DateOrder = c.order
		v := restaurantImport(nil, ordered, Options{})
		var read venue[wire.Restaurant]
		table, err := v.table(strings.NewReader(c.file))
		if err == nil {
			read, err = v.read(table.rows[0])
		}
		if got := fmt.Sprint(read.document.Holidays, err); !strings.Contains(got, c.want) {
			t.Errorf("%.60q: got %s, want %s", c.file, got, c.want)
		}
	}
}
