// Package backup writes, checks and rotates backup files.
//
// A backup is a line that names the format, a line of JSON that describes it,
// a snapshot of the state compressed with Zstandard, and a SHA-256 of all that.
// A file gets its name only after it has been synced, read back and checked.
package backup

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/store"
)

const magic = "maitred backup 1\n"

// partialSuffix marks a file that is still being written.
const partialSuffix = ".partial"

// Header describes a backup.
type Header struct {
	Cluster string    `json:"cluster"`
	Node    string    `json:"node"`
	Taken   time.Time `json:"taken"`
	// Index is the newest log entry that the backup reflects.
	Index uint64 `json:"index"`
	// StateBytes is the disk space that a restore needs.
	StateBytes int64 `json:"state_bytes"`
}

// Info describes a backup file that has passed its checksum.
type Info struct {
	Header
	Bytes    int64  `json:"bytes"`
	Checksum string `json:"checksum"`
}

// Backup is a state that is ready to be written out. Close it soon: until then
// the state file cannot reuse pages.
type Backup struct {
	Header
	Snapshot *fsm.Snapshot
}

// Close releases the state.
func (b *Backup) Close() error { return b.Snapshot.Close() }

// Stream writes the backup file to w.
func (b *Backup) Stream(w io.Writer) error {
	digest := sha256.New()
	hashed := io.MultiWriter(w, digest)
	if _, err := io.WriteString(hashed, magic); err != nil {
		return err
	}
	if err := json.NewEncoder(hashed).Encode(b.Header); err != nil {
		return err
	}
	// One core at most: the node is serving meanwhile.
	compressor, err := zstd.NewWriter(hashed, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return err
	}
	if _, err := b.Snapshot.WriteTo(compressor); err != nil {
		return err
	}
	if err := compressor.Close(); err != nil {
		return err
	}
	_, err = w.Write(digest.Sum(nil))
	return err
}

// Save stores what stream writes at path, once it has checked that this is a whole backup.
func Save(path string, stream func(io.Writer) error) (Info, error) {
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*"+partialSuffix)
	if err != nil {
		return Info{}, err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if err := errors.Join(stream(&syncingFile{File: file}), file.Sync()); err != nil {
		return Info{}, err
	}
	info, _, err := read(file)
	if err != nil {
		return Info{}, fmt.Errorf("the backup did not arrive whole: %w", err)
	}
	return info, store.Rename(file.Name(), path)
}

// syncingFile syncs as it goes. A node may share the disk, and its log would
// wait behind one huge sync at the end.
type syncingFile struct {
	File     *os.File
	unsynced int
}

func (f *syncingFile) Write(b []byte) (int, error) {
	f.unsynced += len(b)
	if f.unsynced > 8<<20 {
		f.unsynced = 0
		if err := f.File.Sync(); err != nil {
			return 0, err
		}
	}
	return f.File.Write(b)
}

// Extract checks the backup at path, and writes its state file to statePath.
func Extract(path, statePath string) (Info, error) {
	file, err := os.Open(path)
	if err != nil {
		return Info{}, err
	}
	defer file.Close()
	info, compressed, err := read(file)
	if err != nil {
		return Info{}, fmt.Errorf("%s: %w", path, err)
	}
	decompressor, err := zstd.NewReader(compressed)
	if err != nil {
		return Info{}, err
	}
	defer decompressor.Close()
	if _, err := fsm.Receive(decompressor, statePath); err != nil {
		return Info{}, fmt.Errorf("unpack %s: %w", path, err)
	}
	return info, nil
}

// read verifies the whole file's checksum before it parses the header.
func read(file *os.File) (info Info, compressed io.Reader, err error) {
	stat, err := file.Stat()
	if err != nil {
		return info, nil, err
	}
	end := stat.Size() - sha256.Size
	body := bufio.NewReader(io.NewSectionReader(file, 0, max(end, 0)))
	if first, _ := body.ReadSlice('\n'); string(first) != magic {
		return info, nil, errors.New("it is not a backup that this build can read")
	}
	digest, sum := sha256.New(), make([]byte, sha256.Size)
	if _, err := io.Copy(digest, io.NewSectionReader(file, 0, end)); err != nil {
		return info, nil, err
	}
	if _, err := file.ReadAt(sum, end); err != nil {
		return info, nil, err
	}
	if !bytes.Equal(sum, digest.Sum(nil)) {
		return info, nil, errors.New("it fails its checksum, so it is damaged or cut short: use another backup")
	}
	header, err := body.ReadSlice('\n')
	if err != nil {
		return info, nil, err
	}
	info.Bytes, info.Checksum = stat.Size(), hex.EncodeToString(sum)
	return info, body, json.Unmarshal(header, &info.Header)
}
