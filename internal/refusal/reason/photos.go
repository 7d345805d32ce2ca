package reason

import "github.com/maitred/maitred/internal/refusal"

// Photos.
var (
	NoPhotoStore       = declare("no_photo_store", refusal.Invalid)
	PhotoBucketFailed  = declare("photo_bucket_failed", refusal.Unavailable)
	PhotoTooLarge      = declare1("photo_too_large", refusal.Invalid, number("MiB"))
	PhotoFormat        = declare("photo_format", refusal.Invalid)
	PhotoTooManyPixels = declare1("photo_too_many_pixels", refusal.Invalid, number("Megapixels"))
	BusyWithPhotos     = declare("busy_with_photos", refusal.Overloaded)
	PhotoDamaged       = declare("photo_damaged", refusal.Invalid)
	TooManyPhotos      = declare1("too_many_photos", refusal.Invalid, number("Most"))
	PhotoInUse         = declare("photo_in_use", refusal.Invalid)
	NoSuchPhoto        = declare("no_such_photo", refusal.NotFound)
)
