package e2e

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"path"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/ulak-webhooks/ulak/e2e/browser"
	"github.com/ulak-webhooks/ulak/e2e/harness"
)

// journeyWords is what a customer reads on the way.
type journeyWords struct {
	none, add, credentials, copy, copied, test, arrived, refused, rotate, deliveries, noDeliveries, next, retry, succeeded string
}

var journeyLanguages = map[string]journeyWords{
	"en-GB": {
		"No endpoints yet", "Add endpoint", "cannot hold a user name", "Copy", "Copied", "Send test", "The test arrived: 204",
		"did not accept the request’s signature", "Rotate secret", "Deliveries", "No deliveries yet", "Next attempt", "Retry now", "Succeeded",
	},
	"tr-TR": {
		"Henüz uç nokta yok", "Uç nokta ekle", "kullanıcı adı veya parola olamaz", "Kopyala", "Kopyalandı", "Test gönder", "Test ulaştı: 204",
		"imzasını ya da kimlik bilgilerini kabul etmedi", "Sırrı yenile", "Teslimler", "Henüz teslim yok", "Sonraki deneme",
		"Yeniden dene", "Başarılı",
	},
}

func TestPortalJourney(t *testing.T) {
	app := newHostSite(t)
	node := startBehindProxy(t, "--profile=2people", "--portal-frame-origin="+app.origin, "--log-level=debug")
	fillCatalog(node)
	for language, words := range journeyLanguages {
		for _, way := range []string{"page", "iframe"} {
			t.Run(language+"/"+way, func(t *testing.T) {
				tenant := language + "-" + way
				link := portalLink(t, node, tenant, "")
				tab := browser.Open(t, browser.Viewer{Language: language})
				if way == "iframe" {
					tab.Go(app.framing(link))
				} else {
					tab.Go(link)
				}
				secrets := walkJourney(t, tab, node, tenant, words)
				for _, secret := range append(secrets, path.Base(link)) {
					if strings.Contains(node.Output(), secret) {
						t.Errorf("the log holds %s", secret)
					}
				}
			})
		}
	}
}

func walkJourney(t *testing.T, tab *browser.Tab, node *harness.Node, tenant string, words journeyWords) (secrets []string) {
	var installed atomic.Value
	installed.Store("")
	receiver := harness.NewReceiver(t, func(r harness.Request) int {
		if secret, _ := installed.Load().(string); !signedFor2people(r, secret) {
			return http.StatusUnauthorized
		}
		return http.StatusNoContent
	})

	tab.See(words.none)
	tab.Click(words.add)
	tab.Fill("#url", strings.Replace(receiver.URL, "//", "//user:password@", 1))
	tab.Fill("#picker-search", "PAID")
	if shown := tab.Count("#picker label"); shown != 1 {
		t.Errorf("the search leaves %d events, want 1", shown)
	}
	tab.Click("order.paid")
	tab.Click(words.add)
	if beside := tab.Text("#url + .field-error"); !strings.Contains(beside, words.credentials) {
		t.Errorf("beside the URL it says %q", beside)
	}
	tab.Fill("#url", receiver.URL+"/hooks/2people")
	tab.Press(kb.Enter)

	first := tab.Text("#secret")
	installed.Store(first)
	tab.Click(words.copy)
	tab.See(words.copied, "order.paid")
	tab.Reload()
	if endpoints := node.Do(http.MethodGet, harness.Tenant(tenant)+"/endpoints", ""); strings.Count(string(endpoints.Body), `"url"`) != 1 ||
		tab.Count("#secret") != 0 {
		t.Errorf("a reload shows the secret again, or adds an endpoint: %s", endpoints.Body)
	}
	tab.Click(words.test)
	tab.See(words.arrived)

	// The old secret ends at once, so the receiver refuses until it is given the new one.
	tab.Click(words.rotate)
	tab.Click(words.rotate)
	second := tab.Text("#secret")
	tab.Click(words.test)
	tab.See("401 Unauthorized", words.refused)

	tab.Click(words.deliveries)
	tab.Text("#q") // the endpoint's page, which is being left, has no deliveries either
	tab.See(words.noDeliveries)
	node.Publish(tenant, "order.created", `{"order":1041}`)
	event := node.Publish(tenant, "order.paid", `{"order":1042}`)
	tab.Click("order.paid")
	tab.See(words.refused, words.next, `"order": 1042`, "X-2people-Event-Id: "+event)
	sentAt, _, _ := strings.Cut(receiver.Await(3)[2].Header.Get("X-2people-Signature"), ",")
	installed.Store(second)
	tab.Reload()
	tab.See("X-2people-Signature: " + sentAt + ",v1=••••")
	tab.Click(words.retry)
	tab.See(words.succeeded, "204 No Content")
	if arrived := len(receiver.Requests()); arrived != 4 {
		t.Errorf("%d requests arrived, want two tests and two attempts", arrived)
	}
	return []string{first, second}
}

