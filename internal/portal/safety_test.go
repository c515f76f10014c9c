package portal_test

import (
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

func TestEveryPageIsLockedDown(t *testing.T) {
	t.Parallel()
	const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; " +
		"base-uri 'none'; frame-ancestors "
	s := apitest.Serve(t, ulak.Config{Portal: ulak.PortalConfig{FrameOrigins: []string{" HTTPS://App.example/ "}}})
	link, v := newLink(s.Client(t), ""), signIn(t, s.URL+"/console", apitest.AdminKey)
	for address, ancestors := range map[string]string{
		link: "'self' https://app.example", link + "/nothing": "'self' https://app.example",
		s.URL + "/portal/forged": "'self' https://app.example",
		s.URL + "/console":       "'none'", s.URL + "/console/nothing": "'none'",
	} {
		header := v.get(address).wantNot(`style="`, `src="http`, `href="http`).header
		for name, want := range map[string]string{
			"Content-Security-Policy": policy + ancestors, "Referrer-Policy": "no-referrer", "Cache-Control": "no-store",
			"X-Content-Type-Options": "nosniff",
		} {
			if got := header.Get(name); got != want {
				t.Errorf("%s has %s: %s, want %s", address, name, got, want)
			}
		}
	}
}

func TestNoFormActsWithoutItsPageOrItsRights(t *testing.T) {
	t.Parallel()
	s := apitest.Serve(t, ulak.Config{})
	c, v := s.Client(t), newVisitor(t)
	endpoint := "/endpoints/" + c.Endpoint(apitest.NewReceiver(t).URL).Text("id")
	delivery := strings.TrimPrefix(c.Delivery(c.Publish("order.paid")), "T")
	before := c.Get("T/endpoints").Body
	link, other := newLink(c, ""), newLink(s.Client(t), "")
	own, others := v.get(link+"/new-endpoint").form("which", "all", "period", "1h"), v.get(other+"/new-endpoint").
		form("which", "all", "period", "1h")

	actions := []string{delivery + "/retry"}
	for _, action := range []string{"edit", "test", "rotate", "replay", "stop-replay", "pause", "resume", "end-overlap", "delete"} {
		actions = append(actions, endpoint+"/"+action)
	}
	for _, action := range actions {
		v.post(link+action, nil).want(http.StatusForbidden, "did not come from this page")
		v.post(link+action, others).want(http.StatusForbidden, "did not come from this page")
		v.with("Sec-Fetch-Site", "cross-site").post(link+action, own).want(http.StatusForbidden, "did not come from this page")
		v.post(other+action, others).want(http.StatusNotFound)
	}
	for _, address := range []string{endpoint, endpoint + "/edit", delivery, delivery + "/body", "/verify?endpoint=" + path.Base(endpoint)} {
		v.get(other + address).want(http.StatusNotFound)
	}
	c.As(path.Base(link)).Post("T/portal-links", "").Want(http.StatusUnauthorized, "")
	c.Get("T/endpoints").Want(http.StatusOK, before)
}

func TestOnlyAnOperatorUsesTheConsole(t *testing.T) {
	t.Parallel()
	s := apitest.Serve(t, ulak.Config{})
	c, v, console := s.Client(t), newVisitor(t), s.URL+"/console"
	stranger := v.get(console+"/keys").want(http.StatusUnauthorized, "Operator key")
	v.post(console+"/sign-in", stranger.form("key", c.Key("webhooks:manage"))).
		want(http.StatusUnauthorized, "does not have the operator permission")
	v.post(console+"/sign-in", stranger.form("key", path.Base(newLink(c, "")))).want(http.StatusUnauthorized, "unknown")
	v.post(console+"/new-key", stranger.form("permissions", "operator")).want(http.StatusUnauthorized)
	for then, want := range map[string]string{"/keys": "/console/keys", "//elsewhere.example": "/console", "/../portal": "/console"} {
		if got := v.post(console+"/sign-in", stranger.form("key", " "+apitest.AdminKey+"\n", "then", then)).header.Get("Location"); got != want {
			t.Errorf("a sign-in for %s leads to %s, want %s", then, got, want)
		}
	}

	operator := signIn(t, console, apitest.AdminKey)
	for _, action := range []string{
		"/new-key", "/portal", "/event-type", "/event-type/delete", "/keys/1/revoke", "/outbox/1/retry", "/outbox/1/delete", "/sign-out",
	} {
		operator.post(console+action, stranger.form("permissions", "operator")).want(http.StatusForbidden, "did not come from this page")
	}
	c.Get("/api/v1/api-keys").Want(http.StatusOK, `{"data":[{"permissions":["webhooks:manage"]}]}`)
}

func TestOversizedFormsNameTheLimit(t *testing.T) {
	t.Parallel()
	s := apitest.Serve(t, ulak.Config{})
	v := signIn(t, s.URL+"/console", apitest.AdminKey)
	for _, action := range []string{newLink(s.Client(t), "") + "/new-endpoint", s.URL + "/console/event-type"} {
		v.post(action, url.Values{"description": {strings.Repeat("x", 1<<20)}}).want(http.StatusRequestEntityTooLarge, "at most 1 MiB")
	}
}

func TestNoTokenOrSecretReachesTheLog(t *testing.T) {
	t.Parallel()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = log.Close() })
	s := apitest.Serve(t, ulak.Config{Logger: slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug}))})
	link, v := newLink(s.Client(t), ""), signIn(t, s.URL+"/console", apitest.AdminKey)
	created := v.post(link+"/new-endpoint", v.get(link+"/new-endpoint").form("url", "https://shop.example/", "scope", "all"))
	secret := created.find(`id="secret">([^<]+)`)[0]
	v.get(link + "/deliveries?cursor=x").want(http.StatusUnprocessableEntity)
	v.post(link+"/new-endpoint", url.Values{}).want(http.StatusForbidden)
	if err := s.Ulak.Close(); err != nil {
		t.Fatal(err)
	}
	v.get(link).want(http.StatusServiceUnavailable, "Try again in a moment")

	logged, err := os.ReadFile(log.Name())
	if err != nil {
		t.Fatal(err)
	}
	for _, hidden := range []string{path.Base(link), secret, apitest.AdminKey} {
		if strings.Contains(string(logged), hidden) {
			t.Errorf("the log holds %s:\n%s", hidden, logged)
		}
	}
}
