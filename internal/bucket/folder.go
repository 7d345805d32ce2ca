package bucket

import (
	"bytes"
	"context"
	"io"
	"path"
	"strings"

	"github.com/minio/minio-go/v7"
)

// Folder is a part of the bucket whose objects are named by the caller, and can be replaced.
type Folder struct {
	bucket *Bucket
	// prefix ends in a slash.
	prefix string
}

// Journal returns the folder for the journal of revocations and erasures.
func (b *Bucket) Journal() Folder { return Folder{b, path.Join(b.folder, "journal") + "/"} }

func (f Folder) String() string { return "the bucket's folder " + f.bucket.name + "/" + f.prefix }

// List returns the names that begin with prefix.
func (f Folder) List(ctx context.Context, prefix string) (names []string, err error) {
	options := minio.ListObjectsOptions{Prefix: f.prefix + prefix}
	for object := range f.bucket.client.ListObjectsIter(ctx, f.bucket.name, options) {
		if object.Err != nil {
			return nil, worded(object.Err)
		}
		names = append(names, strings.TrimPrefix(object.Key, f.prefix))
	}
	// The iterator ends without an error when ctx does.
	return names, ctx.Err()
}

// Read returns up to limit bytes of an object.
func (f Folder) Read(ctx context.Context, name string, limit int64) ([]byte, error) {
	core := minio.Core{Client: f.bucket.client}
	body, _, _, err := core.GetObject(ctx, f.bucket.name, f.prefix+name, minio.GetObjectOptions{})
	if err != nil {
		return nil, worded(err)
	}
	defer body.Close()
	data, err := io.ReadAll(io.LimitReader(body, limit))
	return data, worded(err)
}

// Write creates or replaces an object.
func (f Folder) Write(ctx context.Context, name string, data []byte) error {
	options := minio.PutObjectOptions{ContentType: "text/plain", DisableMultipart: true, SendContentMd5: true}
	_, err := f.bucket.client.PutObject(ctx, f.bucket.name, f.prefix+name, bytes.NewReader(data), int64(len(data)), options)
	return worded(err)
}
