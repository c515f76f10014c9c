package portal_test

import (
	"net/http"
	"strconv"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

func TestAFormOutlivesItsLink(t *testing.T) {
	t.Parallel()
	s := apitest.Serve(t, ulak.Config{})
	c, v := s.Client(t), newVisitor(t)
	link := newLink(c, `{"returnUrl":"https://app.example/hooks?a=1&b=2"}`)
	form := v.get(link+"/new-endpoint").form("url", "https://shop:hunter2@shop.example/in", "description", "Depo </textarea><b>",
		"events", "order.paid", "events", "order.sent", "headers", "X-Token: hunter2")
	c.Delete("T/portal-links").Want(http.StatusNoContent, "")

	const leadsBack = `href="https://app.example/hooks?a=1&b=2"`
	v.get(link+"/deliveries").want(http.StatusUnauthorized, leadsBack).wantNot("Nothing was saved")
	v.post(link+"/new-endpoint", form).
		want(http.StatusUnauthorized, "Nothing was saved", "https://shop.example/in", "order.paid\norder.sent",
			"Headers are left out", leadsBack).
		wantNot("hunter2").find(`(Depo &lt;/textarea&gt;&lt;b&gt;)`)
	v.with("Accept-Language", "tr").post(link+"/new-endpoint", form).want(http.StatusUnauthorized, "Hiçbir şey kaydedilmedi", "Depo")
	v.with("Sec-Fetch-Site", "cross-site").post(link+"/new-endpoint", form).want(http.StatusUnauthorized).wantNot("Depo")
	c.Get("T/endpoints").Want(http.StatusOK, `{"data":[]}`)

	expired := newLink(c, `{"expiresIn":"1ms","returnUrl":"/hooks"}`)
	for v.get(expired).status == http.StatusOK {
		t.Log("the link's millisecond is not over")
	}
	v.post(expired+"/new-endpoint", form).want(http.StatusUnauthorized, "has expired", "Depo", `href="/hooks"`)
}

func TestAFormOutlivesItsSession(t *testing.T) {
	t.Parallel()
	s := apitest.Serve(t, ulak.Config{})
	console := s.URL + "/console"
	operator := signIn(t, console, apitest.AdminKey)
	form := operator.get(console+"/event-type").form("name", "order.paid", "schema", `{"title":"an hour of work"}`)
	operator.post(console+"/sign-out", form).want(http.StatusSeeOther)

	refused := operator.post(console+"/event-type", form).
		want(http.StatusUnauthorized, "Nothing was saved", "an hour of work", `value="/event-type"`)
	operator.post(console+"/sign-in", refused.form("key", apitest.AdminKey)).want(http.StatusSeeOther)
	// The form is of the session before.
	operator.post(console+"/event-type", form).want(http.StatusForbidden, "Nothing was saved", "an hour of work")
	s.Client(t).Get("/api/v1/event-types").Want(http.StatusOK, `{"data":[]}`)
}

func TestALinkLeadsOnlyToWebPages(t *testing.T) {
	t.Parallel()
	c := apitest.Serve(t, ulak.Config{}).Client(t)
	for _, address := range []string{"javascript:alert(1)", "app.example/hooks", "//app.example", `/\app.example`, "https://a:b@app.example"} {
		c.Post("T/portal-links", `{"returnUrl":`+strconv.Quote(address)+`}`).Refused(http.StatusUnprocessableEntity, "invalid_url", "returnUrl")
	}
}
