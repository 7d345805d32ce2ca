package reason

import "github.com/maitred/maitred/internal/refusal"

// Photos.
var (
	NoPhotoStore       = declare("no_photo_store", refusal.Invalid)
	PhotoNotStored     = declare("photo_not_stored", refusal.Unavailable)
	PhotoTooLarge      = declare1("photo_too_large", refusal.Invalid, number("MiB"))
	PhotoFormat        = declare("photo_format", refusal.Invalid)
	PhotoTooManyPixels = declare1("photo_too_many_pixels", refusal.Invalid, number("Megapixels"))
	BusyWithPhotos     = declare("busy_with_photos", refusal.Overloaded)
	PhotoDamaged       = declare1("photo_damaged", refusal.Invalid, text("Format"))
)
