package venues

import (
	"bytes"
	"context"
	"image"
	_ "image/jpeg" // Each import lets image.Decode read its format.
	_ "image/png"
	"time"

	_ "golang.org/x/image/webp"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/bucket"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/service"
)

const (
	// MaxPhotoBytes bounds an upload, and maxPhotoPixels the memory that checking it takes.
	MaxPhotoBytes  = 5 << 20
	maxPhotoPixels = 25_000_000
	uploadLimit    = 20 * time.Second
)

// TakesPhotos reports whether the operator has named a bucket, and an address that serves it.
func TakesPhotos(call *service.Call) bool { return call.Bucket.Publishes() }

// UploadPhoto puts an image in the bucket, and returns the address for an
// image_url. It writes nothing to the log, so any node can do it.
func UploadPhoto(call *service.Call, venueID string, data []byte) (wire.Photo, error) {
	if entry := call.Registry().Find(venueID); entry == nil || entry.Venue.Deleted {
		return wire.Photo{}, service.NoVenue()
	}
	if !TakesPhotos(call) {
		return wire.Photo{}, reason.NoPhotoStore()
	}
	size, format, refused := checkPhoto(call, data)
	if refused != nil {
		return wire.Photo{}, refused
	}
	ctx, cancel := context.WithTimeout(context.Background(), uploadLimit)
	defer cancel()
	// The HTTP client may still read its body after a timeout, when the request's bytes have been recycled.
	address, err := call.Bucket.Publish(ctx, bucket.Object{
		Prefix: venueID + "/", Suffix: "." + format, ContentType: "image/" + format, Data: bytes.Clone(data),
	})
	if err != nil {
		call.Log.Warn("a photo could not be stored", "cause", err)
		return wire.Photo{}, reason.PhotoNotStored()
	}
	return wire.Photo{URL: address, Width: size.Width, Height: size.Height}, nil
}

// checkPhoto decodes the whole image, so its type is what it holds and not what was claimed.
func checkPhoto(call *service.Call, data []byte) (size image.Config, format string, refused *refusal.Refusal) {
	size, format, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case len(data) > MaxPhotoBytes:
		return size, format, reason.PhotoTooLarge(MaxPhotoBytes >> 20)
	case err != nil || format != "jpeg" && format != "png" && format != "webp": // Other packages register formats too.
		return size, format, reason.PhotoFormat()
	case int64(size.Width)*int64(size.Height) > maxPhotoPixels:
		return size, format, reason.PhotoTooManyPixels(maxPhotoPixels / 1_000_000)
	}
	select {
	case call.DecodingPhoto <- struct{}{}:
		defer func() { <-call.DecodingPhoto }()
	case <-time.After(time.Until(call.Deadline)):
		return size, format, reason.BusyWithPhotos()
	}
	if _, _, err := image.Decode(bytes.NewReader(data)); err != nil {
		return size, format, reason.PhotoDamaged(format)
	}
	return size, format, nil
}
