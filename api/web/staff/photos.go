package staff

import (
	"io"

	"github.com/maitred/maitred/api/service"
	"github.com/maitred/maitred/fsm/rules"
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
	Uploads   bool
	MostBytes int
}

func (v *visit) photos() error {
	photos, err := v.currentPhotos()
	if err != nil {
		return err
	}
	if v.noteSaved(); v.HTTP.IsPost() {
		if err := v.replacePhoto(photos); err == nil {
			return v.Redirect(saved(v.path("/photos")))
		} else if !v.Refused(err) {
			return err
		}
	}
	return v.show("photos", "Photos", photosPage{photos, v.svc.TakesPhotos(), service.MaxPhotoBytes})
}

func (v *visit) currentPhotos() ([]photo, error) {
	if !v.house.Hotel {
		doc, err := v.svc.Restaurant(v.Call, v.house.ID)
		return []photo{{"", doc.Name, doc.ImageURL, doc.Version, func(url string) error {
			doc.ImageURL = url
			_, err := v.svc.ReplaceRestaurant(v.Call, doc.ID, &doc)
			return err
		}}}, err
	}
	h, err := v.hotel()
	photos := []photo{{"", h.Name, h.ImageURL, h.Version, func(url string) error {
		h.ImageURL = url
		_, err := v.svc.ReplaceHotel(v.Call, h.ID, &h.Hotel)
		return err
	}}}
	for _, room := range h.Rooms {
		photos = append(photos, photo{room.ID, room.Name, room.ImageURL, room.Version, func(url string) error {
			room.ImageURL = url
			_, err := v.svc.ReplaceRoom(v.Call, service.RoomRef{HotelID: h.ID, RoomID: room.ID}, &room)
			return err
		}})
	}
	return photos, err
}

// replacePhoto changes the document as it is now, so it can only meet an edit that is made during the upload.
func (v *visit) replacePhoto(photos []photo) error {
	for _, p := range photos {
		if p.Room != v.Value("room") {
			continue
		}
		url, err := v.chosenPhoto()
		if err != nil || url == p.URL {
			return err
		}
		v.Call.IfMatch = &p.Version
		return p.store(url)
	}
	return notFound()
}

// chosenPhoto returns the address that was typed, or that of the file once it is stored.
func (v *visit) chosenPhoto() (string, error) {
	if len(v.HTTP.Request.Header.MultipartFormBoundary()) == 0 {
		return v.Value("image_url"), nil
	}
	header, err := v.HTTP.FormFile("photo")
	if err != nil {
		return "", rules.Invalid("choose a file to upload")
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
	stored, err := v.svc.UploadPhoto(v.Call, v.house.ID, data)
	return stored.URL, err
}
