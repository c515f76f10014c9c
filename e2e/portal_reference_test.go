package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/ulak-webhooks/ulak/e2e/browser"
	"github.com/ulak-webhooks/ulak/e2e/harness"
)

func TestPortalChartsFollowDeliveries(t *testing.T) {
	node := harness.Start(t)
	receiver := harness.NewReceiver(t, func(r harness.Request) int {
		if strings.Contains(string(r.Body), "order.lost") {
			return http.StatusInternalServerError
		}
		return http.StatusOK
	})
	endpoint := node.CreateEndpoint("acme", receiver.URL, `"retry":{"maxAttempts":1}`)
	tab := browser.Open(t, browser.Viewer{})
	tab.Go(portalLink(t, node, "acme", "") + "/endpoints/" + endpoint.ID)
	tab.Click("1 hour")
	tab.Text(`[href^="?window=1h"][aria-current]`)
	tab.See("Nothing was sent in this period")

	for _, eventType := range []string{"order.paid", "order.lost", "order.paid"} {
		node.Publish("acme", eventType, "{}")
	}
	tab.Text(`figure:has(svg[aria-label$="2 succeeded and 1 failed"] rect.failed)`)
	if tab.Count("rect.succeeded") == 0 || tab.Count("circle.mean") == 0 {
		t.Error("the successes or the response time are not drawn")
	}
	tab.Click("Show as a table")
	if tab.Count("#chart-figures tbody tr") == 0 {
		t.Error("the table of figures is empty")
	}
}

func TestPortalCatalogAndVerification(t *testing.T) {
	node := harness.Start(t)
	fillCatalog(node)
	github := node.CreateEndpoint("acme", "http://127.0.0.1:8099/github", `"profile":"github"`)
	node.CreateEndpoint("acme", "http://127.0.0.1:8099/standard")
	tab := browser.Open(t, browser.Viewer{})
	tab.Go(portalLink(t, node, "acme", `{"readOnly":true}`))

	tab.Click("Event catalog")
	tab.Fill("[name=q]", "WAREHOUSE")
	tab.Press(kb.Enter)
	tab.See("An order has left the warehouse.", "lines[].sku", "The number that the customer sees.", `"order": 1042`)
	if found := tab.Text(".catalog-index"); found != "order.shipped" {
		t.Errorf("the search finds %q", found)
	}

	tab.Click("Verify signatures")
	tab.See("webhook-signature", "verify.mjs")
	tab.Set("#endpoint", github.ID)
	tab.Click("Show")
	tab.See("X-Hub-Signature-256")
	tab.Click("Python")
	tab.See("verify.py")
	if code := strings.ToLower(tab.Text("#sample")); !strings.Contains(code, "x-hub-signature-256") ||
		strings.Contains(code, "webhook-signature") {
		t.Errorf("the sample is not for the chosen endpoint:\n%s", code)
	}
	tab.Click("Copy")
	tab.See("Copied")
}
