package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/admin"
	"github.com/ulak-webhooks/ulak/internal/datadir"
	"github.com/ulak-webhooks/ulak/internal/settings"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// connection says which server a command calls, with which key and for which tenant.
type connection struct {
	command *cobra.Command
	local   *settings.Loader // the settings by which a server on this machine is found

	certificate string // the path of that server's, once it is found
}

// addConnection gives a command the flags of one that calls the API. Call it after adding the command's own.
func addConnection(command *cobra.Command) *connection {
	flags := command.Flags()
	flags.String("tenant", "", "`id` of the tenant; $"+settings.TenantVariable+" (default: the only one)")
	flags.String("server", "", "`URL` of Ulak; $"+settings.ServerVariable+" (default: the server that was started in this folder)")
	flags.String("api-key", "", "API key, admin key or JWT, as `text`; $"+settings.APIKeyVariable+" (default: that server's admin key)")
	c := &connection{command: command, local: settings.AddFlags(command.Flags(), "data", "listen", "admin-key", "tls-cert")}
	flags.Lookup("data").Usage = "data folder of a server on this machine, to find its address and admin key"
	flags.Lookup("config").Usage = "config `file` of a server on this machine, to find its address and admin key"
	flags.Lookup("listen").Hidden, flags.Lookup("admin-key").Hidden, flags.Lookup("tls-cert").Hidden = true, true, true
	_ = command.RegisterFlagCompletionFunc("tenant", c.completeTenants) // fails only for a flag that is not there
	return c
}

// flagOrVariable refuses an empty flag: an unset shell variable must not select the default server or every tenant.
func flagOrVariable(command *cobra.Command, name, variable string) (string, error) {
	flag := command.Flags().Lookup(name)
	if !flag.Changed {
		return strings.TrimSpace(os.Getenv(variable)), nil
	}
	text := strings.TrimSpace(flag.Value.String())
	if text == "" {
		return "", badInput("--%s is empty; give a value, or leave it out", name)
	}
	return text, nil
}

// client makes no request.
func (c *connection) client() (*client.Client, error) {
	server, serverErr := flagOrVariable(c.command, "server", settings.ServerVariable)
	key, keyErr := flagOrVariable(c.command, "api-key", settings.APIKeyVariable)
	err := cmp.Or(serverErr, keyErr)
	if err == nil && server != "" {
		server, err = parseServerURL(server)
	}
	if err == nil && (server == "" || key == "") {
		server, key, err = c.completeLocally(server, key)
	}
	if err != nil {
		return nil, err
	}
	key = strings.TrimPrefix(key, "Bearer ")
	if strings.ContainsFunc(key, unicode.IsControl) {
		return nil, badInput("the key holds a line break or another control character; give one key alone")
	}
	return admin.NewClient(server, key, c.certificate), nil
}

func (c *connection) completeLocally(server, key string) (string, string, error) {
	if server != "" && !isLoopbackURL(server) {
		return "", "", withStatus(exitDenied, fmt.Errorf("%s needs a key, and a local server's is not sent to another machine; "+
			"set %s or --api-key", server, settings.APIKeyVariable))
	}
	o, err := c.local.Read()
	if err != nil {
		return "", "", withStatus(exitBadInput, err)
	}
	if _, chosen := o.Origins["data"]; !chosen {
		switch folders := datadir.StartedHere(o.DataDir); {
		case len(folders) == 1:
			o.DataDir = folders[0]
		case len(folders) > 1:
			return "", "", badInput("several servers were started in this folder; choose one with --data %s",
				strings.Join(folders, " or --data "))
		}
	}
	if server == "" && !c.command.Flags().Changed("listen") {
		server, err = datadir.AdvertisedURL(o.DataDir)
		if strings.HasPrefix(server, "https:") {
			c.certificate, err = datadir.AdvertisedCertificate(o.DataDir)
		}
	}
	if server == "" {
		c.certificate = o.TLSCert
	}
	key = cmp.Or(key, o.AdminKey)
	if key == "" && err == nil {
		key, err = datadir.ReadKey(o.DataDir, datadir.AdminKeyFile)
	}
	switch {
	case err != nil:
		return "", "", err
	case server == "" && (key == "" || strings.HasSuffix(o.Listen, ":0")):
		return "", "", withStatus(exitUnavailable, fmt.Errorf("no server is running in this folder; "+
			"start `ulak serve` here, or set %s and %s", settings.ServerVariable, settings.APIKeyVariable))
	case key == "":
		return "", "", withStatus(exitDenied,
			fmt.Errorf("%s needs a key, and %s has none; set %s or --api-key", server, o.DataDir, settings.APIKeyVariable))
	}
	return cmp.Or(server, o.LocalURL(o.Listen)), key, nil
}

func isLoopbackURL(text string) bool {
	parsed, err := url.Parse(text)
	return err == nil && (strings.EqualFold(parsed.Hostname(), "localhost") || net.ParseIP(parsed.Hostname()).IsLoopback())
}

// parseServerURL does not repeat its input, which may hold a password.
func parseServerURL(text string) (string, error) {
	if !strings.Contains(text, "://") && isLoopbackURL("http://"+text) {
		text = "http://" + text
	}
	parsed, err := url.Parse(text)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" || parsed.User != nil ||
		strings.ContainsAny(text, "?#") {
		return "", badInput("--server or %s must be a URL such as https://ulak.example.com, with no user or query", settings.ServerVariable)
	}
	return strings.TrimSuffix(strings.TrimRight(parsed.String(), "/"), "/api/v1"), nil
}

// namedTenant returns the tenant that the user named. Its id is empty if they named none.
func (c *connection) namedTenant() (tenantAPI, error) {
	id, err := flagOrVariable(c.command, "tenant", settings.TenantVariable)
	if err == nil && id != "" {
		err = withStatus(exitBadInput, webhook.CheckTenantID(id))
	}
	if err != nil {
		return tenantAPI{}, err
	}
	api, err := c.client()
	return apiOf(api, id), err
}

// tenant returns the tenant that the user named, or else the only one that there is.
func (c *connection) tenant(ctx context.Context) (tenantAPI, error) {
	tenant, err := c.namedTenant()
	if err != nil || tenant.ID != "" {
		return tenant, err
	}
	const shown = 5
	ids, err := tenantIDs(ctx, tenant.Client, shown)
	ids = slices.DeleteFunc(ids, func(id string) bool { return id == webhook.OperatorTenant })
	switch {
	case err != nil:
		return tenant, explainNoTenant(err)
	case len(ids) == 0:
		return tenant, badInput("there is no tenant yet; name one with --tenant or %s, and it exists from its first use",
			settings.TenantVariable)
	case len(ids) > 1:
		return tenant, badInput("there are several tenants, such as %s; name one with --tenant or %s",
			strings.Join(ids, ", "), settings.TenantVariable)
	}
	return apiOf(tenant.Client, ids[0]), nil
}

// explainNoTenant rewords the refusal of a route that was called only because no tenant was named.
func explainNoTenant(err error) error {
	if problem, refused := errors.AsType[*client.Error](err); refused && problem.Status == http.StatusForbidden {
		return badInput("only the operator can leave out the tenant; name it with --tenant or %s", settings.TenantVariable)
	}
	return err
}

func (c *connection) completeTenants(command *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return c.completeIDs(func(ctx context.Context, c *connection) (ids []cobra.Completion) {
		if api, err := c.client(); err == nil {
			ids, _ = tenantIDs(ctx, api, mostCompletions) // a shell has no place for an error
		}
		return ids
	})(command, nil, typed)
}
