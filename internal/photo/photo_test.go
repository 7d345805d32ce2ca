package photo

import (
	"bytes"
	"encoding/base64"
	"errors"
	"image"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

const secret, profile = "48.8584N by Ana", "a colour profile"

// cameraEXIF is little-endian, with an Artist entry before the orientation.
func cameraEXIF(turn byte) []byte {
	return slices.Concat(
		[]byte("II*\x00\x08\x00\x00\x00\x02\x00"),
		[]byte{0x3b, 0x01, 2, 0, byte(len(secret)), 0, 0, 0, 38, 0, 0, 0},
		[]byte{0x12, 0x01, 3, 0, 1, 0, 0, 0, turn, 0, 0, 0},
		[]byte{0, 0, 0, 0}, []byte(secret))
}

// samples returns a file of each format, 40 by 30 pixels or else 1 by 1, with metadata wherever it can have any.
func samples(t testing.TB, turn byte) map[string][]byte {
	noise := image.NewRGBA(image.Rect(0, 0, 40, 30))
	rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	var asJPEG, asPNG bytes.Buffer
	asWebP, err := base64.StdEncoding.DecodeString("UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==")
	if err := errors.Join(err, jpeg.Encode(&asJPEG, noise, nil), png.Encode(&asPNG, noise)); err != nil {
		t.Fatal(err)
	}
	segment := func(marker byte, body string) []byte { return appendSegment(nil, marker, []byte(body)) }
	pngChunk := func(name, body string) []byte { return appendPNGChunk(nil, name, []byte(body)) }
	riffChunk := func(name, body string) []byte { return appendRIFFChunk(nil, name, []byte(body)) }
	j, p, exif, trailer := asJPEG.Bytes(), asPNG.Bytes(), string(cameraEXIF(turn)), []byte(secret)
	const afterIHDR = len(pngStart) + pngChunkOverhead + 13
	return map[string][]byte{
		"jpeg": slices.Concat(j[:2],
			segment(0xe0, "JFIF\x00\x01\x01\x00\x00\x01\x00\x01\x05\x01"+secret), // a thumbnail
			segment(0xe1, exifPrefix+exif), segment(0xe1, "http://ns.adobe.com/xap/1.0/\x00"+secret),
			segment(0xe2, "ICC_PROFILE\x00\x01\x01"+profile), segment(0xe2, "MPF\x00"+secret),
			segment(0xed, "Photoshop 3.0\x00"+secret), trailer, j[2:len(j)-2], segment(0xfe, secret), j[len(j)-2:], trailer),
		"png": slices.Concat(p[:afterIHDR],
			pngChunk("iCCP", profile), pngChunk("eXIf", exif), pngChunk("tEXt", secret), pngChunk("caBX", secret),
			p[afterIHDR:len(p)-pngChunkOverhead], pngChunk("iTXt", secret), pngChunk("IEND", ""), trailer),
		"webp": slices.Concat(appendRIFFChunk(nil, "RIFF", slices.Concat([]byte("WEBP"),
			riffChunk("VP8X", "\x2c\x00\x00\x00\x00\x00\x00\x00\x00\x00"), riffChunk("ICCP", profile),
			asWebP[riffHeaderSize:], riffChunk("EXIF", exif), riffChunk("XMP ", secret), riffChunk("C2PA", secret))), trailer),
	}
}

func pixels(t *testing.T, file []byte) image.Image {
	decoded, _, err := image.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

func TestMetadataGoesAndThePictureStays(t *testing.T) {
	for turn := range byte(10) {
		for name, file := range samples(t, turn) {
			cleaned, err := Clean(file)
			if err != nil || cleaned.Format != name {
				t.Fatalf("a %s comes to %q, %v", name, cleaned.Format, err)
			}
			has := func(part []byte) bool { return bytes.Contains(cleaned.Data, part) }
			if has([]byte(secret)) || !has([]byte(profile)) {
				t.Errorf("%s: the metadata stays, or the colour profile goes", name)
			}
			if turns := turn >= 2 && turn <= 8; has(orientation(turn).tiff()) != turns || has([]byte("MM\x00*")) != turns {
				t.Errorf("%s: the orientation %d is wrongly kept or dropped", name, turn)
			}
			want := pixels(t, file)
			if !reflect.DeepEqual(pixels(t, cleaned.Data), want) {
				t.Errorf("%s: the pixels differ", name)
			}
			size := want.Bounds().Size()
			if turn >= 5 && turn <= 8 {
				size.X, size.Y = size.Y, size.X
			}
			if cleaned.Width != size.X || cleaned.Height != size.Y {
				t.Errorf("%s with orientation %d is %d by %d, want %v", name, turn, cleaned.Width, cleaned.Height, size)
			}
		}
	}
}

func TestAWebPSaysWhichMetadataItStillHas(t *testing.T) {
	for turn, want := range map[byte]byte{1: 0x20, 6: 0x28} {
		cleaned, err := Clean(samples(t, turn)["webp"])
		if err != nil || cleaned.Data[riffHeaderSize+8] != want {
			t.Errorf("with orientation %d: %v, % x", turn, err, cleaned.Data)
		}
	}
}

func TestAFileThatIsCutShortIsRefused(t *testing.T) {
	for name, file := range samples(t, 6) {
		for length := riffHeaderSize; length < len(file)-len(secret)-1; length += 7 {
			if _, err := Clean(file[:length]); !errors.Is(err, ErrDamaged) {
				t.Fatalf("%d of a %s's %d bytes: %v", length, name, len(file), err)
			}
		}
	}
}

// progressive returns a grey JPEG of 8 by 8 pixels, with so many scans that add nothing to it.
func progressive(scans int) []byte {
	const markerProgressiveFrame, markerHuffman = 0xc2, 0xc4
	file := appendSegment([]byte(jpegStart), markerQuantization, make([]byte, 1+64))
	file = appendSegment(file, markerProgressiveFrame, []byte{8, 0, 8, 0, 8, 1, 1, 0x11, 0})
	// The table's only code is the bit 0, which ends a block.
	file = appendSegment(file, markerHuffman, slices.Concat([]byte{0x10, 1}, make([]byte, 15), []byte{0}))
	scan := append(appendSegment(nil, markerScan, []byte{1, 1, 0, 1, 63, 0}), 0x7f)
	return slices.Concat(file, bytes.Repeat(scan, scans), []byte{0xff, markerEnd})
}

func TestAJPEGCannotHaveItsPixelsDecodedOverAndOver(t *testing.T) {
	if _, err := Clean(progressive(maxScans)); err != nil {
		t.Errorf("with the most scans: %v", err)
	}
	if _, err := Clean(progressive(maxScans + 1)); !errors.Is(err, ErrDamaged) {
		t.Errorf("with one more: %v", err)
	}
}

// FuzzStrip leaves out the decoders, which are not ours and take long over a large picture.
func FuzzStrip(f *testing.F) {
	for _, file := range samples(f, 6) {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		format := formatOf(file)
		if format == nil {
			return
		}
		once, turn := format.strip(file)
		if once == nil {
			return
		}
		if twice, again := format.strip(once); !bytes.Equal(once, twice) || turn != again {
			t.Fatalf("stripping again changes % x to % x", once, twice)
		}
	})
}
