package op

import (
	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/internal/service/venues"
)

// UploadPhoto changes nothing in the cluster, so it is judged as a read is, on any node.
var UploadPhoto = declare("POST /v1/venues/{id}/photos", Read, itsManagers, uploadPhoto)

func uploadPhoto(r *Request) error {
	photo, err := venues.UploadPhoto(&r.Call, r.id(), r.HTTP.PostBody())
	return r.answer(fasthttp.StatusCreated, &photo, err)
}
