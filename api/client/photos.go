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

// Photos returns the photos that a venue stores.
func (c *Client) Photos(ctx context.Context, venueID string, options ...Option) ([]wire.StoredPhoto, error) {
	r := call{method: fasthttp.MethodGet, path: pathTo("/v1/venues", venueID) + "/photos"}
	page, err := fetch[wire.Page[wire.StoredPhoto]](ctx, c, r, options)
	return page.Items, err
}

// DeletePhoto removes a photo that is not in use, which makes room for another.
func (c *Client) DeletePhoto(ctx context.Context, venueID, name string, options ...Option) error {
	path := pathTo(pathTo("/v1/venues", venueID)+"/photos", name)
	return c.do(ctx, call{method: fasthttp.MethodDelete, path: path}, options)
}
