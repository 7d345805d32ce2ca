package backup

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const nameLayout = "20060102T150405.000Z"

// Rotation is a directory in which one node keeps its newest backups. It touches
// only files that bear that node's name, so nodes may share a directory.
type Rotation struct {
	Dir, Node string
	// Keep is how many backups stay. It must be at least 1.
	Keep int
}

func (r Rotation) name(taken time.Time) string {
	return r.Node + "." + taken.UTC().Format(nameLayout) + ".backup"
}

// list returns the times of the backups, oldest first, and the names of the
// files that a crash left unfinished.
func (r Rotation) list() (taken []time.Time, partial []string, err error) {
	files, err := os.ReadDir(r.Dir)
	for _, file := range files {
		rest, ours := strings.CutPrefix(file.Name(), r.Node+".")
		stamp, _, _ := strings.Cut(rest, ".backup")
		at, malformed := time.Parse(nameLayout, stamp)
		switch {
		case !ours || malformed != nil:
		case file.Name() == r.name(at):
			taken = append(taken, at)
		case strings.HasSuffix(rest, partialSuffix):
			partial = append(partial, file.Name())
		}
	}
	return taken, partial, err
}

// Open makes the directory if need be, and deletes the node's unfinished files.
// It returns when the newest backup was taken, or the zero time.
func (r Rotation) Open() (time.Time, error) {
	if err := os.MkdirAll(r.Dir, 0o700); err != nil {
		return time.Time{}, err
	}
	taken, partial, err := r.list()
	for _, name := range partial {
		err = errors.Join(err, os.Remove(filepath.Join(r.Dir, name)))
	}
	if len(taken) == 0 {
		return time.Time{}, err
	}
	return taken[len(taken)-1], err
}

// Add saves a backup, and only then deletes the oldest ones beyond Keep.
func (r Rotation) Add(taken time.Time, stream func(io.Writer) error) (Info, error) {
	info, err := Save(filepath.Join(r.Dir, r.name(taken)), stream)
	if err != nil {
		return info, err
	}
	kept, surplus, err := r.list()
	for _, old := range kept[:max(len(kept)-r.Keep, 0)] {
		if r.name(old) != r.name(taken) { // It sorts first if the clock was set back.
			surplus = append(surplus, r.name(old))
		}
	}
	for _, name := range surplus {
		err = errors.Join(err, os.Remove(filepath.Join(r.Dir, name)))
	}
	return info, err
}
