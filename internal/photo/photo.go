// Package photo checks uploaded pictures, and removes what they say about who took them, where and when.
//
// It copies only the parts of a file that it knows to be needed for showing the picture, so metadata of a kind
// that it has never heard of goes too. The pixels are not encoded again, and lose no quality. The colour profile
// stays. Of the EXIF data only the orientation stays, and only in a picture that needs turning.
package photo

import (
	"bytes"
	"errors"
	"image"
	"image/jpeg"
	"image/png"
	"io"

	"golang.org/x/image/webp"
)

// MaxPixels bounds the memory that checking a picture takes.
const MaxPixels = 25_000_000

// The reasons why Clean refuses a file.
var (
	ErrFormat  = errors.New("the file is not a JPEG, PNG or WebP")
	ErrPixels  = errors.New("the picture has too many pixels")
	ErrDamaged = errors.New("the file is damaged, cut short or animated")
)

// Photo is a picture that is fit to publish.
type Photo struct {
	// Format is jpeg, png or webp.
	Format string
	// Width and Height are those of the picture once it is turned the right way up.
	Width, Height int
	Data          []byte
}

type format struct {
	name   string
	config func(io.Reader) (image.Config, error)
	decode func(io.Reader) (image.Image, error)
	// strip returns a copy of a file without its metadata, or nil if the file is malformed.
	strip func(file []byte) ([]byte, orientation)
}

func formatOf(file []byte) *format {
	switch {
	case bytes.HasPrefix(file, []byte(jpegStart)):
		return &format{"jpeg", jpeg.DecodeConfig, jpeg.Decode, stripJPEG}
	case bytes.HasPrefix(file, []byte(pngStart)):
		return &format{"png", png.DecodeConfig, png.Decode, stripPNG}
	case len(file) >= riffHeaderSize && string(file[:4]) == "RIFF" && string(file[8:12]) == "WEBP":
		return &format{"webp", webp.DecodeConfig, webp.Decode, stripWebP}
	}
	return nil
}

// Clean returns a copy of a picture without its metadata. It decodes the whole copy, so that what is published
// is known to be a picture of its format.
func Clean(file []byte) (Photo, error) {
	f := formatOf(file)
	if f == nil {
		return Photo{}, ErrFormat
	}
	data, turn := f.strip(file)
	size, err := f.config(bytes.NewReader(data))
	if err != nil {
		return Photo{}, ErrDamaged
	}
	if int64(size.Width)*int64(size.Height) > MaxPixels {
		return Photo{}, ErrPixels
	}
	if _, err := f.decode(bytes.NewReader(data)); err != nil {
		return Photo{}, ErrDamaged
	}
	if turn.swapsSides() {
		size.Width, size.Height = size.Height, size.Width
	}
	return Photo{Format: f.name, Width: size.Width, Height: size.Height, Data: data}, nil
}
