package portal_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
)

func TestALinkOpensOnTheEndpointsInTheViewersLanguage(t *testing.T) {
	t.Parallel()
	s := apitest.Serve(t, ulak.Config{})
	c := s.Client(t)
	c.Endpoint("https://shop.example/hooks?a=1&b=2")
	s.Client(t).Endpoint("https://other.example/")
	link := newLink(c, "")
	for accepted, want := range map[string][]string{
		"":                          {`lang="en"`, "Add endpoint"},
		"de":                        {`lang="en"`, "Add endpoint"},
		"tr;q=0.3, en-GB;q=0.9":     {`lang="en"`, "Add endpoint"},
		"TR":                        {`lang="tr"`, "Uç nokta ekle"},
		"de, tr-TR;q=0.8, en;q=0.5": {`lang="tr"`, "Uç nokta ekle"},
	} {
		opened := newVisitor(t, "Accept-Language", accepted).get(link).want(http.StatusOK, append(want, "https://shop.example/hooks?a=1&b=2")...).
			wantNot("other.example")
		if cookie := opened.header.Get("Set-Cookie"); cookie != "" {
			t.Errorf("the portal sets the cookie %s", cookie)
		}
	}
	newVisitor(t).get(link[:len(link)-1]).want(http.StatusUnauthorized, "incomplete")
}

func TestEveryAddressKeepsThePrefix(t *testing.T) {
	t.Parallel()
	const origin, prefix = "https://app.example", "/settings/web%20hooks"
	s := apitest.Serve(t, ulak.Config{PublicURL: origin + prefix + "/"})
	c, v := s.Client(t), newVisitor(t)
	endpoint := "/endpoints/" + c.Endpoint("https://shop.example/").Text("id")
	below, found := strings.CutPrefix(newLink(c, ""), origin+prefix)
	if !found {
		t.Fatalf("the link is %s", below)
	}
	// Some proxies strip the prefix and some do not.
	for _, base := range []string{s.URL, s.URL + prefix} {
		shown := v.get(base + below + endpoint).want(http.StatusOK)
		addresses := append(shown.find(`(?:href|src|action)="(/[^"]*)"`),
			v.post(base+below+endpoint+"/pause", shown.form()).header.Get("Location"))
		for _, address := range append(addresses, v.get(base+"/console").find(`(?:href|src|action)="(/[^"]*)"`)...) {
			if !strings.HasPrefix(address, prefix+"/") {
				t.Errorf("%q leaves the prefix", address)
			}
		}
		v.get(s.URL+shown.find(`stylesheet" href="([^"]+)"`)[0]).want(http.StatusOK, "--accent")
	}
	cookie := v.post(s.URL+"/console/sign-in", v.get(s.URL+"/console").form("key", apitest.AdminKey)).header.Get("Set-Cookie")
	if !strings.HasSuffix(cookie, "; Path="+prefix+"/console; HttpOnly; Secure; SameSite=Lax") || strings.Contains(cookie, apitest.AdminKey) {
		t.Errorf("the session's cookie is %s", cookie)
	}
}

func TestLinksFormsAndSessionsWorkOnAnyNode(t *testing.T) {
	t.Parallel()
	first := apitest.Serve(t, ulak.Config{DatabaseURL: pgtest.URL(t)})
	second, c, v := apitest.Serve(t, first.Config), first.Client(t), newVisitor(t)
	endpoint := "/endpoints/" + c.Endpoint("https://shop.example/").Text("id")
	link := newLink(c, "")
	v.post(strings.Replace(link, first.URL, second.URL, 1)+endpoint+"/pause", v.get(link+endpoint).form()).want(http.StatusSeeOther)
	c.Get("T"+endpoint).Want(http.StatusOK, `{"status":"paused"}`)

	key := c.Post("/api/v1/api-keys", `{"permissions":["operator"]}`)
	operator := signIn(t, first.URL+"/console", key.Text("key"))
	operator.get(second.URL+"/console/tenants").want(http.StatusOK, c.Tenant)
	c.Delete("/api/v1/api-keys/"+key.Text("id")).Want(http.StatusNoContent, "")
	operator.get(second.URL+"/console/tenants").want(http.StatusUnauthorized, "session has ended")

	c.Delete("T").Want(http.StatusNoContent, "")
	c.Endpoint("https://successor.example/")
	v.get(link).want(http.StatusUnauthorized)
}

func TestTheOperatorsBrand(t *testing.T) {
	t.Parallel()
	logo := filepath.Join(t.TempDir(), "Logo.SVG")
	if err := os.WriteFile(logo, []byte(`<svg id="ours"/>`), 0o600); err != nil {
		t.Fatal(err)
	}
	s, v := apitest.Serve(t, ulak.Config{Portal: ulak.PortalConfig{Name: "Parcelway", LogoFile: logo, Accent: " 064 "}}), newVisitor(t)
	shown := v.get(newLink(s.Client(t), "")).want(http.StatusOK, "Parcelway")
	v.get(s.URL+shown.find(`<img src="([^"]+)"`)[0]).want(http.StatusOK, `id="ours"`)
	v.get(s.URL+shown.find(`stylesheet" href="([^"]+)"`)[0]).want(http.StatusOK, "--accent: light-dark(#006644,")

	for setting, portal := range map[string]ulak.PortalConfig{
		"portal-accent": {Accent: "red;}"}, "portal-logo": {LogoFile: "https://app.example/logo.png"},
		"portal-frame-origin": {FrameOrigins: []string{"*"}},
	} {
		if _, err := ulak.Open(t.Context(), ulak.Config{DataDir: t.TempDir(), Portal: portal}); err == nil ||
			!strings.Contains(err.Error(), setting) {
			t.Errorf("a bad %s gives %v", setting, err)
		}
	}
}

func TestTheConsoleOffersNoPortalForTheOperatorsTenant(t *testing.T) {
	t.Parallel()
	s := apitest.Serve(t, ulak.Config{})
	c := s.Client(t)
	c.Post("/api/v1/tenants/ulak:operator/endpoints", `{"kind":"pull"}`).Want(http.StatusCreated, "")
	c.Post("/api/v1/tenants/shop/endpoints", `{"kind":"pull"}`).Want(http.StatusCreated, "")
	console := s.URL + "/console"
	signIn(t, console, apitest.AdminKey).get(console+"/tenants").
		want(http.StatusOK, "ulak:operator", `value="shop"`).wantNot(`value="ulak:operator"`)
}
