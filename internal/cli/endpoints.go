package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

func newEndpointsCommand() *cobra.Command {
	return family("endpoints", "Manage a tenant's endpoints", newEndpointsListCommand,
		newEndpointCreateCommand(), newEndpointShowCommand(), newEndpointUpdateCommand(),
		newEndpointStatusCommand("pause", tenantAPI.PauseEndpoint, "Stop sending to an endpoint, and collect its deliveries"),
		newEndpointStatusCommand("resume", tenantAPI.ResumeEndpoint, "Make an endpoint active, and send its backlog"),
		newEndpointStatusCommand("disable", tenantAPI.DisableEndpoint, "Stop sending to an endpoint, and collect no more deliveries"),
		newEndpointDeleteCommand(), newEndpointTestCommand(), newTryFilterCommand(), newTryTransformationCommand(),
		newRotateSecretCommand(), newEndOverlapCommand(), newKindsCommand(), newPermissionsCommand())
}

func newEndpointsListCommand() *cobra.Command {
	command, list := newListing("List a tenant's endpoints or, with no tenant named, all")
	list.addFilter("status", &list.filter.status, "only those in this `status`: active, paused or disabled", "active", "paused", "disabled")
	list.addFilter("search", &list.filter.search, "only those with this `text` in their URL, id or description")
	overAPI(command, func(ctx context.Context, r remote, _ []string) error {
		query, queryErr := list.query()
		tenant, err := r.namedTenant()
		if err = cmp.Or(queryErr, err); err != nil {
			return err
		}
		heading := []string{"ID", "TENANT", "STATUS", "FAILURES", "URL", "EVENTS", "DESCRIPTION"}
		return explainListError(tenant, printList(r.printer, list, tenant.endpoints(ctx, query, list.most()), heading, func(
			e client.Endpoint,
		) []string {
			status := withReason(string(e.Status), string(wire.OrZero(e.StatusReason)))
			target := cmp.Or(e.URL, e.Address, "("+e.Kind+")")
			return []string{e.ID, e.TenantID, status, fmt.Sprint(e.ConsecutiveFailures), target, strings.Join(e.Events, ","), e.Description}
		}))
	})
	return command
}

func explainListError(tenant tenantAPI, err error) error {
	if tenant.ID == "" {
		return explainNoTenant(err)
	}
	return err
}

func newEndpointCreateCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "create [URL]", Aliases: []string{"add"}, Short: "Create an endpoint, and show its secret", Args: arguments(0, 1),
		Example: `  ulak endpoints create https://example.com/hooks --tenant acme --events 'order.*'
  ulak endpoints create --kind pull --tenant acme
  ulak endpoints create --kind kafka --tenant acme --set brokers=kafka.example.com:9093 --set topic=orders --credentials-file login.json`,
	}
	form := addEndpointForm(command, true)
	overAPI(command, func(ctx context.Context, r remote, args []string) error {
		fields, err := form.fields()
		if err != nil {
			return err
		}
		if _, twice := fields["url"]; len(args) > 0 && twice {
			return badInput("the URL is given both as an argument and as --url; give one")
		} else if len(args) > 0 {
			fields["url"] = args[0]
		}
		tenant, err := r.tenant(ctx)
		if err != nil {
			return err
		}
		created, err := sendForm[client.Endpoint](ctx, tenant, http.MethodPost, fields, "endpoints")
		if err != nil {
			return err
		}
		defer r.remark("Keep the secret: it is not shown again.")
		return r.result(created, fieldsOf(created))
	})
	return command
}

func newEndpointShowCommand() *cobra.Command {
	command := &cobra.Command{Use: "show ID", Aliases: []string{"get"}, Short: "Show an endpoint"}
	return forOne(command, endpointIDs, func(ctx context.Context, p *printer, tenant tenantAPI, id string) error {
		found, err := tenant.GetEndpoint(ctx, id)
		if err != nil {
			return err
		}
		return p.result(found, fieldsOf(found))
	})
}

func newEndpointUpdateCommand() *cobra.Command {
	command := &cobra.Command{Use: "update ID", Short: "Change the fields of an endpoint that flags name"}
	form := addEndpointForm(command, false)
	return forOne(command, endpointIDs, func(ctx context.Context, p *printer, tenant tenantAPI, id string) error {
		fields, err := form.fields()
		if err != nil {
			return err
		}
		if len(fields) == 0 {
			return badInput("no flag says what to change; `%s --help` lists them", command.CommandPath())
		}
		changed, err := sendForm[client.Endpoint](ctx, tenant, http.MethodPatch, fields, "endpoints", id)
		if err != nil {
			return err
		}
		return p.result(changed, fieldsOf(changed))
	})
}

