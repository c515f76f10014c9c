package portal_test

import (
	"net/http"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
)

func TestHeldDeliveriesSayWhatHoldsThemAndTheBannerKeepsItsCause(t *testing.T) {
	t.Parallel()
	c, v, receiver := apitest.Start(t, ulak.Config{}).Client(t), newVisitor(t), apitest.NewReceiver(t)
	receiver.Handle(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "3000")
		http.Error(w, strings.Repeat("x", 5000), http.StatusServiceUnavailable)
	})
	c.Endpoint(receiver.URL, `"id":"shop"`, `"ordered":true`)
	head := c.Delivery(c.Publish("a", `"id":"head"`, `"orderingKey":"<b>{{.Head}}"`))
	c.Await(head, `{"attemptCount":1}`)
	c.Publish("a", `"id":"behind"`, `"orderingKey":"<b>{{.Head}}"`)
	held := c.Delivery(c.Publish("a", `"id":"held"`))
	for range 28 {
		c.Publish("a")
	}
	link := newLink(c, "")
	c.Post("T/endpoints/shop/replay", `{"which":"all"}`).Want(http.StatusAccepted, `{}`)

	endpoint := v.get(link+"/endpoints/shop").
		want(http.StatusOK, "503 Service Unavailable", "What to try", "31 deliveries", "not even a replay")
	v.get(link+"/deliveries/"+path.Base(held)).want(http.StatusOK, "It is held until <time", "Retry-After")
	v.with("Accept-Language", "tr").get(link+"/events/held").want(http.StatusOK, "</time> tarihine kadar bekletiliyor")
	v.get(link+"/deliveries/"+path.Base(head)).want(http.StatusOK, "Only the first 4,096 bytes")
	behind := v.get(link+"/events/behind").want(http.StatusOK, path.Base(head)+`">head</a>, which heads the ordering key`, "<b>{{.Head}}")
	if strings.Contains(behind.body, "<b>") {
		t.Error("an ordering key became markup")
	}

	receiver.Answer(http.StatusOK)
	v.post(link+"/endpoints/shop/resume", endpoint.want(http.StatusOK, "Send what waits now").form()).want(http.StatusSeeOther)
	c.Await(held, `{"status":"succeeded"}`)
	v.get(link+"/events/held").want(http.StatusOK, "It was delivered on").wantNot("What to do")
}

func TestARowsPageLeadsBackToTheSameList(t *testing.T) {
	t.Parallel()
	s := apitest.Serve(t, ulak.Config{})
	c, v := s.Client(t), newVisitor(t)
	c.Endpoint("https://shop.example/", `"id":"shop"`)
	c.Publish("order.paid")
	const query = "?endpoint=shop&period=24h&status=pending&type=order.paid"
	list := newLink(c, "") + "/deliveries" + query
	wantWayBack := func(address string) page {
		shown := v.get(s.URL + address)
		if back := s.URL + shown.find(`class="crumb" href="([^"]+)"`)[0]; back != list {
			t.Errorf("%s leads back to %s, want %s", address, back, list)
		}
		return shown
	}
	delivery := wantWayBack(v.get(list).find(`class="row-link[^"]*" href="([^"]+)"`)[0])
	retried := v.post(s.URL+delivery.find(`action="([^"]+/retry[^"]*)"`)[0], delivery.form()).want(http.StatusSeeOther)
	wantWayBack(retried.header.Get("Location"))
}

func TestMendTestAndReplayWithTheBreakerOpen(t *testing.T) {
	t.Parallel()
	config := ulak.Config{DatabaseURL: pgtest.URL(t)}
	sender, receiver := apitest.Start(t, config), apitest.NewReceiver(t)
	other := apitest.Serve(t, config) // shows the pages, and sends nothing
	c, v := other.Client(t), newVisitor(t)
	receiver.Answer(http.StatusServiceUnavailable)
	c.Endpoint(receiver.URL, `"id":"shop"`, `"retry":{"maxAttempts":1}`)
	var dead []string
	for range 10 {
		dead = append(dead, c.Delivery(c.Publish("a")))
		c.Await(dead[len(dead)-1], `{"status":"failed"}`)
	}
	c.Await("T/endpoints/shop", `{"breakerOpen":true}`)

	// It takes minutes of failed probes to put the next further off than a test waits.
	sender.Stop()
	conn, err := pgx.Connect(t.Context(), config.DatabaseURL)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close(t.Context()) }()
	if _, err := conn.Exec(t.Context(), `UPDATE ulak.endpoints SET probe_at = $1`, time.Now().Add(time.Hour).UnixMicro()); err != nil {
		t.Fatal(err)
	}
	apitest.Start(t, config)
	held := c.Delivery(c.Publish("a"))
	link := newLink(c, "")
	endpoint := v.get(link+"/endpoints/shop").want(http.StatusOK, "503 Service Unavailable", "Deliveries are held, and one is tried on <time")
	v.get(link+"/deliveries/"+path.Base(held)).want(http.StatusOK, "held because the endpoint keeps failing", "Send a test")

	receiver.Answer(http.StatusOK)
	v.post(link+"/endpoints/shop/test", endpoint.form()).want(http.StatusOK, "The test arrived")
	c.Post("T/endpoints/shop/replay", `{}`).Want(http.StatusAccepted, `{}`)
	for _, delivery := range append(dead, held) {
		c.Await(delivery, `{"status":"succeeded"}`)
	}
	v.get(link + "/endpoints/shop").want(http.StatusOK).wantNot("are held")
}
