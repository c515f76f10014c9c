package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak/e2e/browser"
	"github.com/ulak-webhooks/ulak/e2e/harness"
)

// TestPortalPages audits every page. With SCREENSHOTS set to a folder, it also leaves pictures of them there.
func TestPortalPages(t *testing.T) {
	node := harness.Start(t, "--portal-name=Parcelway")
	healthy, failing, paused := fillPortal(t, node)
	link, empty := portalLink(t, node, "acme", ""), portalLink(t, node, "newcomer", "")
	node.Do(http.MethodPost, harness.Tenant("acme")+"/endpoints", `{"id":"till","kind":"pull","description":"Tills in the shops"}`)
	pending := node.Deliveries("acme", "endpointId="+failing)[0]

	harness.Eventually(t, "the charts", func() bool { return strings.Contains(getPage(t, link+"/endpoints/"+healthy), "<rect class=") })

	auditPages(browser.Open(t, browser.Viewer{}), []auditedPage{
		{name: "endpoints", address: link},
		{name: "endpoints-empty", address: empty},
		{name: "form", address: link + "/new-endpoint", click: "form .primary", see: "#error"},
		{name: "edit", address: link + "/endpoints/" + healthy + "/edit"},
		{name: "endpoint", address: link + "/endpoints/" + healthy, click: "#rotate .primary", see: "#secret"},
		{name: "endpoint-failing", address: link + "/endpoints/" + failing, click: "[action$=test] button", see: "#test-result"},
		{name: "endpoint-paused", address: link + "/endpoints/" + paused},
		{name: "endpoint-pull", address: link + "/endpoints/till"},
		{name: "replay", address: link + "/endpoints/" + paused, click: "[popovertarget=replay]", see: "#replay[open]"},
		{name: "deliveries", address: link + "/deliveries?type=order.paid"},
		{name: "deliveries-empty", address: empty + "/deliveries?period=custom"},
		{name: "delivery", address: link + "/deliveries/" + pending.ID},
		{name: "events", address: link + "/events"},
		{name: "event", address: link + "/events/" + pending.EventID},
		{name: "catalog", address: link + "/catalog"},
		{name: "verify", address: link + "/verify"},
		{name: "audit", address: link + "/audit"},
		{name: "expired", address: portalLink(t, node, "acme", `{"expiresIn":"1ms"}`)},
	})
}

// auditedPage is what an address shows, after a click on one selector has brought up another if they are given.
type auditedPage struct{ name, address, click, see string }

func auditPages(tab *browser.Tab, pages []auditedPage) {
	show := func(p auditedPage, viewer browser.Viewer) {
		tab.Become(viewer)
		tab.Go(p.address)
		if p.click != "" {
			browser.Await[bool](tab, `(selector) => !document.querySelector(selector).click()`, p.click)
			tab.Text(p.see)
		}
	}
	for _, p := range pages {
		show(p, browser.Viewer{})
		tab.Audit(p.name)
		tab.Screenshot(p.name)
		tab.Become(browser.Viewer{Dark: true, Phone: true})
		tab.Audit(p.name+" on a dark phone", "color-contrast", "scrollable-region-focusable")
		if os.Getenv("SCREENSHOTS") != "" {
			show(p, browser.Viewer{Dark: true, Language: "tr"})
			tab.Screenshot(p.name + "-dark")
			tab.Become(browser.Viewer{Phone: true, Language: "tr"})
			tab.Screenshot(p.name + "-phone")
		}
	}
}

// fillPortal returns the ids of three endpoints that have had real deliveries.
func fillPortal(t *testing.T, node *harness.Node) (healthy, failing, paused string) {
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/warehouse/events":
			http.Error(w, `{"error":"signature mismatch"}`, http.StatusUnauthorized)
		case "/legacy/crm":
			w.WriteHeader(http.StatusGone)
		}
	}))
	t.Cleanup(receiver.Close)
	fillCatalog(node)
	node.Do(http.MethodPut, harness.Tenant("acme"), `{"name":"Acme Stores"}`)
	paused = node.CreateEndpoint("acme", receiver.URL+"/legacy/crm", `"description":"Old CRM"`,
		`"events":["order.created","invoice.issued","invoice.voided"]`).ID
	failing = node.CreateEndpoint("acme", receiver.URL+"/warehouse/events", `"description":"Warehouse"`, `"events":["order.paid"]`,
		`"retry":{"schedule":["1ms","1h"]}`).ID
	healthy = node.CreateEndpoint("acme", receiver.URL+"/webhooks", `"description":"Online shop, production"`,
		`"headers":{"Authorization":"Bearer 7"}`).ID
	for order := 1040; order < 1043; order++ {
		for _, eventType := range []string{"order.created", "order.paid", "order.shipped", "invoice.issued"} {
			node.Do(http.MethodPost, harness.Tenant("acme")+"/events",
				fmt.Sprintf(`{"type":%q,"tags":["order:%d"],"data":{"order":%[2]d,"total":"49.90","currency":"EUR"}}`, eventType, order))
		}
	}
	harness.Eventually(t, "the second attempts", func() bool { return node.Deliveries("acme", "endpointId="+failing)[0].AttemptCount == 2 })
	node.Do(http.MethodPost, harness.Tenant("acme")+"/endpoints/"+paused+"/replay", `{"which":"all"}`)
	return healthy, failing, paused
}
