// Package cli is the ulak command: one file per subcommand, and the settings that they share.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// Main runs the process's command line and returns its exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // so that a second signal ends the process at once

	cobra.EnableCommandSorting = false
	command, err := newRootCommand().ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	fmt.Fprintln(os.Stderr, "ulak:", plainLines(err.Error()))
	if ctx.Err() != nil && errors.Is(err, context.Cause(ctx)) {
		return exitInterrupted
	}
	if !command.HasParent() {
		return exitBadInput // there is no such command
	}
	return exitStatus(err)
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "ulak",
		Short:         "Ulak delivers your application's events to its customers as signed webhooks",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("ulak {{.Version}}\n")
	root.SetFlagErrorFunc(explainFlagError)
	addGroup(root, "Run Ulak", newServeCommand(), newDemoCommand())
	addGroup(root, "Use a running server", newPublishCommand(), newEndpointsCommand(), newEventsCommand(), newDeliveriesCommand(),
		newIncidentsCommand(), newWhyCommand(), newRetryCommand(), newReplayCommand(), newContactsCommand(), newTenantsCommand(),
		newKeysCommand(), newPortalLinkCommand(), newAuditCommand(),
		newCatalogCommand())
	addGroup(root, "Build a receiver", newListenCommand(), newVerifyCommand(), newProfileCommand())
	addGroup(root, "Look after an installation", newDoctorCommand(), newBackupCommand(), newRekeyCommand(),
		newImportCommand(), newExportCommand(), newMigrateCommand(), newMigrateStoreCommand(), newOutboxCommand(), newBenchCommand(),
		newVersionCommand())
	return root
}

// addGroup adds commands under a heading of the help.
func addGroup(root *cobra.Command, heading string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: heading, Title: heading + ":"})
	for _, command := range commands {
		command.GroupID = heading
	}
	root.AddCommand(commands...)
}

// explainFlagError rewords the errors in which pflag repeats a whole argument, whose value may be a secret.
func explainFlagError(command *cobra.Command, err error) error {
	nameOf := func(argument string) string {
		name, _, _ := strings.Cut(argument, "=")
		name, _, _ = strings.Cut(name, " ")
		return webhook.Quote(name)
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		flag := "--" + unknown.GetSpecifiedName()
		if letters := unknown.GetSpecifiedShortnames(); letters != "" {
			flag = "-" + letters
		}
		err = fmt.Errorf("unknown flag %s", nameOf(flag))
	}
	if malformed, ok := errors.AsType[*pflag.InvalidSyntaxError](err); ok {
		err = fmt.Errorf("unknown flag %s", nameOf(malformed.GetSpecifiedFlag()))
	}
	return badInput("%w; `%s --help` lists the flags", err, command.CommandPath())
}

// onlyFlags refuses arguments without repeating them: a stray one is often a secret that lost its flag.
func onlyFlags(command *cobra.Command, args []string) error {
	if len(args) > 0 {
		return badInput("`%s` takes only flags, and an argument belongs to none; "+
			"write each as --name=value, and quote a value that has spaces", command.CommandPath())
	}
	return nil
}
