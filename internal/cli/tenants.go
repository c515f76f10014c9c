package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/client"
)

var tenantFlags = []endpointFlag{
	{"name", "name", textField, "`name` for people"},
	{"max-endpoints", "limits.endpoints", numberField, "the most `endpoints` that it can have"},
	{"publish-rate", "limits.publishRate", numberField, "`events` a second that each node accepts for it"},
}

func newTenantsCommand() *cobra.Command {
	return family("tenants", "Manage tenants", newTenantsListCommand,
		newTenantCreateCommand(), newTenantShowCommand(), newTenantUpdateCommand(), newTenantDeleteCommand())
}

func newTenantsListCommand() *cobra.Command {
	command, list := newListing("List the tenants")
	list.addFilter("search", &list.filter.search, "only those with this `text` in their id or name")
	overAPI(command, func(ctx context.Context, r remote, _ []string) error {
		query, err := list.query()
		if err != nil {
			return err
		}
		api, err := r.client()
		if err != nil {
			return err
		}
		heading := []string{"ID", "CREATED", "MAX ENDPOINTS", "PUBLISH RATE", "NAME"}
		tenants := firstRows(list.most(), api.ListTenants(ctx, &client.ListTenantsParams{Q: query.search, Limit: pageSize(list.most())}))
		return printList(r.printer, list, tenants, heading, func(t client.Tenant) []string {
			return []string{t.ID, formatTime(t.CreatedAt), limitOrDefault(t.Limits.Endpoints), limitOrDefault(t.Limits.PublishRate), t.Name}
		})
	})
	command.Flags().Lookup("tenant").Hidden = true
	return command
}

func limitOrDefault(limit *int64) string {
	if limit == nil {
		return "default"
	}
	return fmt.Sprint(*limit)
}

// forTenant finishes a command whose one argument is a tenant's id.
func forTenant(command *cobra.Command, run func(context.Context, *printer, tenantAPI) error) *cobra.Command {
	r := overAPI(command, func(ctx context.Context, r remote, args []string) error {
		api, err := r.client()
		if err != nil {
			return err
		}
		return run(ctx, r.printer, apiOf(api, strings.TrimSpace(args[0])))
	})
	command.Args = arguments(1, 1)
	command.ValidArgsFunction = r.completeTenants
	command.Flags().Lookup("tenant").Hidden = true
	return command
}

func addTenantForm(command *cobra.Command, creating bool) *endpointForm {
	form := &endpointForm{command: command, flags: tenantFlags}
	for _, flag := range tenantFlags {
		command.Flags().String(flag.name, "", flag.usage)
	}
	form.metadata.add(command, creating)
	if !creating {
		command.Flags().StringArrayVar(&form.resets, "reset", nil, "`flags` whose fields go back to their defaults, such as max-endpoints")
	}
	return form
}

func newTenantCreateCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "create ID", Aliases: []string{"add"}, Short: "Create a tenant",
		Example: `  ulak tenants create acme --name 'Acme Ltd' --metadata plan=pro`,
	}
	form := addTenantForm(command, true)
	return forTenant(command, func(ctx context.Context, p *printer, tenant tenantAPI) error {
		fields, err := form.fields()
		if err != nil {
			return err
		}
		_, err = tenant.GetTenant(ctx)
		if err == nil {
			return withStatus(exitConflict, fmt.Errorf("the tenant %s exists; change it with `ulak tenants update`", tenant.ID))
		}
		if exitStatus(err) != exitNotFound {
			return err
		}
		created, err := sendForm[client.Tenant](ctx, tenant, http.MethodPut, fields)
		if err != nil {
			return err
		}
		return p.result(created, fieldsOf(created))
	})
}

func newTenantShowCommand() *cobra.Command {
	command := &cobra.Command{Use: "show ID", Aliases: []string{"get"}, Short: "Show a tenant"}
	return forTenant(command, func(ctx context.Context, p *printer, tenant tenantAPI) error {
		found, err := tenant.GetTenant(ctx)
		if err != nil {
			return err
		}
		return p.result(found, fieldsOf(found))
	})
}

func newTenantUpdateCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "update ID", Aliases: []string{"set"}, Short: "Change a tenant's name, limits or metadata",
		Example: `  ulak tenants update acme --max-endpoints 50 --reset publish-rate`,
	}
	form := addTenantForm(command, false)
	return forTenant(command, func(ctx context.Context, p *printer, tenant tenantAPI) error {
		fields, err := form.fields()
		if err != nil {
			return err
		}
		if len(fields) == 0 {
			return badInput("nothing is to change; `%s --help` lists the flags", command.CommandPath())
		}
		updated, err := sendForm[client.Tenant](ctx, tenant, http.MethodPatch, fields)
		if err != nil {
			return err
		}
		return p.result(updated, fieldsOf(updated))
	})
}

func newTenantDeleteCommand() *cobra.Command {
	command := &cobra.Command{Use: "delete ID", Aliases: []string{"rm"}, Short: "Delete a tenant with all its data and keys"}
	confirmed := command.Flags().BoolP("yes", "y", false, "do not ask first, as it does on a terminal")
	return forTenant(command, func(ctx context.Context, p *printer, tenant tenantAPI) error {
		if !*confirmed && isTerminal(os.Stdin) {
			fmt.Fprintf(command.ErrOrStderr(), "Delete %s for good, with its endpoints, events and keys? [y/N] ", plain(tenant.ID))
			if !agrees(ctx) {
				return errors.New("nothing was deleted")
			}
		}
		if err := tenant.DeleteTenant(ctx); err != nil {
			return err
		}
		p.remark("Tenant %s is deleted.", tenant.ID)
		return nil
	})
}
