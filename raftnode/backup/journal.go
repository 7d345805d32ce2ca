package backup

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/store"
)

// A journal file is journalMagic, a line of JSON for each entry, and a line with the SHA-256 of all that.
// Its name is LINEAGE.CLUSTER.NODE.PART.journal. Each node writes its own files, so that
// one which is behind cannot overwrite a longer file, and a restore reads those of every node.
const (
	journalMagic  = "maitred journal 1\n"
	journalSuffix = ".journal"
	// EntriesPerFile bounds what has to be written again for one new entry.
	EntriesPerFile = 2048
	// MaxJournalFileBytes is well above the size of a full file.
	MaxJournalFileBytes = 1 << 20
)

// JournalPlace is somewhere outside the data directory that keeps journal files.
type JournalPlace interface {
	fmt.Stringer
	// List returns the names that begin with prefix.
	List(ctx context.Context, prefix string) ([]string, error)
	// Read returns up to limit bytes of a file.
	Read(ctx context.Context, name string, limit int64) ([]byte, error)
	// Write creates or replaces a file, whole or not at all.
	Write(ctx context.Context, name string, data []byte) error
}

// JournalCopy keeps one node's copy of the journal in one place up to date.
type JournalCopy struct {
	Place JournalPlace
	// Lineage names the first cluster of those that have been restored from one another.
	Lineage, Cluster, Node string

	written uint64
}

func (c *JournalCopy) prefix() string { return c.Lineage + "." + c.Cluster + "." + c.Node + "." }

func (c *JournalCopy) name(part uint64) string {
	return fmt.Sprintf("%s%06d%s", c.prefix(), part, journalSuffix)
}

// Written returns how many entries the place is known to have.
func (c *JournalCopy) Written() uint64 { return c.written }

// Update writes the state's new entries, and any file that the place has lost. Without new entries it does nothing.
func (c *JournalCopy) Update(ctx context.Context, state *fsm.Machine) error {
	length := state.JournalLength()
	if length == c.written {
		return nil
	}
	names, err := c.Place.List(ctx, c.prefix())
	if err != nil {
		return err
	}
	present := map[string]bool{}
	for _, name := range names {
		present[name] = true
	}
	for part := uint64(1); (part-1)*EntriesPerFile < length; part++ {
		// Files are written in order, so one is full if the next exists.
		if present[c.name(part)] && present[c.name(part+1)] {
			continue
		}
		entries, err := state.Journal((part-1)*EntriesPerFile+1, min(part*EntriesPerFile, length))
		if err != nil {
			return err
		}
		if err := c.Place.Write(ctx, c.name(part), encodeJournal(entries)); err != nil {
			return err
		}
	}
	c.written = length
	return nil
}

// ReadJournal returns the entries of all of a lineage's files in a place, repeats included, and the number of files.
func ReadJournal(ctx context.Context, place JournalPlace, lineage string) (all []fsm.JournalEntry, files int, err error) {
	names, err := place.List(ctx, lineage+".")
	if err != nil {
		return nil, 0, err
	}
	for _, name := range names {
		if !strings.HasSuffix(name, journalSuffix) {
			continue
		}
		data, err := place.Read(ctx, name, MaxJournalFileBytes)
		if err != nil {
			return nil, 0, fmt.Errorf("%s: %w", name, err)
		}
		entries, err := decodeJournal(data)
		if err != nil {
			return nil, 0, fmt.Errorf("%s: %w", name, err)
		}
		all = append(all, entries...)
		files++
	}
	return all, files, nil
}

// JournalDigest identifies a list of entries. It is empty for none.
func JournalDigest(entries []fsm.JournalEntry) string {
	if len(entries) == 0 {
		return ""
	}
	sum := sha256.Sum256(encodeJournal(entries))
	return fmt.Sprintf("%x", sum[:8])
}

func encodeJournal(entries []fsm.JournalEntry) []byte {
	data := []byte(journalMagic)
	for _, entry := range entries {
		line, _ := json.Marshal(entry) // Strings and integers always encode.
		data = append(append(data, line...), '\n')
	}
	return append(data, checksumLine(data)...)
}

func checksumLine(data []byte) []byte { return fmt.Appendf(nil, "%x\n", sha256.Sum256(data)) }

func decodeJournal(data []byte) (entries []fsm.JournalEntry, err error) {
	end := max(len(data)-len(checksumLine(nil)), 0)
	if !bytes.Equal(data[end:], checksumLine(data[:end])) {
		return nil, errors.New("it fails its checksum; delete it if another node's file has the same part")
	}
	lines, ok := bytes.CutPrefix(data[:end], []byte(journalMagic))
	if !ok {
		return nil, errors.New("it needs a newer maitred")
	}
	for line := range bytes.Lines(lines) {
		var entry fsm.JournalEntry
		if err := json.Unmarshal(line, &entry); err != nil || !entry.Kind.Known() {
			return nil, fmt.Errorf("entry %d needs a newer maitred", len(entries)+1)
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// JournalDir is a directory as a JournalPlace.
type JournalDir string

func (d JournalDir) String() string { return string(d) }

func (d JournalDir) List(_ context.Context, prefix string) (names []string, err error) {
	files, err := os.ReadDir(string(d))
	for _, file := range files {
		if strings.HasPrefix(file.Name(), prefix) {
			names = append(names, file.Name())
		}
	}
	return names, err
}

func (d JournalDir) Read(_ context.Context, name string, limit int64) ([]byte, error) {
	file, err := os.Open(filepath.Join(string(d), name))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

// Write uses one temporary name for each file, so that a later write replaces what a crash left.
func (d JournalDir) Write(_ context.Context, name string, data []byte) error {
	path := filepath.Join(string(d), name)
	file, err := os.OpenFile(path+partialSuffix, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return store.Rename(file.Name(), path)
}
