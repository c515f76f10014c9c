package cli

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/internal/cli/demo"
	"github.com/ulak-webhooks/ulak/internal/datadir"
	"github.com/ulak-webhooks/ulak/internal/server"
	"github.com/ulak-webhooks/ulak/internal/settings"
)

func newDemoCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "demo",
		Short: "Watch a few webhooks being signed, sent and retried",
		Long: `Start a server in a temporary folder and a receiver that fails now and then, publish a
few events and show what becomes of them. It reads no settings and leaves nothing behind.`,
		Args: onlyFlags,
	}
	once := command.Flags().Bool("once", false, "exit when every event has arrived")
	command.RunE = func(command *cobra.Command, _ []string) error {
		return runDemo(command.Context(), command.OutOrStdout(), command.ErrOrStderr(), *once)
	}
	return command
}

func runDemo(ctx context.Context, out, log io.Writer, once bool) (err error) {
	o := settings.Defaults()
	o.Listen = "127.0.0.1:0"
	o.AllowNetworks = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
	o.Logger = o.NewLogger(log, slog.LevelError)
	o.BlockedPrefixes = []string{"auth."} // one of the demo's events shows blocking
	o.DataDir, err = os.MkdirTemp("", "ulak-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(o.DataDir)) }()

	serving, stop := context.WithCancel(ctx)
	defer stop()
	ready, served := make(chan string, 1), make(chan error, 1)
	go func() { served <- server.Run(serving, o, func(url string) { ready <- url }) }()

	node := demo.Server{AdminKeyFile: filepath.Join(o.DataDir, datadir.AdminKeyFile)}
	select {
	case node.URL = <-ready:
	case err := <-served:
		return err
	}
	node.AdminKey, err = datadir.ReadKey(o.DataDir, datadir.AdminKeyFile)
	if err == nil {
		err = demo.Run(ctx, out, node, once)
	}
	if ctx.Err() != nil && !once {
		err = nil // Ctrl-C is how it ends
	}
	stop()
	return errors.Join(err, <-served)
}
