package faults

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/maitred/maitred/internal/sleep"
)

// disk is an ext4 image on a loop device. The image holds only what the file
// system has written out, so a copy of it is what a power cut would leave.
type disk struct {
	image, mountPoint string
}

const diskBytes = 8 << 30 // The image is sparse.

func newDisk(mountPoint string) (*disk, error) {
	if !Isolated() {
		return nil, errors.New("disks are mounted only in a private mount namespace")
	}
	d := &disk{image: mountPoint + ".img", mountPoint: mountPoint}
	err := errors.Join(os.Mkdir(mountPoint, 0o700), os.WriteFile(d.image, nil, 0o600), os.Truncate(d.image, diskBytes))
	if err != nil {
		return nil, err
	}
	err = command("mkfs.ext4", "-q", "-m", "0", "-N", "4096", "-J", "size=32", "-E", "lazy_journal_init=1", d.image)
	if err != nil {
		return nil, err
	}
	return d, d.mount()
}

// mount keeps ext4 from writing anything out that it was not asked to.
// The loop device goes away with the mount.
func (d *disk) mount() error {
	return command("mount", "-o", "loop,commit=600,noauto_da_alloc,noinit_itable", d.image, d.mountPoint)
}

func (d *disk) unmount() error { return command("umount", d.mountPoint) }

// cutPower discards what was only in the page cache. The node must be dead.
func (d *disk) cutPower() error {
	survivor := d.image + ".cut"
	if err := command("cp", "--sparse=always", d.image, survivor); err != nil {
		return err
	}
	if err := d.unmount(); err != nil {
		return err
	}
	if err := os.Rename(survivor, d.image); err != nil {
		return err
	}
	return d.mount()
}

// checkMounted guards the host's own file system from being frozen or filled.
func (d *disk) checkMounted() error {
	var inside, outside syscall.Stat_t
	if err := errors.Join(syscall.Stat(d.mountPoint, &inside), syscall.Stat(d.image, &outside)); err != nil {
		return err
	}
	if inside.Dev == outside.Dev {
		return fmt.Errorf("%s is not mounted", d.mountPoint)
	}
	return nil
}

// freeze hangs every write. No signal can end a process that hangs that way,
// so a separate shell does the thawing, even if this process is killed.
func (d *disk) freeze() (thaw func() error, err error) {
	if err := d.checkMounted(); err != nil {
		return nil, err
	}
	shell := exec.Command("sh", "-c", `trap '' PIPE; fsfreeze -f "$0" || exit; echo; read line; fsfreeze -u "$0"`, d.mountPoint)
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	hold, holdErr := shell.StdinPipe()
	frozen, frozenErr := shell.StdoutPipe()
	if err := errors.Join(holdErr, frozenErr); err != nil {
		return nil, err
	}
	if err := shell.Start(); err != nil {
		return nil, err
	}
	thaw = func() error { return errors.Join(hold.Close(), shell.Wait()) }
	if _, err := io.ReadFull(frozen, make([]byte, 1)); err != nil {
		return nil, fmt.Errorf("freezing %s: %w", d.mountPoint, thaw())
	}
	return thaw, nil
}

// fill takes all the free space but spare bytes.
func (d *disk) fill(spare int64) (empty func() error, err error) {
	var space syscall.Statfs_t
	if err := errors.Join(d.checkMounted(), syscall.Statfs(d.mountPoint, &space)); err != nil {
		return nil, err
	}
	filler := filepath.Join(d.mountPoint, "filler")
	// fallocate may fail by running out of space, which fills the disk just as well.
	failure := command("fallocate", "-l", fmt.Sprint(int64(space.Bavail)*int64(space.Bsize)-spare), filler)
	if err := syscall.Statfs(d.mountPoint, &space); err != nil || int64(space.Bavail)*int64(space.Bsize) > spare+64<<20 {
		return nil, errors.Join(errors.New("the disk did not fill"), failure, err)
	}
	return func() error { return os.Remove(filler) }, nil
}

func command(name string, args ...string) error {
	if output, err := exec.Command(name, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", name, err, output)
	}
	return nil
}

func (t *trial) cutOnePower(ctx context.Context) error {
	victim, err := t.victim(ctx)
	if err != nil {
		return err
	}
	victim.Kill()
	if err := victim.disk.cutPower(); err != nil {
		return err
	}
	return victim.Start()
}

func (t *trial) cutAllPower(ctx context.Context) error {
	t.cluster.Close()
	for _, m := range t.all() {
		if err := m.disk.cutPower(); err != nil {
			return err
		}
	}
	return t.startInAnyOrder(ctx, t.all())
}

// hangDisk requires the other two nodes to take a write while the disk still hangs.
func (t *trial) hangDisk(ctx context.Context) error {
	victim, err := t.victim(ctx)
	if err != nil {
		return err
	}
	thaw, err := victim.disk.freeze()
	if err != nil {
		return err
	}
	t.wait(ctx, shortestFault, longestFault)
	if err := errors.Join(t.awaitWrite(ctx, t.others(victim)), thaw()); err != nil {
		return err
	}
	return t.restartAfterDiskTrouble(ctx, victim)
}

func (t *trial) fillDisk(ctx context.Context) error {
	victim, err := t.victim(ctx)
	if err != nil {
		return err
	}
	empty, err := victim.disk.fill([]int64{0, 0, 1 << 20}[t.rng.IntN(3)])
	if err != nil {
		return err
	}
	t.wait(ctx, 1500, 3000)
	if err := empty(); err != nil {
		return err
	}
	return t.restartAfterDiskTrouble(ctx, victim)
}

// restartAfterDiskTrouble does a supervisor's job: a node is right to exit when its disk fails it.
func (t *trial) restartAfterDiskTrouble(ctx context.Context, m *member) error {
	sleep.For(ctx, exitLag)
	if err := m.WaitReady(ctx); m.Running() {
		return err
	}
	t.report.saw("nodes that exited over their disk")
	return m.Start()
}
