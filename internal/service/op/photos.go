package op

import (
	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/service/venues"
)

// Photos are in the bucket alone. These change nothing in the cluster, so each is judged as a read is, on any node.
var (
	UploadPhoto = declare("POST /v1/venues/{id}/photos", Read, itsManagers, uploadPhoto)
	ListPhotos  = declare("GET /v1/venues/{id}/photos", Read, itsManagers, listPhotos)
	DeletePhoto = declare("DELETE /v1/venues/{id}/photos/{photo}", Read, itsManagers, deletePhoto)
)

func uploadPhoto(r *Request) error {
	photo, err := venues.UploadPhoto(&r.Call, r.id(), r.HTTP.PostBody())
	return r.answer(fasthttp.StatusCreated, &photo, err)
}

func listPhotos(r *Request) error {
	photos, err := venues.Photos(&r.Call, r.id())
	return r.answerOK(&wire.Page[wire.StoredPhoto]{Items: photos}, err)
}

func deletePhoto(r *Request) error {
	return r.answerNothing(venues.DeletePhoto(&r.Call, r.id(), r.Segment("photo")))
}
