// Package zoneinfo finds the newest time zone rules that a node has.
//
// Package time prefers the host's rules however old they are, and cannot tell their version. This package
// compares the host's release of the IANA database with the one that is built in. ZONEINFO overrides both.
package zoneinfo

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// builtIn is the IANA time zone database, which is in the public domain. The script "update" in this folder makes it.
//
//go:embed builtin.zip
var builtIn []byte

// HostFolder is where Linux and macOS keep their rules.
const HostFolder = "/usr/share/zoneinfo"

// Release names a release of the IANA database, such as 2026f. It is empty if that is not known.
type Release string

var releasePattern = regexp.MustCompile(`^\d{4}[a-z]+`)

// Year returns the year of the release, or zero.
func (r Release) Year() int {
	year, _ := strconv.Atoi(string(r[:min(len(r), 4)]))
	return year
}

// After reports whether r is the newer release. An unknown one counts as the oldest.
func (r Release) After(other Release) bool {
	// 2026z would be followed by 2026za, so the order of releases is that of their text.
	return r > other
}

// Source is one set of zone files.
type Source struct {
	Release Release
	// Override means that ZONEINFO named these files. The operator may have edited them, whatever their Release.
	Override bool

	files fs.FS
}

// Load returns a zone, or nil if the source has no usable file of that name.
func (s Source) Load(name string) *time.Location {
	data, err := fs.ReadFile(s.files, name)
	if err != nil {
		return nil
	}
	location, _ := time.LoadLocationFromTZData(name, data)
	return location
}

// Database is the rules that a node has.
type Database struct {
	// Sources is in order of preference. A zone comes from the first that has it.
	Sources []Source
	// Version is the Release of the preferred source. With an override it also has a digest of those files,
	// as in 2026f+5c0ffee1, so nodes with equal versions have equal rules.
	Version string
	Release Release
}

// Same reports whether two databases have the same releases, and the same files in any override.
func (db *Database) Same(other *Database) bool {
	sameRelease := func(a, b Source) bool { return a.Release == b.Release }
	return db.Version == other.Version && slices.EqualFunc(db.Sources, other.Sources, sameRelease)
}

// Default returns the rules of this host and this build, without an override.
func Default() *Database {
	db, _ := Open("", HostFolder) // Only an override can fail.
	return db
}

// Open finds the rules. The override is the value of ZONEINFO: a folder, a zip file, or empty for none.
func Open(override, hostFolder string) (*Database, error) {
	archive, err := zip.NewReader(bytes.NewReader(builtIn), int64(len(builtIn)))
	if err != nil {
		panic(fmt.Errorf("the built-in time zone rules are damaged: %w", err))
	}
	newer, older := sourceOf(archive), sourceOf(os.DirFS(hostFolder))
	if older.Release.After(newer.Release) {
		newer, older = older, newer
	}
	db := &Database{Sources: []Source{newer, older}, Version: string(newer.Release), Release: newer.Release}
	if override == "" {
		return db, nil
	}
	if err := db.override(override); err != nil {
		return nil, fmt.Errorf("ZONEINFO must name a folder or a zip file of time zone rules: %w", err)
	}
	return db, nil
}

func (db *Database) override(path string) error {
	files, err := folderOrZip(path)
	if err != nil {
		return err
	}
	digest, err := digestOf(files)
	if err != nil {
		return err
	}
	source := sourceOf(files)
	source.Override = true
	db.Sources = append([]Source{source}, db.Sources...)
	db.Release = cmp.Or(source.Release, db.Release)
	db.Version = fmt.Sprintf("%s+%x", db.Release, digest[:4])
	return nil
}

func folderOrZip(path string) (fs.FS, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return os.DirFS(path), nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return zip.NewReader(bytes.NewReader(data), int64(len(data)))
}

// digestOf covers the zone files alone. Their names, and those of their folders, begin with a capital.
func digestOf(files fs.FS) ([]byte, error) {
	hash := sha256.New()
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		isZone := entry.Name()[0] >= 'A' && entry.Name()[0] <= 'Z'
		if entry.IsDir() && !isZone {
			return fs.SkipDir
		}
		if isZone && !entry.IsDir() {
			data, _ := fs.ReadFile(files, path) // Load passes over a file that it cannot read, too.
			fmt.Fprintf(hash, "%s %d %s", path, len(data), data)
		}
		return nil
	})
	return hash.Sum(nil), err
}

// sourceOf reads the release from where macOS and the BSDs state it, or else from where Linux does.
func sourceOf(files fs.FS) Source {
	line := cmp.Or(firstLine(files, "+VERSION"), firstLine(files, "tzdata.zi"))
	release := releasePattern.FindString(strings.TrimPrefix(line, "# version "))
	return Source{Release: Release(release), files: files}
}

func firstLine(files fs.FS, name string) string {
	file, err := files.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Scan()
	return lines.Text()
}
