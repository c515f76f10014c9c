package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/datadir"
	"github.com/ulak-webhooks/ulak/internal/importer"
	"github.com/ulak-webhooks/ulak/internal/settings"
)

// lastCallFor bounds a call that is made although the user has asked to stop.
const lastCallFor = 10 * time.Second

func newListenCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "listen --forward URL",
		Short: "Bring a tenant's signed webhooks to an application on this machine",
		Long: `Bring a tenant's signed webhooks to an application on this machine, with no tunnel.

It creates a pull endpoint, posts each of its deliveries to --forward as Ulak would have,
and deletes the endpoint at Ctrl-C. The secret stays the same from one run to the next.`,
		Example: "  ulak listen --forward http://localhost:3000/hook --events 'order.*'",
		Args:    onlyFlags,
	}
	flags := command.Flags()
	flags.String("forward", "", "`URL` that gets the webhooks")
	flags.StringArray("events", nil, "event `types`, or families such as 'order.*' (default: all)")
	flags.String("secret", "",
		"`secret` to sign with; $"+settings.SecretVariable+"; - reads it from standard input (default: that of the last run)")
	flags.String("profile", "", "`name` of the profile, for the operator only (default: the server's)")
	flags.Int("batch", 0, "post batches of up to this `number` of events, as an endpoint with batch does")
	flags.String("endpoint", "", "`id` of a pull endpoint to use instead, and to leave in place")
	overAPI(command, listen)
	return command
}

func listen(ctx context.Context, r remote, _ []string) (err error) {
	command := r.printer.command
	f := &forwarder{printer: r.printer}
	forward, forwardErr := flagOrVariable(command, "forward", "")
	f.endpointID, err = flagOrVariable(command, "endpoint", "")
	if err != nil || forwardErr != nil {
		return cmp.Or(forwardErr, err)
	}
	f.target, err = parseForwardURL(forward)
	if err != nil {
		return err
	}
	for _, name := range []string{"events", "secret", "profile", "batch"} {
		if f.endpointID != "" && command.Flags().Changed(name) {
			return badInput("--%s describes a new endpoint, and --endpoint names one that exists; give one of them", name)
		}
	}
	f.batchSize, err = command.Flags().GetInt("batch")
	if err != nil || command.Flags().Changed("batch") && (f.batchSize < 1 || f.batchSize > largestLocalBatch) {
		return badInput("--batch must be a number from 1 to %d", largestLocalBatch)
	}
	f.tenant, err = r.tenant(ctx)
	if err != nil {
		return err
	}

	// Closing the terminal, or the pipe that is being written to, must not leave the endpoint behind.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP)
	defer stop()
	ready := listening{TenantID: f.tenant.ID, EndpointID: f.endpointID, Forward: f.target.Redacted()}
	if f.endpointID == "" {
		if err := ready.createEndpoint(ctx, r.printer, f.tenant); err != nil {
			return err
		}
		f.endpointID = ready.EndpointID
		defer func() { err = errors.Join(err, removeEndpoint(ctx, f.tenant, f.endpointID)) }()
		_, profiles, err := loadProfiles(r.local)
		if err != nil {
			return err
		}
		f.signer, err = newLocalSigner(profiles, ready, f.target.String(), f.batchSize > 0)
		if err != nil {
			return err
		}
	}
	if err := r.result(encoded{ready}, ready.text()); err != nil {
		return err
	}
	if err := f.run(ctx); ctx.Err() == nil {
		return err
	}
	return nil // Ctrl-C is how it ends
}

// listening is the first thing that the command prints.
type listening struct {
	TenantID   string `json:"tenantId"`
	EndpointID string `json:"endpointId"`
	Forward    string `json:"forward"`
	Profile    string `json:"profile,omitzero"`
	Secret     string `json:"secret,omitzero"` // left out if the user gave it
	PublicKey  string `json:"publicKey,omitzero"`

	signsWith string
}

func (l listening) text() string {
	text := sentence("Forwarding the webhooks of %s to %s, through the endpoint %s", l.TenantID, l.Forward, l.EndpointID)
	if l.Profile != "" {
		text += sentence("Verify them as the profile %s, with %s", l.Profile, cmp.Or(l.PublicKey, l.Secret, "your secret"))
	}
	return text
}

func (l *listening) createEndpoint(ctx context.Context, p *printer, tenant tenantAPI) error {
	given, secretErr := secretFlag(p.command, settings.SecretVariable)
	profile, profileErr := flagOrVariable(p.command, "profile", "")
	if err := cmp.Or(secretErr, profileErr); err != nil {
		return err
	}
	host, _ := os.Hostname() // it only helps people to tell whose endpoint this is
	fields := formFields{"kind": "pull", "description": "ulak listen on " + cmp.Or(host, "an unnamed machine")}
	if p.command.Flags().Changed("events") {
		events, err := listFlag(p.command, "events", importer.ParseList)
		if err != nil {
			return err
		}
		fields["events"] = events
	}
	if profile != "" {
		fields["profile"] = profile
	}
	folder, file, keepErr := datadir.ListenSecretFile(tenant.URL(), tenant.ID, profile)
	secret := given
	if secret == "" && keepErr == nil {
		secret, keepErr = datadir.ReadKey(folder, file)
	}
	if secret != "" {
		fields["secret"] = secret
	}

	// An answer that Ctrl-C cut off would leave an endpoint whose id nobody knows.
	ctx, cancel := lastCall(ctx)
	defer cancel()
	created, err := sendForm[client.Endpoint](ctx, tenant, http.MethodPost, fields, "endpoints")
	if problem, refused := errors.AsType[*client.Error](err); refused && problem.Field == "secret" && given == "" {
		p.remark("The secret of the last run does not fit the server's profile any more, so there is a new one.")
		delete(fields, "secret")
		created, err = sendForm[client.Endpoint](ctx, tenant, http.MethodPost, fields, "endpoints")
	}
	if err != nil {
		return err
	}
	l.EndpointID = created.ID
	l.Profile = created.Profile
	l.PublicKey = created.PublicKey
	l.signsWith = cmp.Or(given, created.Secret)
	if given != "" {
		return nil
	}
	l.Secret = created.Secret
	if keepErr == nil && created.Secret != secret {
		keepErr = cmp.Or(datadir.Create(folder), datadir.WriteKey(folder, file, created.Secret))
	}
	if keepErr != nil {
		p.remark("The next run will have another secret, unless you give --secret: %v", keepErr)
	}
	return nil
}

func removeEndpoint(ctx context.Context, tenant tenantAPI, id string) error {
	ctx, cancel := lastCall(ctx)
	defer cancel()
	if err := tenant.DeleteEndpoint(ctx, id); err != nil && exitStatus(err) != exitNotFound {
		return fmt.Errorf("the endpoint is still there; remove it with `ulak endpoints delete %s --tenant %s`: %w", id, tenant.ID, err)
	}
	return nil
}

func lastCall(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), lastCallFor)
}
