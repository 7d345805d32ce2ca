package service

import (
	"strconv"

	"github.com/maitred/maitred/api/wire"
)

// Paging says which page of a list is wanted.
type Paging struct {
	Limit int
	// After is what the cursor stands for: the number of the last item looked at.
	After uint64
}

// Cursor returns the cursor of the page that begins after a number.
func Cursor(after uint64) string { return strconv.FormatUint(after, 10) }

// EndsBefore reports whether a page is full. If so, the next begins with the item of this number.
func EndsBefore[T any](page *wire.Page[T], paging Paging, number uint64) bool {
	if len(page.Items) == paging.Limit {
		page.Next = Cursor(number - 1)
	}
	return len(page.Items) == paging.Limit
}
