//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/ulak-webhooks/ulak/e2e/browser"
	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
)

// TestConsole runs on PostgreSQL, since only that has an outbox.
func TestConsole(t *testing.T) {
	tab, url := browser.Open(t, browser.Viewer{}), pgtest.URL(t)
	node := harness.Start(t, append(harness.OnPostgres(url), "--max-tags=1", "--portal-name=Parcelway")...)
	fillPortal(t, node)
	node.CreateEndpoint("globex", harness.NewReceiver(t, func(harness.Request) int { return http.StatusBadGateway }).URL,
		`"retry":{"maxAttempts":1}`)
	node.Publish("globex", "invoice.issued", "{}")
	node.AwaitSettled("globex")
	connectApplication(t, url).query(`SELECT ulak.publish('acme', 'order.paid', '1', 'tagged', tags => '{a,b}')`)
	harness.Eventually(t, "the row to be set aside", func() bool { return len(setAsideRows(t, node)) == 1 })
	node.Do(http.MethodPost, "/api/v1/api-keys", `{"name":"Billing","permissions":["webhooks:manage"],"tenantId":"acme"}`)
	console := node.URL() + "/console"

	auditPages(tab, []auditedPage{{name: "console-sign-in", address: console}})
	tab.Become(browser.Viewer{})
	tab.Go(console + "/dead-letters")
	tab.Fill("#key", "not-the-key")
	tab.Press(kb.Enter)
	tab.See("That key is unknown")
	tab.Fill("#key", node.Token())
	tab.Press(kb.Enter)
	tab.See("Deliveries that were given up on", "globex", "502 Bad Gateway")

	auditPages(tab, []auditedPage{
		{name: "console", address: console},
		{name: "console-tenants", address: console + "/tenants"},
		{name: "console-failing", address: console + "/failing"},
		{name: "console-backlog", address: console + "/backlog"},
		{name: "console-new-replay", address: console + "/count-replay?host=shop.example:80&period=custom"},
		{name: "console-dead-letters", address: console + "/dead-letters"},
		{name: "console-outbox", address: console + "/outbox"},
		{name: "console-catalog", address: console + "/catalog"},
		{name: "console-event-type", address: console + "/event-type?name=order.paid"},
		{name: "console-keys", address: console + "/keys"},
		{name: "console-audit", address: console + "/audit"},
		{name: "console-new-key", address: console + "/new-key", click: "form .primary", see: "#fault"},
	})
	tab.Become(browser.Viewer{})

	tab.Go(console + "/dead-letters?q=globex")
	tab.Click("invoice.issued")
	tab.See("Retry now", "What to try")
	tab.Go(console + "/tenants?q=stores")
	tab.Click("Open portal")
	tab.See("Acme Stores", "/warehouse/events")

	tab.Go(console + "/outbox")
	tab.Click("Delete")
	tab.Click("Delete")
	tab.See("Nothing has been set aside")

	editCatalog(t, tab, node)
	makeAndRevokeKey(t, tab, node)

	node.Do(http.MethodPut, harness.Tenant("globex"), fmt.Sprintf(`{"name":%q}`, markup))
	tab.Click("Tenants")
	wantAsText(t, tab, "table", markup)
	tab.Click("Sign out")
	tab.See("Operator key")
	tab.Go(console + "/keys")
	tab.See("Operator key")
}

func editCatalog(t *testing.T, tab *browser.Tab, node *harness.Node) {
	tab.Click("Event catalog")
	tab.Click("Add event type")
	tab.Fill("#name", "parcel.lost")
	tab.Fill("#description", markup)
	tab.Fill("#example", `{"parcel":}`)
	tab.Click("Save")
	tab.See("The example is not valid JSON")
	tab.Fill("#example", `{"parcel": 7}`)
	tab.Click("Save")
	wantAsText(t, tab, "table", markup)
	type entry struct{ Example struct{ Parcel int } }
	if saved := harness.Decode[entry](t, node.Do(http.MethodGet, "/api/v1/event-types/parcel.lost", "")); saved.Example.Parcel != 7 {
		t.Errorf("the catalog has %+v", saved)
	}
}

func makeAndRevokeKey(t *testing.T, tab *browser.Tab, node *harness.Node) {
	tab.Click("API keys")
	tab.Click("Create key")
	tab.Fill("#name", markup)
	tab.Click("events:publish")
	tab.Click("Create key")
	publisher := node.As(tab.Text("#new-key"))
	wantAsText(t, tab, "table", markup)
	publisher.Publish("newcomer", "order.paid", "{}")
	tab.Click("Revoke")
	tab.Click("Revoke")
	tab.See("The key has been revoked", "Billing")
	if answer, err := publisher.Try(http.MethodPost, harness.Tenant("newcomer")+"/events", `{"type":"order.paid","data":{}}`); err != nil ||
		answer.Status != http.StatusUnauthorized {
		t.Errorf("the revoked key gets %d, %v", answer.Status, err)
	}
}
