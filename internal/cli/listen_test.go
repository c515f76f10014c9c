package cli

import (
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
	"github.com/ulak-webhooks/ulak/internal/client"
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
	f := &forwarder{printer: &printer{command: command}, tenant: client.New(server.URL, apitest.AdminKey).Tenant(c.Tenant)}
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
