package cli

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/settings"
	"github.com/ulak-webhooks/ulak/internal/webhook"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

var permissions = []string{"webhooks:read", "webhooks:poll", "webhooks:manage", "events:publish", "events:erase", "support", "operator"}

func newKeysCommand() *cobra.Command {
	return family("keys", "Manage API keys", newKeysListCommand, newKeyCreateCommand(), newKeyRevokeCommand())
}

func newKeysListCommand() *cobra.Command {
	command, list := newListing("List the API keys or, with a tenant named, those bound to it")
	overAPI(command, func(ctx context.Context, r remote, _ []string) error {
		tenant, err := r.namedTenant()
		if err != nil {
			return err
		}
		keys := func(yield func(client.APIKey, error) bool) {
			count := 0
			for key, err := range apiKeys(ctx, tenant.Client, 0) {
				if err != nil || tenant.ID == "" || wire.OrZero(key.TenantID) == tenant.ID {
					count++
					if !yield(key, err) || count == list.most() {
						return
					}
				}
			}
		}
		heading := []string{"ID", "CREATED", "STARTS WITH", "TENANT", "PERMISSIONS", "EXPIRES", "LAST USED", "NAME"}
		return printList(r.printer, list, keys, heading, func(k client.APIKey) []string {
			var permissions []string
			for _, permission := range k.Permissions {
				permissions = append(permissions, string(permission))
			}
			bound := cmp.Or(wire.OrZero(k.TenantID), "(all)")
			return []string{
				k.ID, formatTime(k.CreatedAt), k.Prefix, bound, strings.Join(permissions, ","), timeOrNever(k.ExpiresAt),
				timeOrNever(k.LastUsedAt), k.Name,
			}
		})
	})
	return command
}

func timeOrNever(moment *time.Time) string {
	if moment == nil {
		return "never"
	}
	return formatTime(*moment)
}

// expiryFlag returns nil if the flag is not given.
func expiryFlag(command *cobra.Command) (*time.Time, error) {
	text, err := flagOrVariable(command, "expires-at", "")
	if err != nil || text == "" {
		return nil, err
	}
	if life, err := webhook.ParseDuration(text); err == nil {
		return new(time.Now().Add(life).UTC()), nil
	}
	moment, err := timeFlag(command, "expires-at")
	if err != nil {
		return nil, badInput("--expires-at: %w",
			settings.NotA(text, "time", "how long from now (90d), a date in UTC (2030-01-31) or a time with its zone (2030-01-31T12:00:00Z)"))
	}
	return new(moment.UTC()), nil
}

func newKeyCreateCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "create [NAME]", Aliases: []string{"add"}, Short: "Create an API key, and show its token", Args: arguments(0, 1),
		Example: `  ulak keys create shop --permissions events:publish
  ulak keys create acme-support --permissions webhooks:read --tenant acme`,
	}
	granted := command.Flags().StringArray("permissions", nil, "`list` of what it may do: "+strings.Join(permissions, ", "))
	command.Flags().String("endpoint", "", "bind a webhooks:poll key to the pull endpoint with this `id`")
	command.Flags().String("expires-at", "", "`time` at which it stops working: 90d (from now), 2030-01-31 (UTC) or 2030-01-31T12:00:00+03:00")
	suggest(command, "permissions", permissions...)
	overAPI(command, func(ctx context.Context, r remote, args []string) error {
		if len(words(*granted...)) == 0 {
			return badInput("--permissions is required; choose from %s", strings.Join(permissions, ", "))
		}
		endpointID, endpointErr := flagOrVariable(command, "endpoint", "")
		expiresAt, expiryErr := expiryFlag(command)
		tenant, err := r.namedTenant()
		err = cmp.Or(endpointErr, expiryErr, err)
		if err == nil && endpointID != "" {
			tenant, err = r.tenant(ctx)
		}
		if err != nil {
			return err
		}
		wanted := client.APIKeyInput{
			Name: strings.Join(args, ""), TenantID: wire.OrNil(tenant.ID), EndpointID: wire.OrNil(endpointID), ExpiresAt: expiresAt,
		}
		for _, permission := range words(*granted...) {
			wanted.Permissions = append(wanted.Permissions, client.Permission(permission))
		}
		key, err := tenant.CreateAPIKey(ctx, wanted)
		if err != nil {
			return err
		}
		defer r.remark("Keep the key: it is not shown again.")
		return r.result(key, fieldsOf(key, "prefix"))
	})
	command.Flags().Lookup("tenant").Usage = "bind the key to the tenant with this `id`; $" +
		settings.TenantVariable + " (default: it reaches all)"
	return command
}

func newKeyRevokeCommand() *cobra.Command {
	command := &cobra.Command{Use: "revoke ID", Aliases: []string{"delete", "rm"}, Short: "Revoke an API key", Args: arguments(1, 1)}
	r := overAPI(command, func(ctx context.Context, r remote, args []string) error {
		api, err := r.client()
		if err == nil {
			err = api.RevokeAPIKey(ctx, strings.TrimSpace(args[0]))
		}
		if err == nil {
			r.remark("Key %s is revoked.", args[0])
		}
		return err
	})
	command.ValidArgsFunction = r.completeIDs(keyIDs)
	return command
}
