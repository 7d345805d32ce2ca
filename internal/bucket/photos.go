package bucket

import (
	"cmp"
	"context"
	"errors"
	"path"
	"regexp"
	"slices"
	"time"

	"github.com/minio/minio-go/v7"
)

// Photo is a published file.
type Photo struct {
	// Name is the last part of its Address.
	Name, Address string
	Bytes         int64
	StoredAt      time.Time
}

// ErrNoRoom means that a venue has as many photos as it may.
var ErrNoRoom = errors.New("the venue has no room for another photo")

var photoName = regexp.MustCompile(`^[0-9a-f]{32}\.[a-z]+$`)

// IsPhotoName reports whether Publish could have given a photo this name.
func IsPhotoName(name string) bool { return photoName.MatchString(name) }

// Publishes reports whether there is a bucket, and an address at which its photos are served.
func (b *Bucket) Publishes() bool { return b != nil && b.cdn != "" }

// photosOf is within a folder that holds only photos, so that the CDN need not be let into the rest.
func photosOf(venueID string) string { return "photos/" + venueID + "/" }

func (b *Bucket) addressOf(venueID, name string) string { return b.cdn + "/" + venueID + "/" + name }

// Publish stores a photo, unless that would give the venue more than most. The bucket itself is the count, so all
// nodes share it. Uploads that race for the last places each count again afterwards, and withdraw if they are over.
func (b *Bucket) Publish(ctx context.Context, venueID, format string, data []byte, most int) (Photo, error) {
	o := Object{Prefix: photosOf(venueID), Suffix: "." + format, ContentType: "image/" + format, Data: data}
	name := path.Base(o.name())
	photo := Photo{Name: name, Address: b.addressOf(venueID, name)}
	stored, err := b.Photos(ctx, venueID, most)
	if err != nil || slices.ContainsFunc(stored, func(p Photo) bool { return p.Name == name }) {
		return photo, err
	}
	if len(stored) >= most {
		return photo, ErrNoRoom
	}
	if _, err := b.Put(ctx, o); err != nil {
		return photo, err
	}
	stored, err = b.Photos(ctx, venueID, most+1)
	if len(stored) > most {
		return photo, cmp.Or(b.Unpublish(ctx, venueID, name), ErrNoRoom)
	}
	return photo, err
}

// Photos returns up to most of a venue's photos, in order of name.
func (b *Bucket) Photos(ctx context.Context, venueID string, most int) (photos []Photo, err error) {
	options := minio.ListObjectsOptions{Prefix: path.Join(b.folder, photosOf(venueID)) + "/"}
	for object := range b.client.ListObjectsIter(ctx, b.name, options) {
		if object.Err != nil || len(photos) == most {
			return photos, worded(object.Err)
		}
		if name := path.Base(object.Key); IsPhotoName(name) {
			photos = append(photos, Photo{name, b.addressOf(venueID, name), object.Size, object.LastModified})
		}
	}
	return photos, worded(ctx.Err()) // A listing that is cancelled just ends.
}

// Unpublish deletes one of a venue's photos. It is no error if there is none with that name.
func (b *Bucket) Unpublish(ctx context.Context, venueID, name string) error {
	key := path.Join(b.folder, photosOf(venueID), name)
	return worded(b.client.RemoveObject(ctx, b.name, key, minio.RemoveObjectOptions{}))
}
