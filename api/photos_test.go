package api

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/internal/bucket/buckettest"
	"github.com/maitred/maitred/internal/service/venues"
)

func (c caller) upload(venueID string, file []byte) answer {
	c.Helper()
	return c.header("Content-Type", "application/octet-stream").once("POST", "/v1/venues/"+venueID+"/photos", string(file))
}

func TestPhotosNeedABucket(t *testing.T) {
	c := shared(t)
	c.upload(c.restaurant().id, nil).refused("invalid", "MAITRED_PHOTOS_URL")
}

func photosAreStored(c caller, folder *buckettest.Folder) {
	r, h := c.restaurant(), c.hotel(1)
	manager, noise := c.asNew("manager", r.id, h.id), image.NewGray(image.Rect(0, 0, 1000, 800))
	rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	var large, small, huge, moving bytes.Buffer
	c.check(png.Encode(&large, noise)) // It is past the limit of other bodies.
	c.check(jpeg.Encode(&small, noise.SubImage(image.Rect(0, 0, 40, 30)), nil))
	c.check(gif.Encode(&moving, noise.SubImage(image.Rect(0, 0, 4, 3)), nil))
	huge.Write(small.Bytes())
	copy(huge.Bytes()[bytes.Index(huge.Bytes(), []byte{0xff, 0xc0})+5:], "\x20\x00\x20\x00") // It claims 8,192 pixels each way.
	onePixel, err := base64.StdEncoding.DecodeString("UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==")
	c.check(err)

	for _, bad := range []struct {
		why  string
		file []byte
	}{
		{"JPEG, PNG or WebP", []byte(`<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>`)},
		{"JPEG, PNG or WebP", moving.Bytes()}, {"JPEG, PNG or WebP", nil},
		{"cut short", large.Bytes()[:2000]}, {"megapixels", huge.Bytes()}, {"5 MiB", make([]byte, venues.MaxPhotoBytes+1)},
	} {
		manager.upload(r.id, bad.file).refused("invalid", bad.why)
	}
	manager.upload(r.id, make([]byte, 2*venues.MaxPhotoBytes)).refused("too_large", "5 MiB")
	c.upload("nowhere", small.Bytes()).refused("not_found")
	c.equal("objects after refusals", len(folder.Objects()), 0)

	for kind, file := range map[string][]byte{"image/png": large.Bytes(), "image/jpeg": small.Bytes(), "image/webp": onePixel} {
		address := manager.upload(r.id, file).is(201).at("url")
		manager.upload(r.id, file).has(object{"url": address})
		name, served := strings.CutPrefix(address, buckettest.CDN+"/")
		if stored := folder.Objects()["photos/"+name]; !served || stored.ContentType != kind || !bytes.Equal(stored.Data, file) {
			c.Errorf("%s is stored as %d bytes of %q", address, len(stored.Data), stored.ContentType)
		}
		r.change(object{"image_url": address}).is(200)
		c.public().read(r.path).has(object{"image_url": address})
	}
	cluster, err := client.New([]string{c.cluster.members[0].url}, manager.token)
	c.check(err)
	photo, err := cluster.UploadPhoto(c.Context(), h.id, small.Bytes())
	c.check(err)
	c.equal("the hotel's photo", []any{strings.HasPrefix(photo.URL, buckettest.CDN+"/"+h.id+"/"), photo.Width, photo.Height}, []any{true, 40, 30})

	folder.Down.Store(true)
	manager.upload(r.id, small.Bytes()).is(503).refused("unavailable", "bucket")
}