func signedFor2people(r harness.Request, secret string) bool {
	sentAt, signature, _ := strings.Cut(strings.TrimPrefix(r.Header.Get("X-2people-Signature"), "t="), ",v1=")
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(sentAt + "." + string(r.Body)))
	return signature == hex.EncodeToString(mac.Sum(nil))
}

func TestPortalByKeyboardAlone(t *testing.T) {
	node := harness.Start(t)
	fillCatalog(node)
	receiver := harness.NewReceiver(t, nil)
	tab := browser.Open(t, browser.Viewer{})
	press := func(text string) {
		t.Helper()
		tab.TabTo(text)
		tab.Press(kb.Enter)
	}
	tab.Go(portalLink(t, node, "acme", ""))
	press("Add endpoint")
	tab.See("Events to send")
	tab.TabTo("Endpoint URL")
	tab.Type(receiver.URL)
	tab.TabTo("order.*")
	tab.Press(" ")
	press("Add endpoint")
	tab.See("Save your signing secret")

	// A row keeps the focus while newer ones arrive.
	node.Publish("acme", "order.paid", "{}")
	tab.See("order.paid")
	tab.TabTo("order.paid")
	node.Publish("acme", "order.shipped", "{}")
	tab.See("order.shipped")
	if focused := tab.Text(":focus"); focused != "order.paid" {
		t.Errorf("the focus moved to %q", focused)
	}

	press("Delete")
	tab.See("cannot be undone")
	press("Delete endpoint")
	tab.See("The endpoint is deleted", "No endpoints yet")
}

func TestPortalWithoutScripts(t *testing.T) {
	node := harness.Start(t)
	receiver := harness.NewReceiver(t, nil)
	tab := browser.Open(t, browser.Viewer{NoScripts: true})
	tab.Go(portalLink(t, node, "acme", ""))
	tab.Click("Add endpoint")
	tab.Fill("#url", receiver.URL)
	tab.Click("Add endpoint")
	tab.See("whsec_", " UTC")
	tab.Click("Rotate secret")
	tab.Click("Rotate secret")
	tab.Click("End now")
	tab.See("The old secret no longer signs")

	tab.Click("Pause")
	tab.See("This endpoint is paused")
	event := node.Publish("acme", "order.paid", "{}")
	tab.Go(tab.Address())
	tab.See("1 delivery")
	tab.Click("Resume")
	receiver.AwaitEvents([]string{event})
}

func TestPortalKeepsFiltersInTheAddressAndTimesInTheViewersZone(t *testing.T) {
	node := harness.Start(t)
	node.CreateEndpoint("acme", harness.NewReceiver(t, nil).URL)
	node.Do(http.MethodPost, harness.Tenant("acme")+"/events", `{"id":"e1","type":"order.paid","data":{},"occurredAt":"2026-03-01T22:30:00Z"}`)
	link := portalLink(t, node, "acme", "")
	tab := browser.Open(t, browser.Viewer{Language: "tr", Zone: "Europe/Istanbul"})
	tab.Go(link + "/events/e1")
	tab.See("2 Mar 1:30:00")

	tab.Go(link + "/deliveries?status=succeeded")
	tab.Set("#period", "custom")
	tab.Set("#until", "2020-01-01T03:00")
	tab.Click("Filtrele")
	tab.See("Eşleşen teslim yok")
	if got, want := tab.Address(), link+"/deliveries?status=succeeded&period=custom&until=2020-01-01T00%3A00Z"; got != want {
		t.Errorf("the address is %s, want %s", got, want)
	}
	if shown := browser.Await[string](tab, `() => document.getElementById("until").value`); shown != "2020-01-01T03:00" {
		t.Errorf("the field shows %s", shown)
	}
}
