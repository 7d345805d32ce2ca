package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/maitred/maitred/raftnode"
)

type checkBackupCommand struct {
	reporting
	File string `arg:"" type:"existingfile" help:"The backup. It is unpacked under TMPDIR for the check."`
}

func (checkBackupCommand) Help() string {
	return examples("maitred check-backup monday.backup")
}

func (c *checkBackupCommand) Run() error {
	scratch, err := os.MkdirTemp("", "maitred-check-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	contents, err := raftnode.Restore(c.File, scratch)
	if err != nil {
		return err
	}
	return c.report(contents, func(w io.Writer) { fmt.Fprintf(w, "%s is sound: %s.\n", c.File, describeBackup(contents)) })
}

func describeBackup(c raftnode.Contents) string {
	return fmt.Sprintf("%d venues and %d reservations as of %s, index %d", c.Venues, c.Reservations, c.Taken.Format(time.RFC3339), c.Index)
}

type restoreCommand struct {
	reporting
	File string `arg:"" type:"existingfile" help:"The backup."`
	Dir  string `required:"" type:"path" help:"The node's data directory, which must be new or empty."`
}

func (restoreCommand) Help() string {
	return examples("maitred restore monday.backup --dir /var/lib/maitred/data")
}

func (c *restoreCommand) Run() error {
	contents, err := raftnode.Restore(c.File, c.Dir)
	if err != nil {
		return err
	}
	return c.report(contents, func(w io.Writer) {
		fmt.Fprintf(w, "Restored %s.\nRestore the same file for every node in --peers, then serve as usual.\n", describeBackup(contents))
	})
}

type recoverCommand struct {
	reporting
	Dir    string `required:"" type:"existingdir" help:"The surviving node's data directory."`
	DryRun bool   `help:"Say what would happen, and change nothing."`
}

func (recoverCommand) Help() string {
	return examples("maitred recover --dir /var/lib/maitred/data --dry-run")
}

func (c *recoverCommand) Run() error {
	plan, err := raftnode.Recover(c.Dir, c.DryRun)
	if err != nil {
		return err
	}
	return c.report(plan, func(w io.Writer) {
		fmt.Fprintf(w, "The log of %s ends at term %d, index %d. Entries to apply: %d. Members to drop: %s.\n",
			plan.Node, plan.LastTerm, plan.LastIndex, plan.Replayed, cmp.Or(strings.Join(plan.Dropped, ", "), "none"))
		if c.DryRun {
			fmt.Fprintln(w, "Nothing was changed. Of several survivors, recover the one with the highest term, and then index.")
			return
		}
		fmt.Fprintf(w, "%s is now a cluster of one, and its old files are in %s.\n", plan.Node, plan.Copy)
		fmt.Fprintln(w, "Serve it as before, then add nodes on empty directories with --join.")
	})
}

type compactCommand struct {
	reporting
	Dir string `required:"" type:"existingdir" help:"The stopped node's data directory."`
}

func (compactCommand) Help() string {
	return examples("maitred compact --dir /var/lib/maitred/data")
}

func (c *compactCommand) Run() error {
	sizes, err := raftnode.Compact(c.Dir)
	if err != nil {
		return err
	}
	return c.report(sizes, func(w io.Writer) {
		fmt.Fprintf(w, "The state file went from %s to %s.\n", mebibytes(sizes.BytesBefore), mebibytes(sizes.BytesAfter))
	})
}
