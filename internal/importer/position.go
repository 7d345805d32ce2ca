package importer

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

var (
	degrees = regexp.MustCompile(`^([-+−]?)(\d*[.,]?\d+(?:[eE][-+]?\d\d?)?)[\s\pZ]*°?[\s\pZ]*([NSEW]?)$`)
	// wellKnownText is how databases write a geometry, with the longitude first.
	wellKnownText = regexp.MustCompile(`(?i)^(?:SRID=4326;)?(?:MULTI)?(?:POINT|LINESTRING|POLYGON) ?Z? ?\(`)
	textPoint     = regexp.MustCompile(`(-?[\d.]+) +(-?[\d.]+)[^,)]*`)
	// latLng is how maps and city portals write a point. Some put it in brackets below the address.
	latLng = regexp.MustCompile(`(?:^|\()(-?\d+\.\d+) ?, ?(-?\d+\.\d+)\)?$`)
)

// position reads lat and lng, or else the one cell that holds both.
func (r row) position() (lat, lng float64, err error) {
	latText, lngText := r.cells[fieldLat], r.cells[fieldLng]
	if both := r.cells[fieldPosition]; latText == "" && lngText == "" && both != "" {
		latText, lngText = splitPosition(both)
		if latText == "" {
			return 0, 0, fmt.Errorf(`position %.40q is neither like "48.8566, 2.3522" nor like "POINT (2.3522 48.8566)"`, both)
		}
	}
	if lat, err = parseDegrees(fieldLat, latText, "N", "S"); err != nil {
		return 0, 0, err
	}
	lng, err = parseDegrees(fieldLng, lngText, "E", "W")
	switch {
	case err == nil && lat == 0 && lng == 0:
		err = errors.New("the position is 0, 0, which exports use for one that is not known: fill it in")
	case err == nil && math.Abs(lat) > 1000 && math.Abs(lng) > 1000:
		err = errors.New("the position is not in degrees, but perhaps in a map's metres or feet: export the file in WGS 84")
	}
	return lat, lng, err
}

func splitPosition(cell string) (lat, lng string) {
	if match := latLng.FindStringSubmatch(cell); match != nil {
		return match[1], match[2]
	}
	var points outline
	if wellKnownText.MatchString(cell) {
		for _, point := range textPoint.FindAllStringSubmatch(cell, -1) {
			points.add([]any{point[1], point[2]})
		}
	}
	if len(points.lats) == 0 {
		return "", ""
	}
	return points.middle()
}

// parseDegrees reads a coordinate. Coordinates are below a thousand, so a comma is always a decimal comma.
func parseDegrees(f field, cell, positive, negative string) (float64, error) {
	if cell == "" {
		return 0, fmt.Errorf("%s is empty", f)
	}
	if match := degrees.FindStringSubmatch(width.Fold.String(cell)); match != nil {
		sign, side := match[1], match[3]
		value, err := strconv.ParseFloat(strings.Replace(match[2], ",", ".", 1), 64)
		if err == nil && (side == "" || sign == "" && (side == positive || side == negative)) {
			if value != 0 && (side == negative || sign != "" && sign != "+") {
				value = -value
			}
			return value, nil
		}
	}
	return 0, fmt.Errorf("%s %.40q is not in decimal degrees, such as 48.8566", f, cell)
}
