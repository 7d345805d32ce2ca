package client

import (
	"context"

	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/api/wire"
)

// ImportStays imports up to wire.MaxImportedStays stays that were sold elsewhere, and returns the outcome of each.
// Their guests get no message.
func (c *Client) ImportStays(
	ctx context.Context, hotelID string, stays []wire.ImportedStay, options ...Option,
) ([]wire.StayVerdict, error) {
	r := call{method: fasthttp.MethodPost, path: pathTo(hotelsPath, hotelID) + "/imports", in: &wire.StayImport{Stays: stays}}
	verdicts, err := fetch[wire.StayVerdicts](ctx, c, r, options)
	return verdicts.Stays, err
}
