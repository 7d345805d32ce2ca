package photo

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"io"
	"slices"

	"golang.org/x/image/riff"
)

// A WebP is a RIFF file. It can have metadata only if it begins with a VP8X chunk, whose flags say which.
const (
	riffHeaderSize = 12
	vp8xSize       = 10
	flagXMP        = 1 << 2
	flagEXIF       = 1 << 3
)

func stripWebP(file []byte) ([]byte, orientation) {
	_, chunks, err := riff.NewReader(bytes.NewReader(file))
	if err != nil {
		return nil, 0
	}
	var header, picture []byte
	var turn orientation
	for {
		id, length, reader, err := chunks.Next()
		if err == io.EOF {
			return assembleWebP(header, picture, turn)
		}
		if err != nil {
			return nil, 0
		}
		body, err := io.ReadAll(reader)
		if err != nil || len(body) != int(length) {
			return nil, 0
		}
		switch name := string(id[:]); name {
		case "VP8X":
			header = body
		case "VP8 ", "VP8L", "ALPH", "ICCP":
			picture = appendRIFFChunk(picture, name, body)
		case "EXIF":
			turn = cmp.Or(turn, orientationIn(body))
		}
	}
}

func assembleWebP(header, picture []byte, turn orientation) ([]byte, orientation) {
	if len(header) != vp8xSize {
		return appendRIFFChunk(nil, "RIFF", slices.Concat([]byte("WEBP"), picture)), 0
	}
	header[0] &^= flagXMP | flagEXIF
	if turn != 0 {
		header[0] |= flagEXIF
		picture = appendRIFFChunk(picture, "EXIF", turn.tiff())
	}
	return appendRIFFChunk(nil, "RIFF", slices.Concat([]byte("WEBP"), appendRIFFChunk(nil, "VP8X", header), picture)), turn
}

// appendRIFFChunk pads the body to an even length.
func appendRIFFChunk(file []byte, name string, body []byte) []byte {
	file = binary.LittleEndian.AppendUint32(append(file, name...), uint32(len(body)))
	return append(append(file, body...), make([]byte, len(body)%2)...)
}
