package cli

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/apitest"
	"github.com/ulak-webhooks/ulak/receiver"
)

type lineWriter chan string

func (w lineWriter) Write(text []byte) (int, error) {
	w <- string(text)
	return len(text), nil
}

func TestListenHoldsWebhooksWhileTheApplicationIsDown(t *testing.T) {
	server := apitest.Start(t, ulak.Config{})
	c := server.Client(t)
	app := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	address := app.Listener.Addr().String()
	_ = app.Listener.Close()

	lines, command := make(lineWriter, 10), &cobra.Command{}
	command.SetOut(lines)
	command.SetErr(lines)
	f := &forwarder{printer: &printer{command: command}, tenant: apiOf(client.New(server.URL, apitest.AdminKey), c.Tenant)}
	f.endpointID = c.Endpoint("", `"kind":"pull"`).Text("id")
	f.target, _ = parseForwardURL(address)
	events := []string{c.Publish("a"), c.Publish("a")}
	go func() { lines <- f.run(t.Context()).Error() }()
	if line := <-lines; !strings.HasPrefix(line, "Waiting for "+address) {
		t.Fatalf("got %q", line)
	}

	var err error
	if app.Listener, err = net.Listen("tcp", address); err != nil {
		t.Fatal(err)
	}
	app.Start()
	defer app.Close()
	for _, event := range events {
		if line := <-lines; !strings.Contains(line, event+"  200 in ") {
			t.Fatalf("got %q, want the success of %s", line, event)
		}
		c.Get(c.Delivery(event)).Want(200, `{"status":"succeeded","attemptCount":1}`)
	}
}

func TestListenSignsBatchesForTheApplicationsURL(t *testing.T) {
	const secret = "a long secret"
	profiles := []byte("[profiles.addressed]\nextends = 'simple'\nsignature.content = '{{url}}{{body}}'")
	config := filepath.Join(t.TempDir(), "ulak.toml")
	if err := os.WriteFile(config, profiles, 0o600); err != nil {
		t.Fatal(err)
	}
	server := apitest.Start(t, ulak.Config{ProfilesTOML: profiles})
	c, routes := server.Client(t), http.NewServeMux()
	app := httptest.NewServer(routes)
	defer app.Close()
	hooks, err := receiver.New(receiver.Config{
		Profile: "addressed", ProfilesTOML: profiles, Secrets: []string{secret}, URL: app.URL + "/hook",
	})
	if err != nil {
		t.Fatal(err)
	}
	handled := make(chan string, 10)
	routes.Handle("/hook", hooks.Handler(func(_ context.Context, event receiver.Event) error {
		handled <- event.ID
		return nil
	}))

	c.Put("T", "{}")
	for flag, ending := range map[string]string{"--events=a": " ms\n", "--batch=5": ", in a batch of 2\n"} {
		lines, command := make(lineWriter), newListenCommand()
		command.SetOut(lines)
		command.SetArgs([]string{
			flag, "--server", server.URL, "--api-key", apitest.AdminKey, "--tenant", c.Tenant, "--config", config,
			"--profile", "addressed", "--secret", secret, "--forward", app.URL + "/hook",
		})
		ctx, stop := context.WithCancel(t.Context())
		ended := make(chan error, 1)
		go func() { ended <- command.ExecuteContext(ctx) }()
		// It polls only once its greeting has been read.
		c.Await("T/endpoints", `{"data":[{"kind":"pull"}]}`)
		events := []string{c.Publish("a"), c.Publish("a")}
		<-lines
		for _, event := range events {
			if line := <-lines; !strings.Contains(line, event+"  204 in ") || !strings.HasSuffix(line, ending) || <-handled != event {
				t.Fatalf("with %s, got %q for %s", flag, line, event)
			}
			c.Get(c.Delivery(event)).Want(200, `{"status":"succeeded"}`)
		}
		stop()
		if err := <-ended; err != nil {
			t.Fatal(err)
		}
	}
}
