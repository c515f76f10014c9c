package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

func newPortalLinkCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "portal-link", Short: "Print a link that lets whoever has it into a tenant's portal", Args: onlySubcommands,
	}
	var wanted client.PortalLinkInput
	flags := command.Flags()
	expiresIn := flags.String("expires-in", "1h", "`duration` for which the link works, at most 7d")
	flags.BoolVar(&wanted.ReadOnly, "read-only", false, "let the visitor change nothing")
	flags.StringVar(&wanted.User, "user", "", "`name` of who the link is for, for the audit log")
	flags.StringVar(&wanted.ReturnURL, "return-url", "", "`URL` to which the link leads once it has ended")
	featureFlags := flags.StringArray("feature-flags", nil, "`list` of the feature flags whose event types the visitor sees")
	overAPI(command, func(ctx context.Context, r remote, _ []string) error {
		tenant, err := r.tenant(ctx)
		if err != nil {
			return err
		}
		wanted.ExpiresIn = wire.OrNil(*expiresIn)
		wanted.FeatureFlags = words(*featureFlags...)
		link, err := tenant.CreatePortalLink(ctx, wanted)
		if err != nil {
			return err
		}
		defer r.remark("To end it early: ulak portal-link revoke %s", link.ID)
		return r.result(link, sentence("%s", link.URL))
	})
	command.AddCommand(newPortalLinkRevokeCommand())
	return command
}

func newPortalLinkRevokeCommand() *cobra.Command {
	command := &cobra.Command{Use: "revoke [ID]", Short: "End one portal link, a user's, or all of a tenant's", Args: arguments(0, 1)}
	user := command.Flags().String("user", "", "end the links that were made for the user of this `name`")
	all := command.Flags().Bool("all", false, "end all of the tenant's links")
	overAPI(command, func(ctx context.Context, r remote, args []string) error {
		byID, byUser := len(args) == 1, command.Flags().Changed("user")
		if byID && byUser || *all == (byID || byUser) {
			return badInput("say which links to end with exactly one of an ID, --user and --all")
		}
		tenant, err := r.tenant(ctx)
		if err != nil {
			return err
		}
		ended := "The tenant has no open link."
		switch {
		case byID:
			ended = "The link has ended."
			err = tenant.RevokePortalLink(ctx, strings.TrimSpace(args[0]))
		case byUser:
			ended = "No link that was made for exactly that user is open."
			err = tenant.RevokePortalLinks(ctx, &client.RevokePortalLinksParams{User: user})
		default:
			err = tenant.RevokePortalLinks(ctx, nil)
		}
		if err == nil {
			r.remark("%s", ended)
		}
		return err
	})
	return command
}
