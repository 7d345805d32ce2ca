package zoneinfo

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const vancouver = "America/Vancouver"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func builtInOnly(t *testing.T) *Database {
	db, err := Open("", t.TempDir())
	must(t, err)
	return db
}

// folder returns zone files in which Vancouver has another zone's rules, beside a file that states their release.
func folder(t *testing.T, like, versionFile, versionText string) string {
	dir := t.TempDir()
	data, err := fs.ReadFile(builtInOnly(t).Sources[0].files, like)
	must(t, err)
	must(t, os.Mkdir(filepath.Join(dir, "America"), 0o700))
	must(t, os.WriteFile(filepath.Join(dir, vancouver), data, 0o600))
	must(t, os.WriteFile(filepath.Join(dir, versionFile), []byte(versionText), 0o600))
	return dir
}

func winterOffset(db *Database, name string) string {
	for _, source := range db.Sources {
		if location := source.Load(name); location != nil {
			return time.Date(2028, 1, 15, 19, 0, 0, 0, location).Format("-07:00")
		}
	}
	return ""
}

func TestTheNewerOfTheHostsAndTheBuiltInRulesIsUsed(t *testing.T) {
	own := builtInOnly(t).Version
	for _, c := range []struct{ file, text, version, offset string }{
		{"tzdata.zi", "# version 2099b\n# more\n", "2099b", "+09:00"},
		{"tzdata.zi", "# version 2099b-dirty\n", "2099b", "+09:00"},
		{"+VERSION", "2099c\n", "2099c", "+09:00"},
		{"tzdata.zi", "# version 2025b\n", own, "-07:00"}, // Vancouver stopped changing its clocks in 2026.
		{"tzdata.zi", "# version unknown\n", own, "-07:00"},
		{"README", "", own, "-07:00"},
	} {
		db, err := Open("", folder(t, "Asia/Tokyo", c.file, c.text))
		must(t, err)
		if got := winterOffset(db, vancouver); db.Version != c.version || got != c.offset {
			t.Errorf("with %q in %s: version %s and offset %s, want %s and %s", c.text, c.file, db.Version, got, c.version, c.offset)
		}
		if got := winterOffset(db, "Europe/Paris"); got != "+01:00" {
			t.Errorf("a zone that the host lacks has the offset %q", got)
		}
	}
}

func TestZONEINFOOverridesNewerRulesAndShowsInTheVersion(t *testing.T) {
	open := func(like string) *Database {
		db, err := Open(folder(t, like, "+VERSION", "2020a"), HostFolder)
		must(t, err)
		return db
	}
	tokyo := open("Asia/Tokyo")
	if got := winterOffset(tokyo, vancouver); got != "+09:00" || !tokyo.Sources[0].Override {
		t.Errorf("the overridden zone has the offset %s", got)
	}
	if !strings.HasPrefix(tokyo.Version, "2020a+") || tokyo.Release.Year() != 2020 {
		t.Errorf("the version is %s, of %d", tokyo.Version, tokyo.Release.Year())
	}
	if same, other := open("Asia/Tokyo"), open("Asia/Dubai"); same.Version != tokyo.Version || other.Version == tokyo.Version {
		t.Errorf("the versions of %s are %s for equal files and %s for others", tokyo.Version, same.Version, other.Version)
	}
}

func TestZONEINFOIsAFolderOrAZipFile(t *testing.T) {
	db, err := Open("builtin.zip", t.TempDir())
	must(t, err)
	if db.Sources[0].Load(vancouver) == nil {
		t.Error("the zip file's zones are not read")
	}
	for _, bad := range []string{"missing", "zoneinfo.go"} {
		if _, err := Open(bad, HostFolder); err == nil || !strings.Contains(err.Error(), "ZONEINFO") {
			t.Errorf("ZONEINFO=%s gives %v", bad, err)
		}
	}
}
