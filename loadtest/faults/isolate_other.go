//go:build !linux

package faults

import (
	"context"
	"errors"
)

// Isolated is always false where there are no mount namespaces.
func Isolated() bool { return false }

// Isolate always fails where there are no mount namespaces.
func Isolate(context.Context) error { return errors.New("--disks needs Linux") }
