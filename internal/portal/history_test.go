package portal_test

import (
	"net/http"
	"path"
	"slices"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

func TestTheLogIsFilteredAndAFailureReplayed(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{}, func(t *testing.T, s *apitest.Server) {
		c, v, good, bad := s.Client(t), newVisitor(t), apitest.NewReceiver(t), apitest.NewReceiver(t)
		bad.Answer(http.StatusServiceUnavailable)
		c.Endpoint(good.URL, `"events":["order.*"]`, `"headers":{"Authorization":"Bearer hush"}`)
		failing := c.Endpoint(bad.URL, `"events":["invoice.*"]`, `"retry":{"maxAttempts":1}`).Text("id")
		paid, issued := c.Delivery(c.Publish("order.paid", `"id":"e1"`, `"tags":["order:7"]`)), c.Delivery(c.Publish("invoice.issued"))
		c.Await(paid, `{"status":"succeeded"}`)
		c.Await(issued, `{"status":"failed"}`)
		link := newLink(c, "")

		for query, want := range map[string][]string{
			"": {"invoice.issued", "order.paid"}, "period=1h": {"invoice.issued", "order.paid"},
			"status=failed": {"invoice.issued"}, "endpoint=" + failing: {"invoice.issued"},
			"type=order.paid": {"order.paid"}, "q=+e1+": {"order.paid"}, "q=order:7": {"order.paid"}, "q=" + path.Base(paid): {"order.paid"},
		} {
			if got := v.get(link + "/deliveries?" + query).find(`class="row-link[^>]+>([^<]+)`); !slices.Equal(got, want) {
				t.Errorf("?%s lists %v, want %v", query, got, want)
			}
		}
		v.get(link+"/deliveries?status=failed&type=order.paid").want(http.StatusOK, "No delivery matches")

		sent, delivery := good.Next(), link+"/deliveries/"+path.Base(paid)
		v.get(delivery).want(http.StatusOK, "Authorization", sent.Header.Get("webhook-timestamp")).
			wantNot("hush", sent.Header.Get("webhook-signature"))
		if body := v.get(delivery + "/body").body; body != sent.Body {
			t.Errorf("the download is %s, but %s was sent", body, sent.Body)
		}

		bad.Answer(http.StatusOK)
		endpoint := link + "/endpoints/" + failing
		form := v.get(endpoint).want(http.StatusOK, "503 Service Unavailable", "What to try").form("which", "failed", "period", "24h")
		v.post(endpoint+"/pause", form).want(http.StatusSeeOther)
		v.post(endpoint+"/replay", form).want(http.StatusSeeOther)
		c.Await(issued, `{"status":"pending"}`)
		v.get(endpoint).want(http.StatusOK, "This endpoint is paused", "by hand", "1 delivery", "<progress")
		v.post(endpoint+"/resume", form).want(http.StatusSeeOther)
		c.Await(issued, `{"status":"succeeded"}`)
	})
}

func TestAnEditKeepsWhatTheFormDoesNotShow(t *testing.T) {
	t.Parallel()
	s := apitest.Serve(t, ulak.Config{})
	c, v := s.Client(t), newVisitor(t)
	endpoint := "/endpoints/" +
		c.Endpoint("https://shop.example/", `"headers":{"X-Key":"hush"}`, `"profile":"github"`, `"timeout":"3s"`).Text("id")
	edit := newLink(c, "") + endpoint + "/edit"
	shown := v.get(edit).want(http.StatusOK, "X-Key").wantNot("hush")

	v.post(edit, shown.form("url", "https://moved.example/", "scope", "all", "description", "Typed with care")).
		want(http.StatusUnprocessableEntity, "Enter them again", "Typed with care")
	v.post(edit, shown.form("url", " https://shop.example/v2 ", "otherEvents", "order.*,\r\n invoice.issued", "rateLimit", "2.5")).
		want(http.StatusSeeOther)
	c.Get("T"+endpoint).Want(http.StatusOK,
		`{"url":"https://shop.example/v2","events":["order.*","invoice.issued"],"rateLimit":2.5,"profile":"github","timeout":"3s"}`)
	v.get(edit).want(http.StatusOK, "X-Key")
}

func TestAPullEndpointIsShownAndEditedWithoutAURL(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, ulak.Config{})
	c, v := s.Client(t), newVisitor(t)
	c.Post("T/endpoints", `{"id":"till","kind":"pull"}`).Want(http.StatusCreated, "")
	link, id := newLink(c, ""), path.Base(c.Delivery(c.Publish("order.paid", `"id":"e1"`)))
	for _, below := range []string{"", "/endpoints/till", "/deliveries", "/deliveries/" + id, "/events/e1", "/verify"} {
		v.get(link+below).want(http.StatusOK, "Pull endpoint till").wantNot("Deleted endpoint")
	}
	v.get(link+"/deliveries/"+id).want(http.StatusOK, "Waiting for your consumer")

	c.Get(v.get(link + "/endpoints/till").find(`GET ([^<]+)`)[0]).Want(http.StatusOK, `{"data":[{}]}`)
	c.Post("T/endpoints/till/ack", `{"deliveryIds":["`+id+`"]}`)
	v.get(link+"/deliveries/"+id).want(http.StatusOK, "Acknowledged").wantNot("POST ", "200 OK", "no body")

	edit := link + "/endpoints/till/edit"
	v.post(edit, v.get(edit).wantNot(`name="url"`, `name="rateLimit"`).form("scope", "all", "description", "The till")).
		want(http.StatusSeeOther)
	c.Get("T/endpoints/till").Want(http.StatusOK, `{"kind":"pull","description":"The till"}`)
}
