package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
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

func (c *checkBackupCommand) Run(ctx context.Context) error {
	scratch, err := os.MkdirTemp("", "maitred-check-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	contents, err := raftnode.Restore(ctx, c.File, scratch)
	if err != nil {
		return err
	}
	return c.report(contents, func(w io.Writer) { fmt.Fprintf(w, "%s is sound: %s.\n", c.File, describeBackup(contents)) })
}

func describeBackup(c raftnode.Contents) string {
	return fmt.Sprintf("%d venues and %d reservations as of %s, index %d",
		c.Venues, c.Reservations,
		c.Taken.Format(time.RFC3339), c.Index)
}

type restoreCommand struct {
	reporting
	File string `arg:"" type:"existingfile" help:"The backup."`
	Dir  string `required:"" type:"path" help:"The node's data directory, which must be new or empty."`
	journalFlags
}

func (restoreCommand) Help() string {
	return "Tokens that were revoked, and guests who were erased, after the backup was taken stay so. " +
		"They are in the journal, which is read from the backup's directory and from the bucket of MAITRED_BUCKET_URL.\n\n" +
		examples("maitred restore monday.backup --dir /var/lib/maitred/data")
}

func (c *restoreCommand) Run(ctx context.Context) error {
	journals, err := c.places(filepath.Dir(c.File))
	if err != nil {
		return err
	}
	contents, err := raftnode.Restore(ctx, c.File, c.Dir, journals...)
	if err != nil {
		return err
	}
	return c.report(contents, func(w io.Writer) {
		fmt.Fprintf(w, "Restored %s.\n", describeBackup(contents))
		describeJournal(w, contents.Journal)
		fmt.Fprintln(w, "Restore the same file and journal for every node in --peers, then serve as usual.")
	})
}

type recoverCommand struct {
	reporting
	Dir    string `required:"" type:"existingdir" help:"The surviving node's data directory."`
	DryRun bool   `help:"Say what would happen, and change nothing."`
	Force  bool   `help:"Do not ask the other members whether they are running."`
	journalFlags
}

func (recoverCommand) Help() string {
	return "It refuses while another member is running. " +
		"Set MAITRED_CLUSTER_SECRET, so that it can tell members from other nodes.\n\n" +
		examples("maitred recover --dir /var/lib/maitred/data --dry-run")
}

func (c *recoverCommand) Run(ctx context.Context) error {
	journals, err := c.places()
	if err != nil {
		return err
	}
	options := raftnode.RecoverOptions{DryRun: c.DryRun, Force: c.Force, Journals: journals}
	for _, variable := range []string{"MAITRED_CLUSTER_SECRET", "MAITRED_OLD_CLUSTER_SECRET"} {
		if secret := os.Getenv(variable); secret != "" {
			options.Secrets = append(options.Secrets, secret)
		}
	}
	plan, err := raftnode.Recover(ctx, c.Dir, options)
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
		describeJournal(w, plan.Journal)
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

func (c *compactCommand) Run(ctx context.Context) error {
	sizes, err := raftnode.Compact(ctx, c.Dir)
	if err != nil {
		return err
	}
	return c.report(sizes, func(w io.Writer) {
		fmt.Fprintf(w, "The state file went from %s to %s.\n", mebibytes(sizes.BytesBefore), mebibytes(sizes.BytesAfter))
	})
}
