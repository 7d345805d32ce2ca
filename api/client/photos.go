package client

import (
	"context"

	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/api/wire"
)

// UploadPhoto stores a JPEG, PNG or WebP file for a venue, and returns the address for an image_url.
func (c *Client) UploadPhoto(ctx context.Context, venueID string, image []byte, options ...Option) (wire.Photo, error) {
	r := call{method: fasthttp.MethodPost, path: pathTo("/v1/venues", venueID) + "/photos", in: image}
	return fetch[wire.Photo](ctx, c, r, options)
}
