package cli

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/client"
)

func newKindsCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "kinds", Short: "List the kinds of destination that are turned on, and their fields", Args: arguments(0, 0),
	}
	overAPI(command, func(ctx context.Context, r remote, _ []string) error {
		server, err := r.client()
		if err != nil {
			return err
		}
		kinds, err := server.ListDestinationKinds(ctx)
		if err != nil {
			return err
		}
		if len(kinds.Data) == 0 {
			return r.result(kinds, sentence("There are only push and pull. `ulak serve --destination KIND` turns another on."))
		}
		var tables []string
		for _, kind := range kinds.Data {
			rows := slices.Concat(fieldRows("--set", kind.Config), fieldRows("--credential", kind.Credentials))
			tables = append(tables, sentence("%s (%s)", kind.Kind, kind.Title)+table(rows...))
		}
		return r.result(kinds, strings.Join(tables, "\n"))
	})
	return command
}

func fieldRows(flag string, fields []client.DestinationField) (rows [][]string) {
	for _, field := range fields {
		help := field.Help
		if field.Required {
			help = "Required. " + help
		}
		value := cmp.Or(strings.Join(field.Choices, "|"), field.Example, "…")
		rows = append(rows, []string{"  " + flag + " " + field.Name + "=" + value, help})
	}
	return rows
}

func newPermissionsCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "permissions KIND", Short: "Show a tenant's external id, and what to grant an endpoint of a kind", Args: arguments(1, 1),
		Example: `  ulak endpoints permissions s3 --tenant acme --set bucket=events`,
	}
	settings := command.Flags().StringArray("set", nil, setUsage)
	overAPI(command, func(ctx context.Context, r remote, args []string) error {
		fields := formFields{}
		if err := setConfig(fields, *settings); err != nil {
			return err
		}
		tenant, err := r.tenant(ctx)
		if err != nil {
			return err
		}
		grants, err := sendForm[client.DestinationPermissions](ctx, tenant, http.MethodPost, fields,
			"destination-kinds", strings.TrimSpace(args[0]), "permissions")
		if err != nil {
			return err
		}
		var text strings.Builder
		text.WriteString(sentence("The tenant's external id is %s", grants.ExternalID))
		for _, permission := range grants.Permissions {
			text.WriteString("\n" + sentence("%s", permission.Help) + plainLines(strings.TrimSpace(permission.Text)) + "\n")
		}
		return r.result(grants, text.String())
	})
	return command
}
