package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/importer"
	"github.com/ulak-webhooks/ulak/internal/importer/svixsource"
	"github.com/ulak-webhooks/ulak/internal/settings"
)

const (
	svixURLVariable   = "SVIX_SERVER_URL"
	svixTokenVariable = "SVIX_AUTH_TOKEN"
)

func newImportSvixCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "svix", Short: "Import applications, endpoints and event types from a Svix server", Args: onlyFlags,
		Long: `Import every application, endpoint and event type from a Svix server's API, with ids,
secrets, headers and transformations. Nothing is changed in Svix, and messages stay there.

An endpoint that needs what cannot be brought along, such as a certificate or a
password that Svix hides, is named and imported paused, so that its deliveries wait.`,
		Example: `  SVIX_AUTH_TOKEN=… ulak import svix --svix-url https://svix.example.com --dry-run`,
	}
	command.Flags().String("svix-url", "", "`URL` of the Svix server; $"+svixURLVariable+" (required)")
	command.Flags().String("svix-token", "", "its API token, as `text`; $"+svixTokenVariable+" (required)")
	overImport(command, func(ctx context.Context, tenantID string, _ []string) ([]importer.Row, error) {
		server, serverErr := flagOrVariable(command, "svix-url", svixURLVariable)
		token, tokenErr := flagOrVariable(command, "svix-token", svixTokenVariable)
		if err := cmp.Or(serverErr, tokenErr); err != nil {
			return nil, err
		}
		server, err := parseServerURL(server)
		switch {
		case err != nil:
			return nil, badInput("--svix-url or %s must be the Svix server's URL, such as https://svix.example.com, with no user or query",
				svixURLVariable)
		case token == "":
			return nil, badInput("Svix needs a token; set %s or --svix-token", svixTokenVariable)
		}
		bar := newProgressBar(command.ErrOrStderr())
		found, err := svixsource.Read(ctx, svixsource.Options{
			URL: server, Token: strings.TrimPrefix(token, "Bearer "), Application: tenantID,
			Progress: func(done, total int, what string) {
				bar.show(int64(done), int64(total), fmt.Sprintf("read %d %s", done, what))
			},
		})
		bar.clear()
		if problem, refused := errors.AsType[*client.Error](err); refused && problem.Status == http.StatusUnauthorized {
			err = fmt.Errorf("%w; check %s", err, svixTokenVariable)
		}
		for _, warning := range found.Warnings {
			fmt.Fprint(command.ErrOrStderr(), sentence("%s", warning))
		}
		return found.Rows, err
	})
	command.Flag("tenant").Usage = "import only the application with this `id` or uid; $" + settings.TenantVariable
	return command
}
