package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/raftnode/backup"
)

type clusterCommands struct {
	Status     statusCommand     `cmd:"" help:"Show every node's role, lag, release and disk. Fails unless all are ready."`
	SafeToStop safeToStopCommand `cmd:"" help:"Succeed if the cluster would keep its majority without a node."`
	Verify     verifyCommand     `cmd:"" help:"Compare the replicas and recount every counter."`
	Backup     backupCommand     `cmd:"" help:"Save a backup while the cluster runs."`
	Remove     removeCommand     `cmd:"" help:"Take a node out of the cluster."`
}

func (clusterCommands) Help() string {
	return examples("maitred cluster status --url http://127.0.0.1:8400 --token $TOKEN")
}

type clusterFlags struct {
	remote
	reporting
}

func (f clusterFlags) status(ctx context.Context) (wire.Cluster, error) {
	cluster, err := client.New(f.URL, f.Token)
	if err != nil {
		return wire.Cluster{}, err
	}
	return cluster.ClusterStatus(ctx)
}

type statusCommand struct{ clusterFlags }

func (statusCommand) Help() string {
	return examples("maitred cluster status --json")
}

func (c *statusCommand) Run(ctx context.Context) error {
	status, err := c.status(ctx)
	if err != nil {
		return err
	}
	troubles := []error{c.report(status, func(w io.Writer) { describeCluster(w, status) })}
	if len(status.Nodes) == 0 {
		troubles = append(troubles, fmt.Errorf("%s is still waiting for its peers: its log says for which", status.Node))
	}
	for _, node := range status.Nodes {
		if !node.Ready {
			troubles = append(troubles, fmt.Errorf("%s: %s", node.ID, node.Trouble))
		} else if node.Disk.Full {
			troubles = append(troubles, fmt.Errorf("%s: its disk is nearly full", node.ID))
		}
	}
	return errors.Join(troubles...)
}

func describeCluster(w io.Writer, status wire.Cluster) {
	fmt.Fprintf(w, "Cluster %s as %s sees it: leader %s, term %d, command version %d\n\n",
		status.ID, status.Node, cmp.Or(status.Leader, "none"), status.Term, status.CommandVersion)
	table := newTable(w, "NODE\tADDRESS\tROLE\tREADY\tSAFE TO STOP\tAPPLIED\tLAG\tRELEASE\tKNOWS\tZONES\tDATA\tFREE")
	for _, node := range status.Nodes {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t",
			node.ID, node.Address, node.Role, yesOrNo(node.Ready), yesOrNo(node.SafeToStop))
		if !node.Reachable {
			fmt.Fprintln(table, "-\t-\t-\t-\t-\t-\t-")
			continue
		}
		fmt.Fprintf(table, "%d\t%d\t%s\t%d\t%s\t%s\t%s\n",
			node.AppliedIndex, node.Lag, node.Release, node.CommandVersion, node.ZoneRules,
			mebibytes(node.Disk.StateBytes+node.Disk.LogBytes), mebibytes(node.Disk.FreeBytes))
	}
	table.Flush()
}

func newTable(w io.Writer, heading string) *tabwriter.Writer {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, heading)
	return table
}

func yesOrNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}

type safeToStopCommand struct {
	clusterFlags
	Node string `arg:"" help:"The node's ID."`
}

func (safeToStopCommand) Help() string {
	return examples("maitred cluster safe-to-stop n2 && systemctl restart maitred")
}

func (c *safeToStopCommand) Run(ctx context.Context) error {
	status, err := c.status(ctx)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(status.Nodes, func(node wire.Node) bool { return node.ID == c.Node })
	if i < 0 {
		return fmt.Errorf("the cluster has no node %q", c.Node)
	}
	node := status.Nodes[i]
	err = c.report(node, func(w io.Writer) { fmt.Fprintln(w, yesOrNo(node.SafeToStop)) })
	if err == nil && !node.SafeToStop {
		err = fmt.Errorf("without %s, too few voters are ready to take bookings: see `maitred cluster status`", c.Node)
	}
	return err
}

type verifyCommand struct{ clusterFlags }

func (verifyCommand) Help() string {
	return examples("maitred cluster verify")
}

func (c *verifyCommand) Run(ctx context.Context) error {
	cluster, err := client.New(c.URL, c.Token)
	if err != nil {
		return err
	}
	verdict, err := cluster.Verify(ctx)
	if err != nil {
		return fmt.Errorf("could not compare the replicas: %w", err)
	}
	err = c.report(verdict, func(w io.Writer) { describeVerification(w, verdict) })
	if err == nil && !verdict.OK {
		err = errors.New("the cluster is not verified: see docs/operating.md#verify")
	}
	return err
}

func describeVerification(w io.Writer, verdict wire.Verification) {
	table := newTable(w, "NODE\tHASH\tFINDING")
	for _, node := range verdict.Nodes {
		findings := slices.Clone(node.Faults)
		if node.Differs {
			findings = append(findings, "differs from the majority and has stopped serving")
		}
		if node.Error != "" {
			findings = append(findings, "could not be compared: "+node.Error)
		}
		fmt.Fprintf(table, "%s\t%.16s\t%s\n", node.ID, cmp.Or(node.Hash, "-"), cmp.Or(strings.Join(findings, "; "), "-"))
	}
	table.Flush()
	if verdict.OK {
		fmt.Fprintf(w, "\nThe replicas are identical at index %d, and every counter equals its recount.\n", verdict.Index)
	}
}

type backupCommand struct {
	clusterFlags
	File  string `arg:"" type:"path" help:"Where to save it."`
	Stale bool   `help:"Take a node's state as it stands. This needs no quorum, and may lack the newest writes."`
	Force bool   `help:"Replace the file if there is one."`
}

func (backupCommand) Help() string {
	return examples("maitred cluster backup monday.backup")
}

func (c *backupCommand) Run(ctx context.Context) error {
	if _, err := os.Lstat(c.File); err == nil && !c.Force {
		return fmt.Errorf("%s exists: choose another name, or add --force", c.File)
	}
	cluster, err := client.New(c.URL, c.Token)
	if err != nil {
		return err
	}
	var options []client.Option
	if c.Stale {
		options = append(options, client.Stale())
	}
	info, err := backup.Save(c.File, func(w io.Writer) error { return cluster.Backup(ctx, w, options...) })
	if err != nil {
		return fmt.Errorf("no backup was saved: %w", err)
	}
	return c.report(info, func(w io.Writer) {
		fmt.Fprintf(w, "Saved %s: %s, from %s at index %d.\n", c.File, mebibytes(info.Bytes), info.Node, info.Index)
	})
}

type removeCommand struct {
	clusterFlags
	Node string `arg:"" help:"The node's ID."`
}

func (removeCommand) Help() string {
	return examples("maitred cluster remove n3")
}

func (c *removeCommand) Run(ctx context.Context) error {
	cluster, err := client.New(c.URL, c.Token)
	if err != nil {
		return err
	}
	if err := cluster.RemoveNode(ctx, c.Node); err != nil {
		return err
	}
	return c.report(map[string]string{"removed": c.Node}, func(w io.Writer) {
		fmt.Fprintf(w, "Removed %s. If it is running, it will exit.\n", c.Node)
	})
}
