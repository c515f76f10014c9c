package e2e

import (
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak/e2e/harness"
)

func portalLink(t *testing.T, node *harness.Node, tenant, body string) string {
	t.Helper()
	return harness.Decode[struct{ URL string }](t, node.Do(http.MethodPost, harness.Tenant(tenant)+"/portal-links", body)).URL
}

func getPage(t *testing.T, address string) string {
	t.Helper()
	response, err := http.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	page, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

const orderSchema = `{"type":"object","required":["order"],"properties":{"order":{"type":"integer","description":"The number that the customer sees."},
	"total":{"type":"string","description":"With tax, as a decimal."},"lines":{"type":"array","items":{"properties":{"sku":{"type":"string"}}}}}}`

func fillCatalog(node *harness.Node) {
	for name, description := range map[string]string{
		"order.created": "A customer has placed an order.", "order.paid": "An order has been paid in full.",
		"order.shipped":  "An order has left the warehouse.",
		"invoice.issued": "An invoice has been issued.", "invoice.voided": "An invoice has been canceled.",
	} {
		node.Do(http.MethodPut, "/api/v1/event-types/"+name,
			fmt.Sprintf(`{"description":%q,"example":{"order":1042},"schema":%s}`, description, orderSchema))
	}
}

// hostSite is another site, which shows a link in an iframe that fills the window.
type hostSite struct{ origin string }

func newHostSite(t *testing.T) hostSite {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<!doctype html><iframe src="%s" style="position:fixed;inset:0;width:100%%;height:100%%;border:0"></iframe>`,
			html.EscapeString(r.FormValue("link")))
	}))
	t.Cleanup(site.Close)
	return hostSite{strings.Replace(site.URL, "127.0.0.1", "localhost", 1)}
}

func (a hostSite) framing(link string) string { return a.origin + "/?link=" + url.QueryEscape(link) }

// startBehindProxy serves a node under a path prefix, which the proxy strips. The test fails on a cookie or a Referer
// that holds a token.
func startBehindProxy(t *testing.T, flags ...string) *harness.Node {
	const prefix = "/settings/webhooks"
	front := httptest.NewUnstartedServer(nil)
	node := harness.Start(t, append(flags, "--public-url=http://"+front.Listener.Addr().String()+prefix)...)
	target, err := url.Parse(node.URL())
	if err != nil {
		t.Fatal(err)
	}
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	front.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.Referer(), "/portal/") || r.Header.Get("Cookie") != "" || !strings.HasPrefix(r.URL.Path, prefix) {
			t.Errorf("%s was asked for with the Referer %q and the cookies %q", r.URL, r.Referer(), r.Header.Get("Cookie"))
		}
		http.StripPrefix(prefix, proxy).ServeHTTP(w, r)
	})
	front.Start()
	t.Cleanup(front.Close)
	return node
}
