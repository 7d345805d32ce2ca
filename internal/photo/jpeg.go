package photo

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
)

// A JPEG is a run of segments. Each is the byte 0xff, a marker, and for most a length and a body.
const (
	jpegStart = "\xff\xd8"

	markerFirstFrame   = 0xc0 // Up to markerLastFrame: frame headers and coding tables.
	markerLastFrame    = 0xcf
	markerFirstRestart = 0xd0
	markerLastRestart  = 0xd7
	markerEnd          = 0xd9
	markerScan         = 0xda
	markerQuantization = 0xdb
	markerInterval     = 0xdd
	markerJFIF         = 0xe0
	markerEXIF         = 0xe1
	markerProfile      = 0xe2
	markerAdobe        = 0xee

	// jfifSize is the part of that body before its thumbnail, and adobeSize the part that the standard defines.
	jfifSize, adobeSize = 12, 12

	// maxScans bounds the time that decoding takes. A progressive scan of a few bytes makes the decoder go over
	// the whole picture again. Common encoders write about 10.
	maxScans = 32
)

// stripJPEG also drops whatever follows the picture, where phones put further pictures and videos.
func stripJPEG(file []byte) ([]byte, orientation) {
	var jfif, picture []byte
	var turn orientation
	scans := 0
	for rest := file[len(jpegStart):]; ; {
		at := nextMarker(rest)
		if at < 0 {
			return nil, 0
		}
		marker := rest[at+1]
		if marker == markerEnd {
			break
		}
		body, after, ok := cutSegment(rest[at+2:])
		if !ok {
			return nil, 0
		}
		rest = after
		switch {
		case marker == markerScan && scans == maxScans:
			return nil, 0
		case marker == markerScan:
			scans++
			coded := rest[:max(nextMarker(rest), 0)]
			picture = append(appendSegment(picture, marker, body), coded...)
			rest = rest[len(coded):]
		case marker == markerJFIF && len(body) >= jfifSize && bytes.HasPrefix(body, []byte("JFIF\x00")):
			jfif = appendSegment(nil, marker, slices.Concat(body[:jfifSize], []byte{0, 0}))
		case marker == markerEXIF && bytes.HasPrefix(body, []byte(exifPrefix)):
			turn = cmp.Or(turn, orientationIn(body))
		case marker == markerAdobe && len(body) >= adobeSize && bytes.HasPrefix(body, []byte("Adobe")):
			picture = appendSegment(picture, marker, body[:adobeSize]) // It says how the colours are coded.
		case marker == markerProfile && bytes.HasPrefix(body, []byte("ICC_PROFILE\x00")),
			marker >= markerFirstFrame && marker <= markerLastFrame, marker == markerQuantization, marker == markerInterval:
			picture = appendSegment(picture, marker, body)
		}
	}
	var exif []byte
	if turn != 0 {
		exif = appendSegment(nil, markerEXIF, append([]byte(exifPrefix), turn.tiff()...))
	}
	return slices.Concat([]byte(jpegStart), jfif, exif, picture, []byte{0xff, markerEnd}), turn
}

// nextMarker returns where the next segment begins, or -1. It passes over padding, and over what belongs to
// a scan's coded data: an escaped 0xff, and restart markers.
func nextMarker(data []byte) int {
	for i := range len(data) - 1 {
		next := data[i+1]
		if data[i] == 0xff && next != 0 && next != 0xff && (next < markerFirstRestart || next > markerLastRestart) {
			return i
		}
	}
	return -1
}

// cutSegment takes what follows a marker. The length counts its own two bytes.
func cutSegment(data []byte) (body, rest []byte, ok bool) {
	if len(data) < 2 {
		return nil, nil, false
	}
	length := int(binary.BigEndian.Uint16(data))
	if length < 2 || length > len(data) {
		return nil, nil, false
	}
	return data[2:length], data[length:], true
}

func appendSegment(file []byte, marker byte, body []byte) []byte {
	file = binary.BigEndian.AppendUint16(append(file, 0xff, marker), uint16(len(body)+2))
	return append(file, body...)
}