func newEndpointStatusCommand(
	action string, change func(tenantAPI, context.Context, string) (client.Endpoint, error), short string,
) *cobra.Command {
	return forOne(&cobra.Command{Use: action + " ID", Short: short}, endpointIDs, func(
		ctx context.Context, p *printer, tenant tenantAPI, id string,
	) error {
		changed, err := change(tenant, ctx, id)
		if err != nil {
			return err
		}
		return p.result(changed, sentence("Endpoint %s is %s.", changed.ID, changed.Status))
	})
}

func newEndpointDeleteCommand() *cobra.Command {
	command := &cobra.Command{Use: "delete ID", Aliases: []string{"rm"}, Short: "Delete an endpoint, and cancel its pending deliveries"}
	confirmed := command.Flags().BoolP("yes", "y", false, "do not ask first, as it does on a terminal")
	return forOne(command, endpointIDs, func(ctx context.Context, p *printer, tenant tenantAPI, id string) error {
		if !*confirmed && isTerminal(os.Stdin) {
			fmt.Fprintf(command.ErrOrStderr(), "Delete endpoint %s of %s, and cancel its pending deliveries? [y/N] ", plain(id), tenant.ID)
			if !agrees(ctx) {
				return errors.New("nothing was deleted")
			}
		}
		if err := tenant.DeleteEndpoint(ctx, id); err != nil {
			return err
		}
		p.remark("Endpoint %s is deleted.", id)
		return nil
	})
}

func agrees(ctx context.Context) bool {
	replies := make(chan string, 1)
	go func() {
		reply, _ := bufio.NewReader(os.Stdin).ReadString('\n') // no reply is a no
		replies <- strings.ToLower(strings.TrimSpace(reply))
	}()
	select {
	case reply := <-replies:
		return reply == "y" || reply == "yes"
	case <-ctx.Done():
		return false
	}
}

func newEndpointTestCommand() *cobra.Command {
	command := &cobra.Command{Use: "test ID", Short: "Send webhook.test to an endpoint now, and exit 1 if that fails"}
	eventType := command.Flags().String("type", "", "send the catalog's example of this event `type` instead")
	return forOne(command, endpointIDs, func(ctx context.Context, p *printer, tenant tenantAPI, id string) error {
		sent, err := tenant.TestEndpoint(ctx, id, client.TestInput{Type: *eventType})
		if err != nil {
			return err
		}
		if err := p.result(sent, fieldsOf(sent)); err != nil || sent.Success {
			return err
		}
		return errors.New("the test failed")
	})
}

func newRotateSecretCommand() *cobra.Command {
	command := &cobra.Command{Use: "rotate-secret ID", Short: "Give an endpoint a new secret, and show it"}
	also := command.Flags().Bool("also", false, "rotate the secret of the second profile instead")
	command.Flags().String("overlap", "", "`duration` for which the old secret signs too; 0s ends it now (default: the profile's)")
	command.Flags().String("secret", "", "the new `secret`; - reads it from standard input (default: a generated one)")
	return forOne(command, endpointIDs, func(ctx context.Context, p *printer, tenant tenantAPI, id string) error {
		overlap, overlapErr := flagOrVariable(command, "overlap", "")
		secret, err := secretFlag(command, "")
		if err = cmp.Or(overlapErr, err); err != nil {
			return err
		}
		rotated, err := tenant.RotateSecret(ctx, id, client.RotationInput{Secret: secret, Overlap: wire.OrNil(overlap), Also: *also})
		if err != nil {
			return err
		}
		defer p.remark("Keep the secret: it is not shown again.")
		return p.result(rotated, fieldsOf(rotated))
	})
}

func newEndOverlapCommand() *cobra.Command {
	command := &cobra.Command{Use: "end-overlap ID", Short: "Stop signing with an endpoint's previous secret"}
	return forOne(command, endpointIDs, func(ctx context.Context, p *printer, tenant tenantAPI, id string) error {
		if err := tenant.EndOverlap(ctx, id); err != nil {
			return err
		}
		p.remark("Endpoint %s signs with its newest secret alone.", id)
		return nil
	})
}
