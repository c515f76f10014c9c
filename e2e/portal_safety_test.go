package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak/e2e/browser"
	"github.com/ulak-webhooks/ulak/e2e/harness"
)

func TestPortalLinksActOnlyWithinTheirRights(t *testing.T) {
	node := harness.Start(t)
	receiver := harness.NewReceiver(t, nil)
	endpoint := "/endpoints/" + node.CreateEndpoint("acme", receiver.URL).ID
	tab := browser.Open(t, browser.Viewer{})

	readOnly := portalLink(t, node, "acme", `{"readOnly":true}`)
	tab.Go(readOnly + endpoint)
	tab.See("Read-only", receiver.URL)
	if buttons := tab.Count("form, button"); buttons != 0 {
		t.Errorf("a read-only page has %d forms and buttons", buttons)
	}

	for _, c := range []struct{ link, says string }{
		{readOnly, "does not allow this change"},
		{portalLink(t, node, "acme", `{"expiresIn":"1ms"}`), "This link has expired"},
		{portalLink(t, node, "other", ""), "There is nothing at this address"},
	} {
		// The form is sent with the link's own form token, which whoever holds the link can work out.
		tab.Go(portalLink(t, node, "acme", "") + endpoint)
		browser.Await[bool](tab, `async (link, action) => {
			const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode("form:" + link.split("/").pop()));
			const form = document.querySelector("form[action$=pause]");
			form.csrf.value = btoa(String.fromCharCode(...new Uint8Array(digest))).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
			return Boolean(form.action = link + action);
		}`, c.link, endpoint+"/pause")
		tab.Click("Pause")
		tab.See(c.says)
	}
	if status := harness.Decode[harness.Endpoint](t, node.Do(http.MethodGet, harness.Tenant("acme")+endpoint, "")).Status; status != "active" {
		t.Errorf("the endpoint is %s", status)
	}
}

func TestPortalRefusesAFrameOfAnotherOrigin(t *testing.T) {
	node := harness.Start(t, "--portal-frame-origin="+newHostSite(t).origin)
	tab := browser.Open(t, browser.Viewer{})
	tab.Go(newHostSite(t).framing(portalLink(t, node, "acme", "")))
	harness.Eventually(t, "the browser to refuse the frame", func() bool {
		return strings.Contains(strings.Join(tab.TakeFaults(), ""), "frame-ancestors")
	})
}

const markup = `"'></textarea></title></pre><img src=x data-injected><script data-injected>{{.}}</script>`

// wantAsText waits for an element to show a text, and checks that no markup has become part of the page.
func wantAsText(t *testing.T, tab *browser.Tab, selector, text string) {
	t.Helper()
	browser.Await[bool](tab,
		`(selector, text) => [...document.querySelectorAll(selector)].some((e) => (e.value ?? e.textContent).includes(text))`, selector, text)
	if browser.Await[int](tab, `() => document.querySelectorAll("[data-injected]").length`) > 0 {
		t.Errorf("%s takes text for markup", tab.Address())
	}
}

func TestPortalShowsMarkupAsText(t *testing.T) {
	const urlPart = `/"'><img/data-injected>`
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.Header().Set("Location", urlPart)
		w.WriteHeader(http.StatusFound)
		fmt.Fprint(w, markup+"\xff\x00")
	}))
	t.Cleanup(receiver.Close)
	node := harness.Start(t, "--portal-name="+markup)
	node.Do(http.MethodPut, harness.Tenant("acme"), fmt.Sprintf(`{"name":%q}`, markup))
	node.Do(http.MethodPut, "/api/v1/event-types/order.paid", fmt.Sprintf(`{"description":%[1]q,"example":{%[1]q:%[1]q}}`, markup))
	link := portalLink(t, node, "acme", "")
	tab := browser.Open(t, browser.Viewer{})

	tab.Go(link + "/new-endpoint")
	wantAsText(t, tab, "#picker", markup)
	tab.Click("Headers")
	for _, field := range []string{"#url", "#description", "#otherEvents", "#headers"} {
		tab.Fill(field, markup)
	}
	tab.Click("Add endpoint")
	tab.Text("#error")
	for _, field := range []string{"#url", "#description", "#otherEvents", "#headers"} {
		wantAsText(t, tab, field, `"'></textarea></title></pre><img`)
	}
	tab.Fill("#url", receiver.URL+urlPart)
	tab.Fill("#headers", "X-'&: "+markup)
	tab.Click("All events")
	tab.Click("Add endpoint")
	wantAsText(t, tab, ".heading", markup)
	wantAsText(t, tab, "h1", urlPart)
	wantAsText(t, tab, ".facts", "X-'&")
	endpoint := tab.Address()
	tab.Click("Send test")
	wantAsText(t, tab, "#test-result pre", markup)

	// These rows come through the live update.
	tab.Go(link + "/deliveries")
	node.Do(http.MethodPost, harness.Tenant("acme")+"/events",
		fmt.Sprintf(`{"id":"e1","type":"order.paid","data":{%[1]q:%[1]q},"tags":[%[1]q],"orderingKey":%[1]q}`, markup))
	wantAsText(t, tab, "#log", urlPart)
	tab.Fill("#type", markup)
	tab.Fill("#q", markup)
	tab.Click("Filter")
	tab.See("No delivery matches")
	wantAsText(t, tab, "#q", markup)
	tab.Click("Clear")
	tab.Click("order.paid")
	wantAsText(t, tab, ".timeline pre", markup)
	wantAsText(t, tab, "#body", markup[1:])
	for _, page := range []struct{ address, selector, text string }{
		{link, "table", markup}, {link + "/events", "table", markup}, {link + "/events/e1", ".facts", markup},
		{link + "/events/e1", "#data", markup[1:]},
		{endpoint + "/edit", "#description", markup}, {link + "/catalog", "main", markup}, {link + "/verify", "header", markup},
	} {
		tab.Go(page.address)
		wantAsText(t, tab, page.selector, page.text)
	}
}
