package photo

import (
	"encoding/binary"
	"hash/crc32"
)

// A PNG is a run of chunks. Each is a length, a name, a body and a checksum.
const (
	pngStart         = "\x89PNG\r\n\x1a\n"
	pngChunkOverhead = 12
)

func stripPNG(file []byte) ([]byte, orientation) {
	kept := []byte(pngStart)
	var turn orientation
	for rest := file[len(pngStart):]; len(rest) >= pngChunkOverhead; {
		length := int64(binary.BigEndian.Uint32(rest))
		if length > int64(len(rest)-pngChunkOverhead) {
			break
		}
		chunk := rest[:pngChunkOverhead+length]
		rest = rest[len(chunk):]
		switch name := string(chunk[4:8]); name {
		case "IHDR", "PLTE", "tRNS", "IDAT", // the pixels
			"acTL", "fcTL", "fdAT", // further frames
			"iCCP", "sRGB", "gAMA", "cHRM", "cICP", "mDCV", "cLLI", "sBIT": // the colours
			kept = append(kept, chunk...)
		case "eXIf":
			if found := orientationIn(chunk[8 : 8+length]); found != 0 && turn == 0 {
				turn = found
				kept = appendPNGChunk(kept, name, turn.tiff())
			}
		case "IEND":
			return appendPNGChunk(kept, name, nil), turn
		}
	}
	return nil, 0
}

func appendPNGChunk(file []byte, name string, body []byte) []byte {
	summed := append([]byte(name), body...)
	file = binary.BigEndian.AppendUint32(file, uint32(len(body)))
	return binary.BigEndian.AppendUint32(append(file, summed...), crc32.ChecksumIEEE(summed))
}
