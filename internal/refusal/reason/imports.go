package reason

import "github.com/maitred/maitred/internal/refusal"

// Imported stays.
var (
	ImportedIDTaken = declare1("imported_id_taken", refusal.Exists, text("ID"))
)
