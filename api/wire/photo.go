package wire

// Photo is an image that has been stored. Its URL is for an image_url.
type Photo struct {
	URL    string `json:"url"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

// StoredPhoto is one of the photos that count towards a venue's quota.
type StoredPhoto struct {
	// Name is the last part of its URL.
	Name       string `json:"name"`
	URL        string `json:"url"`
	Bytes      int64  `json:"bytes"`
	UploadedAt string `json:"uploaded_at"`
	// InUse means that it is the image_url of the venue or of one of its rooms.
	InUse bool `json:"in_use"`
}
