package staff

import (
	"errors"
	"io"
	"slices"

	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/service/venues"
)

// photo is the picture of a venue, or of a type of room.
type photo struct {
	Room, Name, URL string
	Version         uint64
	// store replaces the picture, and nothing else of its document.
	store func(url string) error
}

type photosPage struct {
	Photos    []photo
	Uploaded  *photo
	Uploads   bool
	MostBytes int
	// Stored counts the uploads, of which there may be MostStored. Unused are those that can be deleted.
	Stored, MostStored int
	Unused             []wire.StoredPhoto
}

// photos takes an upload or a deletion on whichever node it reaches, since the bucket may need longer than a
// write has. The manager then sees the photo, and choosePhoto stores its address.
func (v *visit) photos() error {
	v.noteSaved()
	if !v.HTTP.IsPost() {
		return v.showPhotos("")
	}
	var url string
	var err error
	if name := v.Posted("delete"); name == "" {
		url, err = v.upload()
	} else {
		err = venues.DeletePhoto(v.Call, v.venue.ID, name)
	}
	if err == nil && url == "" {
		return v.Redirect(saved(v.path("/photos")))
	}
	if refused, ok := errors.AsType[*refusal.Refusal](err); ok && refused.Passing() {
		// The page for errors could not send the file again.
		v.HTTP.SetStatusCode(fasthttp.StatusServiceUnavailable)
		v.Problem = v.Reader().Say(refused)
	} else if err != nil && !v.Refused(err) {
		return err
	}
	return v.showPhotos(url)
}

func (v *visit) showPhotos(uploaded string) error {
	photos, err := v.currentPhotos()
	if err != nil {
		return err
	}
	page := photosPage{Photos: photos, Uploads: venues.TakesPhotos(v.Call), MostBytes: venues.MaxPhotoBytes}
	// The rest of the page works without the bucket, and Photos has logged any failure.
	stored, _ := venues.Photos(v.Call, v.venue.ID)
	page.Stored, page.MostStored = len(stored), venues.MaxPhotos
	page.Unused = slices.DeleteFunc(stored, func(p wire.StoredPhoto) bool { return p.InUse || p.URL == uploaded })
	if uploaded != "" {
		page.Uploaded = &photo{Room: v.Value("room"), URL: uploaded}
	}
	return v.show("photos", "Photos", page)
}

func (v *visit) currentPhotos() ([]photo, error) {
	if !v.venue.Hotel {
		doc, err := venues.Restaurant(v.Call, v.venue.ID)
		return []photo{{"", doc.Name, doc.ImageURL, doc.Version, func(url string) error {
			doc.ImageURL = url
			_, err := venues.ReplaceRestaurant(v.Call, doc.ID, &doc)
			return err
		}}}, err
	}
	h, err := v.hotel()
	photos := []photo{{"", h.Name, h.ImageURL, h.Version, func(url string) error {
		h.ImageURL = url
		_, err := venues.ReplaceHotel(v.Call, h.ID, &h.Hotel)
		return err
	}}}
	for _, room := range h.Rooms {
		photos = append(photos, photo{room.ID, room.Name, room.ImageURL, room.Version, func(url string) error {
			room.ImageURL = url
			_, err := venues.ReplaceRoom(v.Call, venues.RoomRef{HotelID: h.ID, RoomID: room.ID}, &room)
			return err
		}})
	}
	return photos, err
}

// choosePhoto changes the document as it is now, so it undoes no other edit.
func (v *visit) choosePhoto() error {
	photos, err := v.currentPhotos()
	if err != nil {
		return err
	}
	i := slices.IndexFunc(photos, func(p photo) bool { return p.Room == v.Value("room") })
	if i < 0 {
		return notFound()
	}
	if !v.HTTP.IsPost() {
		return v.showPhotos("")
	}
	if url := v.Value("image_url"); url != photos[i].URL {
		v.Call.IfMatch = &photos[i].Version
		if err := photos[i].store(url); v.Refused(err) {
			return v.showPhotos("")
		} else if err != nil {
			return err
		}
	}
	return v.Redirect(saved(v.path("/photos")))
}

func (v *visit) upload() (url string, err error) {
	header, err := v.HTTP.FormFile("photo")
	if err != nil {
		return "", reason.ChooseFile()
	}
	file, err := header.Open()
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(file)
	if err != nil {
		return "", err
	}
	stored, err := venues.UploadPhoto(v.Call, v.venue.ID, data)
	return stored.URL, err
}
