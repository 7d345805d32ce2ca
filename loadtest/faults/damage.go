package faults

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"
)

// flipping damages one of a stopped node's bbolt files.
func flipping(file string) func(*trial, context.Context) error {
	return func(t *trial, ctx context.Context) error {
		victim, err := t.victim(ctx)
		if err != nil {
			return err
		}
		victim.Kill()
		if err := flipStoredBit(filepath.Join(victim.Dir, file), t.rng); err != nil {
			return err
		}
		if err := victim.Start(); err != nil {
			return err
		}
		return t.outliveDamage(ctx, victim, file)
	}
}

// flipSnapshot damages a snapshot that a node has received and is yet to install.
func (t *trial) flipSnapshot(ctx context.Context) error {
	victim, err := failpoint{afterSnapshotLabel, true}.reach(t, ctx)
	if err != nil {
		return err
	}
	paths, _ := filepath.Glob(filepath.Join(victim.Dir, receivedFiles))
	if len(paths) != 1 {
		return fmt.Errorf("%s has %d received snapshots, not one", victim.ID, len(paths))
	}
	if err := flipStoredBit(paths[0], t.rng); err != nil {
		return err
	}
	if err := victim.Start(); err != nil {
		return err
	}
	return t.outliveDamage(ctx, victim, "a snapshot")
}

// outliveDamage gives a damaged node every chance to do harm: it is asked by
// clients, may lead, and may feed a new member. The history and the replicas'
// hashes show if it did. In the end it is replaced, as an operator would.
func (t *trial) outliveDamage(ctx context.Context, damaged *member, what string) error {
	waitReadyOrExit(ctx, damaged)
	if leader, _, err := t.roles(ctx); err != nil {
		return err
	} else if leader != damaged && damaged.Running() {
		if err := leader.Restart(ctx); err != nil && damaged.Running() {
			return err
		}
	}
	joining, err := t.join(t.others(damaged)[0])
	if err != nil {
		return err
	}
	t.wait(ctx, 1000, 1500)
	if damaged.Running() {
		t.report.saw("damage to " + what + " that the node ran on with")
	} else {
		t.report.saw("damage to " + what + " that stopped the node")
	}
	damaged.Kill()
	if err := t.remove(ctx, damaged); err != nil {
		return err
	}
	if err := t.awaitVote(ctx, joining); err != nil {
		return err
	}
	return t.verify(ctx)
}

func waitReadyOrExit(ctx context.Context, m *member) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	_ = m.WaitReady(ctx) // A damaged node is right to exit, or to stay unready.
}

// flipBackup requires restore to take a backup, and to refuse it with one bit changed.
func (t *trial) flipBackup(ctx context.Context) error {
	dir, err := os.MkdirTemp(t.dir, "backup")
	if err != nil {
		return err
	}
	path := filepath.Join(dir, "backup")
	run := func(args ...string) error {
		cmd := exec.CommandContext(ctx, t.config.Binary, args...)
		cmd.Env = append(os.Environ(), "MAITRED_URL="+t.all()[0].URL, "MAITRED_TOKEN="+t.cluster.Token)
		if output, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("maitred %s: %w: %s", args[0], err, output)
		}
		return nil
	}
	if err := run("cluster", "backup", path); err != nil {
		return err
	}
	if err := run("restore", path, "--dir", filepath.Join(dir, "sound")); err != nil {
		return err
	}
	if err := flipAnyBit(path, t.rng); err != nil {
		return err
	}
	if run("restore", path, "--dir", filepath.Join(dir, "damaged")) == nil {
		return fmt.Errorf("restore accepted %s, which has a flipped bit", path)
	}
	return os.RemoveAll(dir)
}

func flipAnyBit(path string, rng *rand.Rand) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if len(content) == 0 {
		return errors.New(path + " is empty")
	}
	return flipAt(path, content, []int{rng.IntN(len(content))}, rng)
}

// flipStoredBit aims at a live value, since most of a bbolt file is free space.
func flipStoredBit(path string, rng *rand.Rand) error {
	values, err := storedValues(path)
	if err != nil {
		return err
	}
	if len(values) == 0 {
		return errors.New(path + " holds nothing to damage")
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	// Old copies of the value lie in free pages, and there is no telling them apart.
	value := values[rng.IntN(len(values))]
	within := rng.IntN(len(value))
	var offsets []int
	for from := 0; ; {
		at := bytes.Index(content[from:], value)
		if at < 0 {
			return flipAt(path, content, offsets, rng)
		}
		offsets, from = append(offsets, from+at+within), from+at+len(value)
	}
}

// storedValues are those long enough not to turn up in the file by chance.
func storedValues(path string) (values [][]byte, err error) {
	db, err := bolt.Open(path, 0o600, &bolt.Options{ReadOnly: true, Timeout: 5 * time.Second})
	if err != nil {
		return nil, err
	}
	defer db.Close()
	err = db.View(func(tx *bolt.Tx) error {
		return tx.ForEach(func(_ []byte, bucket *bolt.Bucket) error {
			return bucket.ForEach(func(_, value []byte) error {
				if len(value) >= 16 {
					values = append(values, slices.Clone(value))
				}
				return nil
			})
		})
	})
	return values, err
}

func flipAt(path string, content []byte, offsets []int, rng *rand.Rand) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	bit := byte(1) << rng.IntN(8)
	for _, offset := range offsets {
		_, failed := file.WriteAt([]byte{content[offset] ^ bit}, int64(offset))
		err = errors.Join(err, failed)
	}
	return errors.Join(err, file.Close())
}
