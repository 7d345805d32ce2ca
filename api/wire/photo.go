package wire

// Photo is an image that has been stored. Its URL is for an image_url.
type Photo struct {
	URL    string `json:"url"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}
