package e2e

import (
	"net"
	"testing"

	"github.com/ulak-webhooks/ulak/e2e/browser"
	"github.com/ulak-webhooks/ulak/e2e/harness"
)

func TestPortalAddsAndEditsADestination(t *testing.T) {
	tab, node := browser.Open(t, browser.Viewer{}), harness.Start(t, "--destination=kafka")
	broker := hangingUp(t)
	link := portalLink(t, node, "acme", `{}`)

	tab.Go(link + "/new-endpoint")
	tab.Click("Apache Kafka")
	tab.Fill(`[name="config.brokers"]`, broker)
	tab.Fill(`[name="config.topic"]`, "paid-orders")
	browser.Await[bool](tab, `() => document.getElementById("grants").textContent.includes("paid-orders")`)
	tab.Audit("destination-form")
	tab.Screenshot("destination-form")

	tab.Fill(`[name="config.topic"]`, "paid orders")
	tab.Set(`[name="config.tls"]`, "false")
	tab.Set(`[name="credentials.mechanism"]`, "SCRAM-SHA-256")
	tab.Fill(`[name="credentials.username"]`, "shop")
	tab.Fill(`[name="credentials.password"]`, "hunter2")
	tab.Click("Add endpoint")
	tab.See("Enter this again")
	if tab.Count(`[name="config.topic"][aria-invalid]:focus`) != 1 {
		t.Error("the field at fault does not have the focus")
	}
	tab.Audit("destination-refused")
	tab.Screenshot("destination-refused")

	tab.Fill(`[name="config.topic"]`, "paid-orders")
	tab.Fill(`[name="credentials.password"]`, "hunter2")
	tab.Click("Add endpoint")
	tab.See("Save your signing secret now", "kafka://"+broker+"/paid-orders")
	tab.Click("Send test")
	tab.See("The test failed", "Permissions to grant")
	tab.Audit("destination-page")
	tab.Screenshot("destination-page")

	tab.Become(browser.Viewer{Language: "tr", Phone: true})
	tab.Reload()
	tab.Screenshot("destination-page-phone")
	tab.Click("Düzenle")
	tab.See("Kayıtlı olanlar")
	tab.Audit("destination-edit-phone")
	tab.Screenshot("destination-edit-phone")
}

// hangingUp returns the address of a server that closes every connection.
func hangingUp(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_ = conn.Close()
		}
	}()
	return listener.Addr().String()
}
