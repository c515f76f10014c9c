package e2e

import (
	"net/http"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/ulak-webhooks/ulak/e2e/browser"
	"github.com/ulak-webhooks/ulak/e2e/harness"
)

func TestPortalTriesAFilterAndSendsAnExample(t *testing.T) {
	tab, node := browser.Open(t, browser.Viewer{}), harness.Start(t)
	receiver := harness.NewReceiver(t, func(harness.Request) int { return http.StatusOK })
	fillCatalog(node)
	node.Do(http.MethodPatch, "/api/v1/event-types/order.created", `{"deprecated":true}`)
	node.CreateEndpoint("acme", receiver.URL, `"id":"shop","events":["order.paid"],"profile":"hummytummy","alsoSignWith":"standard"`)
	for _, data := range []string{`{"total":5}`, `{"total":500}`, `{}`} {
		node.Publish("acme", "order.paid", data)
	}
	link := portalLink(t, node, "acme", `{}`)

	tab.Go(link + "/endpoints/shop/edit")
	tab.Click("Channels and filter")
	tab.Fill("#channels", "eu")
	tab.Fill("#filter", "data.total > 100")
	tab.Click("Try on recent events")
	tab.See("Passes", "Skipped", "no such key: total", "Deprecated")
	tab.Audit("filter-trial")
	tab.Screenshot("filter-trial")

	tab.Fill("#url", receiver.URL)
	tab.Press(kb.Enter)
	tab.See("Second signature", "data.total > 100")
	tab.Click("Send an example")
	tab.Click("Send now")
	tab.See("The test arrived: 200 OK")

	tab.Become(browser.Viewer{Language: "tr"})
	tab.Go(link + "/endpoints/shop")
	tab.See("İkinci imza", "Kanallar")
	tab.Screenshot("filter-endpoint")
	tab.Click("Nasıl doğrulanır?")
	tab.See("webhook-signature")
}
