package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// remote is what a command that calls the API works with.
type remote struct {
	*printer
	*connection
}

// overAPI finishes a command that calls the API. Call it after adding the command's own flags.
func overAPI(command *cobra.Command, run func(ctx context.Context, r remote, args []string) error) remote {
	r := remote{addPrinter(command), addConnection(command)}
	command.ValidArgsFunction = cobra.NoFileCompletions
	command.RunE = func(command *cobra.Command, args []string) error { return run(command.Context(), r, args) }
	return r
}

// forOne finishes a command whose one argument is the id of something of a tenant's.
func forOne(command *cobra.Command, ids idSource, run actionOnID) *cobra.Command {
	r := overAPI(command, func(ctx context.Context, r remote, args []string) error {
		tenant, err := r.tenant(ctx)
		if err != nil {
			return err
		}
		return run(ctx, r.printer, tenant, strings.TrimSpace(args[0]))
	})
	command.Args = arguments(1, 1)
	command.ValidArgsFunction = r.completeIDs(ids)
	return command
}

// arguments does not repeat a stray argument, which may be a secret that lost its flag.
func arguments(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return badInput("%s given; write `%s`, and quote a value that has spaces",
				webhook.Counted(len(args), "argument was", "arguments were"), command.UseLine())
		}
		for _, argument := range args {
			if strings.TrimSpace(argument) == "" {
				return badInput("an argument is empty; write `%s`", command.UseLine())
			}
		}
		return nil
	}
}

// family makes a command that has subcommands, and by itself does what its subcommand "list" does.
func family(name, short string, newList func() *cobra.Command, others ...*cobra.Command) *cobra.Command {
	command := newList()
	command.Use = name
	command.Short = short
	command.Aliases = nil
	command.Args = onlySubcommands
	command.Long = short + ". Without a subcommand, it lists them."
	command.AddCommand(newList())
	command.AddCommand(others...)
	return command
}

func onlySubcommands(command *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, subcommand := range command.Commands() {
		names = append(names, subcommand.Name())
	}
	return badInput("`%s` has no subcommand %s; use one of %s", command.CommandPath(), webhook.Quote(args[0]), strings.Join(names, ", "))
}

// sleep reports why if ctx ends first.
func sleep(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// actionOnID is the work of a command that is given the id of one of a tenant's things.
type actionOnID func(ctx context.Context, p *printer, tenant tenantAPI, id string) error
