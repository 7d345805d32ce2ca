package importer

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// The fields of every venue.
const (
	fieldID       field = "id"
	fieldName     field = "name"
	fieldLat      field = "lat"
	fieldLng      field = "lng"
	fieldTimeZone field = "time_zone"
	fieldAddress  field = "address"
	fieldStreet   field = "street"
	fieldNumber   field = "house_number"
	fieldPostcode field = "postcode"
	fieldCity     field = "city"
	fieldHorizon  field = "horizon_days"
)

var (
	validID = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)
	osmID   = regexp.MustCompile(`^(?:(n)ode|(w)ay|(r)elation)/(\d+)$`)
	degrees = regexp.MustCompile(`^([-+−]?)(\d*[.,]?\d+(?:[eE][-+]?\d\d?)?)[\s\pZ]*°?[\s\pZ]*([NSEW]?)$`)
)

// venueSchema is the fields of every venue, with those of one kind.
func venueSchema(kind string, own map[field][]string) schema {
	names := map[field][]string{
		fieldID:       {kind + "id", "venueid", "osmid"},
		fieldName:     {kind + "name", "venuename", "businessname", kind, "venue", "title"},
		fieldLat:      {"latitude", "y"},
		fieldLng:      {"lon", "longitude", "long", "x"},
		fieldTimeZone: {"tz", "tzid"},
		fieldAddress:  {"addrfull", "fulladdress", "streetaddress", "address1", "addressline1", "addr"},
		fieldStreet:   {"addrstreet", "streetname"},
		fieldNumber:   {"addrhousenumber", "streetnumber"},
		fieldPostcode: {"addrpostcode", "postalcode", "zip", "zipcode"},
		fieldCity:     {"addrcity", "town"},
		fieldHorizon:  nil,
	}
	maps.Copy(names, own)
	return schema{required: []field{fieldName, fieldLat, fieldLng}, names: names}
}

// listing is what restaurants and hotels have in common.
type listing struct {
	id, name, address, city, timeZone string
	lat, lng                          float64
	horizonDays                       *int
}

func (r row) listing(kind, timeZone string) (l listing, err error) {
	if r.err != nil {
		return l, r.err
	}
	if l.name = oneLine(r.cells[fieldName]); l.name == "" {
		return l, errors.New("the name is empty")
	}
	if l.lat, err = r.degrees(fieldLat, "N", "S"); err != nil {
		return l, err
	}
	if l.lng, err = r.degrees(fieldLng, "E", "W"); err != nil {
		return l, err
	}
	if l.timeZone, err = r.cellOr(fieldTimeZone, timeZone); err != nil {
		return l, err
	}
	if l.id = shortOSMID(r.cells[fieldID]); l.id == "" {
		digest := sha256.Sum256(fmt.Appendf(nil, "%s %s %.6f %.6f", kind, nameKey(l.name), l.lat, l.lng))
		l.id = fmt.Sprintf("%c-%x", kind[0], digest[:10])
	}
	l.address, l.city = r.address(), oneLine(r.cells[fieldCity])
	l.horizonDays, err = r.whole(fieldHorizon)
	return l, err
}

// sameVenue allows for a manager having since changed either the name or the position.
func (l listing) sameVenue(other listing) bool {
	return nameKey(l.name) == nameKey(other.name) || l.lat == other.lat && l.lng == other.lng
}

// nameKey goes into derived IDs: changing it would import every such venue a second time.
func nameKey(name string) string {
	return norm.NFC.String(strings.ToLower(strings.Join(strings.Fields(name), " ")))
}

// shortOSMID turns OpenStreetMap's node/123 into n123, and leaves other IDs as they are.
func shortOSMID(id string) string { return osmID.ReplaceAllString(id, "$1$2$3$4") }

// oneLine turns line breaks, tabs and no-break spaces into spaces.
func oneLine(cell string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' || r == '\u00a0' {
			return ' '
		}
		return r
	}, cell)
}

// cellOr returns a cell, or else the value of the flag of the same name.
func (r row) cellOr(f field, flag string) (string, error) {
	if value := cmp.Or(r.cells[f], flag); value != "" {
		return value, nil
	}
	return "", fmt.Errorf("%s is empty: fill it in, or give --%s", f, strings.ReplaceAll(string(f), "_", "-"))
}

// degrees reads a coordinate. None has thousands, so a comma can only be a decimal one.
func (r row) degrees(f field, positive, negative string) (float64, error) {
	if r.cells[f] == "" {
		return 0, fmt.Errorf("%s is empty", f)
	}
	if match := degrees.FindStringSubmatch(width.Fold.String(r.cells[f])); match != nil {
		sign, side := match[1], match[3]
		value, err := strconv.ParseFloat(strings.Replace(match[2], ",", ".", 1), 64)
		if err == nil && (side == "" || sign == "" && (side == positive || side == negative)) {
			if value != 0 && (side == negative || sign != "" && sign != "+") {
				value = -value
			}
			return value, nil
		}
	}
	return 0, fmt.Errorf("%s %.40q is not in decimal degrees, such as 48.8566", f, r.cells[f])
}

// whole reads a whole number, and returns nil for an empty cell.
func (r row) whole(f field) (*int, error) {
	text := width.Fold.String(r.cells[f])
	if text == "" {
		return nil, nil
	}
	// 90.0 and 90,00 are 90, but 1.000 may be a thousand.
	for _, zeros := range []string{".0", ",0", ".00", ",00"} {
		text = strings.TrimSuffix(text, zeros)
	}
	n, err := strconv.Atoi(text)
	if err != nil {
		return nil, fmt.Errorf("%s %.40q is not a whole number in plain digits", f, r.cells[f])
	}
	return &n, nil
}

// address joins the parts that the file has, as "Street 1, 12345".
func (r row) address() string {
	address := cmp.Or(r.cells[fieldAddress], strings.TrimSpace(r.cells[fieldStreet]+" "+r.cells[fieldNumber]))
	if postcode := r.cells[fieldPostcode]; !strings.Contains(r.cells[fieldAddress], postcode) {
		address = strings.TrimPrefix(address+", "+postcode, ", ")
	}
	return oneLine(address)
}
