package cli

import (
	"context"

	"github.com/spf13/cobra"
)

func newPortalLinkCommand() *cobra.Command {
	command := &cobra.Command{Use: "portal-link", Short: "Print a link that lets whoever has it into a tenant's portal", Args: onlyFlags}
	expiresIn := command.Flags().String("expires-in", "1h", "`duration` for which the link works, at most 7d")
	readOnly := command.Flags().Bool("read-only", false, "let the visitor change nothing")
	overAPI(command, func(ctx context.Context, r remote, _ []string) error {
		tenant, err := r.tenant(ctx)
		if err != nil {
			return err
		}
		link, err := tenant.CreatePortalLink(ctx, *expiresIn, *readOnly)
		if err != nil {
			return err
		}
		return r.result(link, sentence("%s", link.URL))
	})
	return command
}
