package portal_test

import (
	"net/url"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

func withLocker() ulak.Config { return ulak.Config{Destinations: []destination.Kind{apitest.Locker{}}} }

func addLocker(c apitest.Client, box string) {
	c.Post("T/endpoints", `{"id":"l","kind":"locker","config":{"hosts":"a","box":"`+box+`"},
		"credentials":{"user":"mustafa","pin":"hunter2"}}`).Want(201, "")
}

// wordsOfHTTP are what no page about a locker may say.
var wordsOfHTTP = []string{"our server", "URL", "2xx", "200 OK", "Bad Request", "POST ", "forDestination", "hunter2", "mustafa"}

func TestTheFormAddsAnEndpointOfAKind(t *testing.T) {
	t.Parallel()
	c, v := apitest.Serve(t, withLocker()).Client(t), newVisitor(t)
	link := newLink(c, `{}`)
	v.get(link+"/new-endpoint").want(200, "Endpoint URL", `new-endpoint?kind=locker">Parcel locker`)
	v.get(link+"/new-endpoint?kind=sqs").want(404, "not turned on")
	address := link + "/new-endpoint?kind=locker"
	form := v.get(address).want(200, "Where the locker stands.", `placeholder="a.example:70"`).
		wantNot(`name="url"`, "successStatuses", `"batch"`)
	externalID := c.Get("T").Text("externalId")
	form.want(200, "open <> for "+externalID)

	typed := func(hosts, box string, more ...string) url.Values {
		return form.form(append(more, "scope", "all", "description", "Mine", "config.hosts", hosts, "config.box", box,
			"config.cooled", "true", "credentials.user", "mustafa", "credentials.pin", "hunter2")...)
	}
	v.post(address, typed("a", "<left>", "advise", "on")).want(200, "open <<left>> for "+externalID).
		wantNot("hunter2").find(`open &lt;&lt;(left)`)
	v.post(address, typed("", "left")).want(422, "Fill this in.").find(`(name="config.hosts") required aria-invalid`)
	refused := v.post(address, typed("a", "two words")).wantNot("hunter2", "config.box must").
		want(422, "Box must be one word", `value="two words"`, `value="mustafa"`, `value="true" selected`, ">Mine<", "Enter this again")
	refused.find(`(name="config.box") aria-invalid`)
	v.with("Accept-Language", "tr").post(address, typed("a", "two words")).
		want(422, "Kutu: tek sözcük olmalı", "Dolabın durduğu yer.", "Bunu görevliye verin.")
	c.Get("T/endpoints").Want(200, `{"data":[]}`)

	v.post(address, typed(" a\r\n", "left")).want(200, "Save your signing secret", "Parcel locker", "open <left>").wantNot(wordsOfHTTP...)
	c.Get("T/endpoints").Want(200, `{"data":[{"kind":"locker","config":{"hosts":"a","box":"left"},"credentialNames":["pin","user"]}]}`)
}

func TestTheFormKeepsOrReplacesAKindsCredentials(t *testing.T) {
	t.Parallel()
	c, v := apitest.Serve(t, withLocker()).Client(t), newVisitor(t)
	addLocker(c, "left")
	edit := newLink(c, `{}`) + "/endpoints/l/edit"
	save := func(shown page, hosts, box string, more ...string) page {
		was := shown.find(`name="was" value="([^"]+)"`)[0]
		return v.post(edit, shown.form(append(more, "was", was, "scope", "all",
			"config.hosts", hosts, "config.box", box, "credentials.user", "")...))
	}
	sends := func(receipt string) {
		t.Helper()
		c.Post("T/endpoints/l/test", "").Want(200, `{"response":"`+receipt+" "+c.Get("T").Text("externalId")+`"}`)
	}
	first := v.get(edit).want(200, "Stored: User, PIN.").wantNot(wordsOfHTTP...)
	save(first, "a", "right").want(303)
	sends("a right MUSTAFA:HUNTER2:")
	save(v.get(edit), "b", "right").want(422, "Enter them again", `value="b"`)
	save(v.get(edit), "a", "right", "clearCredentials", "on").want(422, "PIN is needed without a role")

	beforeTheMove := v.get(edit)
	save(beforeTheMove, "b", "right", "credentials.role", "porter").want(303)
	sends("b right ::PORTER")
	// This PIN was typed for the old hosts.
	save(beforeTheMove, "a", "right", "credentials.pin", "1234").want(409, `id="clashes"`)
	save(first, "a", "left", "description", "New").want(303)
	sends("b right ::PORTER")
}

func TestPagesAboutAKindSpeakOfNoServer(t *testing.T) {
	t.Parallel()
	c, v := apitest.Start(t, withLocker()).Client(t), newVisitor(t)
	addLocker(c, "full")
	link := newLink(c, `{}`)
	event := c.Publish("a")
	delivery := c.Await(c.Delivery(event), `{"status":"failed"}`).Text("id")
	c.Await("T/endpoints/l", `{"consecutiveFailures":1}`)
	for path, texts := range map[string][]string{
		"":                        {"locker l"},
		"/endpoints/l":            {"Not taken", "the box is full; empty it"},
		"/deliveries":             {"locker l", "Not taken"},
		"/deliveries/" + delivery: {"will never take this message", "the box is full; empty it", "webhook-signature"},
		"/events/" + event:        {"locker l", "will never take this message"},
	} {
		v.get(link+path).want(200, texts...).wantNot(wordsOfHTTP...)
	}
	c.Patch("T/endpoints/l", `{"config":{"box":"left"}}`).Want(200, "")
	v.post(link+"/endpoints/l/test", v.get(link+"/endpoints/l").form()).want(200, "The test arrived: Confirmed").wantNot(wordsOfHTTP...)
}

func TestAnEndpointOutlivesItsKind(t *testing.T) {
	t.Parallel()
	before := apitest.Serve(t, withLocker())
	c, v := before.Client(t), newVisitor(t)
	addLocker(c, "left")
	before.Stop()
	config := before.Config
	config.Destinations = nil
	c = c.On(apitest.Serve(t, config))

	link := newLink(c, `{}`)
	v.get(link + "/new-endpoint").want(200).wantNot("Where should events go?")
	v.get(link).want(200, "locker l", "is turned off")
	v.get(link+"/endpoints/l").want(200, "Delivery to locker is turned off", "left").wantNot("hunter2")
	form := v.get(link+"/endpoints/l/edit").want(200, "Delivery to locker is turned off")
	v.post(link+"/endpoints/l/edit", form.form("scope", "all", "description", "Old")).want(303)
	c.Get("T/endpoints/l").Want(200, `{"description":"Old","config":{"hosts":"a","box":"left"},"credentialNames":["pin","user"]}`)
	c.Patch("T/endpoints/l", `{"config":{"box":"right"}}`).Refused(422, "invalid_value", "--destination locker")
}
