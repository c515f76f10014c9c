package portal_test

import (
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

func TestTheEditFormKeepsCredentialsUntilItIsToldToDropThem(t *testing.T) {
	t.Parallel()
	c, v := apitest.Serve(t, ulak.Config{}).Client(t), newVisitor(t)
	url, elsewhere := apitest.NewReceiver(t).URL, apitest.NewReceiver(t).URL
	c.Endpoint(url, `"id":"erp"`, `"oauth2":{"tokenUrl":"`+url+`","clientId":"ulak","clientSecret":"hunter2"}`)
	edit := newLink(c, `{}`) + "/endpoints/erp/edit"
	form := v.get(edit).want(200, "Remove the stored certificates").wantNot("hunter2")

	v.get(newLink(c, `{}`)+"/endpoints/erp").want(200, "OAuth2 client").wantNot("hunter2")

	v.post(edit, form.form("url", url+"/moved", "scope", "all")).want(303)
	v.post(edit, form.form("url", elsewhere, "scope", "all")).want(422, "another server", "Remove the stored certificates")
	c.Get("T/endpoints/erp").Want(200, `{"oauth2":{"clientId":"ulak"}}`)
	v.post(edit, form.form("url", elsewhere, "scope", "all", "dropCredentials", "on")).want(303)
	c.Get("T/endpoints/erp").Want(200, `{"oauth2":null}`)
}
