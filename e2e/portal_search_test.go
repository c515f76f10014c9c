package e2e

import (
	"net/http"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/ulak-webhooks/ulak/e2e/browser"
	"github.com/ulak-webhooks/ulak/e2e/harness"
)

func TestAnOrderIsFoundFromTheConsole(t *testing.T) {
	node := harness.Start(t)
	acme := harness.Tenant("acme")
	node.Do(http.MethodPut, acme, `{"name":"Işık Mağazası"}`)
	node.Do(http.MethodPut, "/api/v1/event-types/order.paid", `{"tags":{"order":"/order/id"}}`)
	node.Do(http.MethodPost, acme+"/endpoints", `{"id":"till","kind":"pull","description":"Till 1042"}`)
	node.Do(http.MethodPost, acme+"/events", `{"type":"order.paid","data":{"order":{"id":1042}}}`)
	node.Do(http.MethodPost, acme+"/events", `{"type":"refund.made","data":{"note":"for order 1042"}}`)
	link := portalLink(t, node, "acme", "")

	tab := browser.Open(t, browser.Viewer{})
	tab.Go(node.URL() + "/console/search?q=1042")
	tab.Fill("#key", node.Token())
	tab.Press(kb.Enter)
	tab.See("Işık Mağazası", "order:1042", "refund.made", "Till 1042")
	tab.Click("order.paid")
	tab.See("What became of it", "order:1042", "till")
	auditPages(tab, []auditedPage{
		{name: "console-search", address: node.URL() + "/console/search?q=1042"},
		{name: "deliveries-search", address: link + "/deliveries?q=%231042&period=24h"},
	})
}
