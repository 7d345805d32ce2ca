reasons:
  no_photo_store:
    program: "this cluster stores no photos; ask its operator to set MAITRED_BUCKET_URL and MAITRED_PHOTOS_URL, or give an image_url of your own"
    people: "photos cannot be uploaded here; ask the operator to set up storage, or give a photo's address"
  photo_not_stored:
    program: "the bucket did not take the photo; retry, or tell the operator"
  photo_too_large:
    program: "a photo may have at most {{.MiB}} MiB; make it smaller"
  photo_format:
    program: "a photo must be a JPEG, PNG or WebP file"
  photo_too_many_pixels:
    program: "a photo may have at most {{.Megapixels}} megapixels; make it smaller"
  busy_with_photos:
    program: "this node is busy with other photos; retry"
  photo_damaged:
    program: "this {{.Format}} file is damaged, cut short or animated; save it again as a still image"
