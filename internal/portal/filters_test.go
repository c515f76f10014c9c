package portal_test

import (
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

func TestChannelsAndFilterInTheForm(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{}, func(t *testing.T, s *apitest.Server) {
		c, v := s.Client(t), newVisitor(t)
		c.Endpoint(apitest.NewReceiver(t).URL, `"id":"shop"`, `"channels":["a,b"]`)
		c.Publish("order.paid")
		edit := newLink(c, `{}`) + "/endpoints/shop/edit"
		form, url := v.get(edit), c.Get("T/endpoints/shop").Text("url")

		v.post(edit, form.form("try", "filter", "filter", "data.total > 1")).want(200, "no such key: total")
		v.post(edit, form.form("try", "filter", "filter", "type == 1")).want(422, "cannot be used", "column 6")
		c.Get("T/endpoints/shop").Want(200, `{"filter":null}`)

		v.post(edit, form.form("url", url, "scope", "all", "channels", "a,b", "filter", "true &&\r\ntrue")).want(303)
		c.Get("T/endpoints/shop").Want(200, `{"channels":["a,b"],"filter":"true &&\ntrue"}`)
		v.post(edit, form.form("url", url, "scope", "all", "channels", "eu\r\nus\r\n\r\nİzmir ")).want(303)
		c.Get("T/endpoints/shop").Want(200, `{"channels":["eu","us","İzmir"],"filter":null}`)
	})
}

func TestADeliveryShowsBothProfilesHeaders(t *testing.T) {
	t.Parallel()
	c := apitest.Start(t, ulak.Config{}).Client(t)
	secret := c.Endpoint(apitest.NewReceiver(t).URL, `"alsoSignWith":"hummytummy"`).Text("alsoSecret")
	delivery := c.Await(c.Delivery(c.Publish("a")), `{"status":"succeeded"}`).Text("id")
	newVisitor(t).get(newLink(c, `{}`)+"/deliveries/"+delivery).want(200, "webhook-signature", "X-HummyTummy-Signature").
		wantNot("Ulak/1", secret)
}
