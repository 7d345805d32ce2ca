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

// Shelf is a directory in which one node keeps its newest backups. It touches
// only files that bear that node's name, so nodes may share a directory.
type Shelf struct {
	Dir, Node string
	// Keep is how many backups stay. It must be at least 1.
	Keep int
}

func (s Shelf) name(taken time.Time) string {
	return s.Node + "." + taken.UTC().Format(nameLayout) + ".backup"
}

// list returns the times of the backups, oldest first, and the names of the
// files that a crash left unfinished.
func (s Shelf) list() (taken []time.Time, partial []string, err error) {
	files, err := os.ReadDir(s.Dir)
	for _, file := range files {
		rest, ours := strings.CutPrefix(file.Name(), s.Node+".")
		stamp, _, _ := strings.Cut(rest, ".backup")
		at, malformed := time.Parse(nameLayout, stamp)
		switch {
		case !ours || malformed != nil:
		case file.Name() == s.name(at):
			taken = append(taken, at)
		case strings.HasSuffix(rest, partialSuffix):
			partial = append(partial, file.Name())
		}
	}
	return taken, partial, err
}

// Newest returns when the newest backup was taken, or the zero time. It makes
// the directory if need be.
func (s Shelf) Newest() (time.Time, error) {
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return time.Time{}, err
	}
	taken, _, err := s.list()
	if len(taken) == 0 {
		return time.Time{}, err
	}
	return taken[len(taken)-1], err
}

// Add saves a backup, and only then deletes the oldest ones beyond Keep.
func (s Shelf) Add(taken time.Time, stream func(io.Writer) error) (Info, error) {
	info, err := Save(filepath.Join(s.Dir, s.name(taken)), stream)
	if err != nil {
		return info, err
	}
	kept, surplus, err := s.list()
	for _, old := range kept[:max(len(kept)-s.Keep, 0)] {
		if s.name(old) != s.name(taken) { // It sorts first if the clock was set back.
			surplus = append(surplus, s.name(old))
		}
	}
	for _, name := range surplus {
		err = errors.Join(err, os.Remove(filepath.Join(s.Dir, name)))
	}
	return info, err
}
