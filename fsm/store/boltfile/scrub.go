package boltfile

import (
	"bytes"
	"io"
	"os"
)

// A step's work is bounded, since commits wait for it and for the disk to take what it wrote.
const (
	pagesPerStep     = 1024
	freePagesPerStep = 128
)

// Scrub is one pass over a file that overwrites its free pages with zeros.
//
// Commits may go on between its steps. A page that was free when the pass began is then either
// scrubbed or reused, so when the pass ends the file holds nothing that had been deleted before it.
type Scrub struct {
	file     *os.File
	pageSize int64
	// next is the page to look at, and end the one after the file's last when the pass began.
	next, end int64
	page      []byte
	zeros     []byte
	unsynced  bool
	// Written counts the bytes that have been overwritten.
	Written int64
}

// NewScrub begins a pass.
func NewScrub(file *os.File) (*Scrub, error) {
	// After a crash the newest commit may be only in the page cache, and the one before it needs the free pages.
	if err := file.Sync(); err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	m, valid := newestMeta(file)
	if !valid {
		return nil, ErrMalformed
	}
	return &Scrub{
		file: file, pageSize: m.PageSize, next: metaPages, end: info.Size() / m.PageSize,
		page: make([]byte, m.PageSize), zeros: make([]byte, m.PageSize),
	}, nil
}

// Done reports whether the pass has reached the end of the file.
func (s *Scrub) Done() bool { return s.next >= s.end }

// Step scrubs the next few pages. While it runs, nothing may commit to the file
// or read a transaction older than the newest. Call Sync after each step.
func (s *Scrub) Step(isFree func(page int64) (bool, error)) error {
	freePages := 0
	for stop := min(s.next+pagesPerStep, s.end); s.next < stop && freePages < freePagesPerStep; s.next++ {
		free, err := isFree(s.next)
		if err != nil {
			return err
		}
		if !free {
			continue
		}
		freePages++
		if err := s.overwrite(s.next * s.pageSize); err != nil {
			return err
		}
	}
	return nil
}

// overwrite leaves a page of zeros alone, so that a second pass writes little and a sparse file stays so.
func (s *Scrub) overwrite(offset int64) error {
	if _, err := s.file.ReadAt(s.page, offset); err != nil {
		return err
	}
	if bytes.Equal(s.page, s.zeros) {
		return nil
	}
	s.unsynced = true
	s.Written += s.pageSize
	_, err := s.file.WriteAt(s.zeros, offset)
	return err
}

// Sync puts the steps so far on the disk. Commits need not wait for it.
func (s *Scrub) Sync() error {
	if !s.unsynced {
		return nil
	}
	s.unsynced = false
	return s.file.Sync()
}

// WithoutFreePages returns a writer that takes a copy of the file from its
// first byte, and passes it on to w with zeros in place of the free pages.
func (l *Layout) WithoutFreePages(w io.Writer) io.Writer { return &cleanCopy{layout: l, to: w} }

type cleanCopy struct {
	layout *Layout
	to     io.Writer
	offset int64
	buffer []byte
}

func (c *cleanCopy) Write(data []byte) (int, error) {
	c.buffer = append(c.buffer[:0], data...)
	pageSize := c.layout.PageSize
	for rest := c.buffer; len(rest) > 0; {
		free, err := c.layout.IsFree(c.offset / pageSize)
		if err != nil {
			return 0, err
		}
		size := min(int64(len(rest)), pageSize-c.offset%pageSize)
		if free {
			clear(rest[:size])
		}
		rest = rest[size:]
		c.offset += size
	}
	return c.to.Write(c.buffer)
}
