package photo

import (
	"bytes"
	"encoding/binary"
)

// orientation is the EXIF tag that says how to turn or mirror a picture: 2 to 8, or zero to leave it as it is.
type orientation uint8

// EXIF data is a TIFF header, then a directory of 12-byte entries: tag, type, count and value.
const (
	exifPrefix     = "Exif\x00\x00"
	tiffHeaderSize = 8
	tiffEntrySize  = 12
	orientationTag = 0x0112
	shortType      = 3
)

func (o orientation) swapsSides() bool { return o >= 5 }

// orientationIn reads the first directory of some EXIF data. Viewers ignore malformed data, and so does this.
func orientationIn(exif []byte) orientation {
	tiff := bytes.TrimPrefix(exif, []byte(exifPrefix))
	if len(tiff) < tiffHeaderSize {
		return 0
	}
	var order binary.ByteOrder
	switch string(tiff[:4]) {
	case "II*\x00":
		order = binary.LittleEndian
	case "MM\x00*":
		order = binary.BigEndian
	default:
		return 0
	}
	directory := int64(order.Uint32(tiff[4:]))
	if directory+2 > int64(len(tiff)) {
		return 0
	}
	count, entries := int(order.Uint16(tiff[directory:])), tiff[directory+2:]
	for i := range min(count, len(entries)/tiffEntrySize) {
		entry := entries[i*tiffEntrySize:]
		tag, kind, value := order.Uint16(entry), order.Uint16(entry[2:]), order.Uint16(entry[8:])
		if tag == orientationTag && kind == shortType && value >= 2 && value <= 8 {
			return orientation(value)
		}
	}
	return 0
}

// tiff returns EXIF data that holds the orientation and nothing else.
func (o orientation) tiff() []byte {
	return []byte{
		'M', 'M', 0, '*', 0, 0, 0, tiffHeaderSize,
		0, 1, // one entry
		orientationTag >> 8, orientationTag & 0xff, 0, shortType, 0, 0, 0, 1, 0, byte(o), 0, 0,
		0, 0, 0, 0, // no further directory
	}
}
