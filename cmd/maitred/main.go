// Maitred books restaurant tables and hotel rooms on a Raft cluster.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	_ "time/tzdata" // Venues need their zones on hosts that have no zone files.

	"github.com/alecthomas/kong"
)

type commands struct {
	Trying    tryingCommands    `embed:""`
	Operating operatingCommands `embed:""`
	Importing importingCommands `embed:""`
}

// remote is the flags of every command that talks to a running cluster.
type remote struct {
	URL   []string `env:"MAITRED_URL" help:"Addresses of the cluster's nodes, comma-separated."`
	Token string   `env:"MAITRED_TOKEN" help:"Bearer token."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	cli := kong.Parse(&commands{},
		kong.Name("maitred"),
		kong.Description("Books restaurant tables and hotel rooms on a Raft cluster."),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
	)
	cli.FatalIfErrorf(cli.Run())
}
