package ulak_test

import (
	"log/slog"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

type lines chan string

func (l lines) Write(line []byte) (int, error) {
	l <- string(line)
	return len(line), nil
}

func TestEveryWayInIsAudited(t *testing.T) {
	t.Parallel()
	log := make(lines, 100)
	s := apitest.Serve(t, ulak.Config{Monitoring: ulak.MonitoringConfig{AuditLogger: slog.New(slog.NewTextHandler(log, nil))}})
	c, target := s.Client(t), apitest.NewReceiver(t).URL
	c.Tenant = "acme"
	// A record is written before its call is answered.
	wantRecords := func(patterns ...string) {
		t.Helper()
		for _, pattern := range patterns {
			if len(log) == 0 {
				t.Fatalf("there is no record like %s", pattern)
			}
			if got := <-log; !regexp.MustCompile("msg=audit action=" + pattern + "\n").MatchString(got) {
				t.Fatalf("the record is %s want one like %s", got, pattern)
			}
		}
		if len(log) > 0 {
			t.Fatalf("one record too many: %s", <-log)
		}
	}

	key := c.Post("/api/v1/api-keys", `{"name":"a\"b","tenantId":"acme","permissions":["webhooks:manage"]}`)
	wantRecords(`key.created actor=admin key=` + key.Text("id") + ` name="a\\"b" permissions=\[webhooks:manage\] tenant=acme endpoint=""`)

	user, who := c.As(key.Text("key")), " actor=key:"+key.Text("id")+" tenant=acme"
	id := user.Endpoint(target, `"headers":{"X-Token":"one"}`).Text("id")
	path, what := "T/endpoints/"+id, who+" endpoint="+id
	user.Patch(path, `{"headers":{"X-Token":"two"},"events":["a"]}`)
	user.Patch(path, `{"events":["a"]}`) // no change
	user.Patch(path, `{"events":[]}`)    // refused
	user.Post(path+"/rotate-secret", `{"overlap":"0s"}`)
	wantRecords("endpoint.created"+what, "endpoint.updated"+what+` changed="\[events headers\]"`, "secret.changed"+what+` changed=\[secret\]`)

	link, err := url.Parse(user.Post("T/portal-links", `{"user":"ayse"}`).Text("url"))
	check(t, err)
	visitor := regexp.MustCompile(`action=link.created` + who + ` visitor=(portal:[\w-]+:ayse)`).FindStringSubmatch(<-log)[1]
	browser := c.As("").With("Content-Type", "application/x-www-form-urlencoded")
	token := regexp.MustCompile(`name="csrf" value="([^"]+)"`).FindStringSubmatch(browser.Get(link.Path + "/endpoints/" + id).Body)[1]
	want(t, "status", browser.Post(link.Path+"/endpoints/"+id+"/pause", "csrf="+token).Status, http.StatusSeeOther)
	wantRecords("endpoint.updated actor=" + visitor + " tenant=acme endpoint=" + id + ` status=paused changed=\[status\]`)

	c.Post("/svix/api/v1/app/acme/endpoint", `{"url":"`+target+`","uid":"shop"}`)
	c.Get("/svix/api/v1/app/acme/endpoint/shop/secret")
	wantRecords(`endpoint.created actor=admin tenant=acme endpoint=\S+`, `secret.read actor=admin tenant=acme endpoint=\S+ via=svix`)

	// However links are ended, the log and the stored records have one name for it.
	linkID := user.Post("T/portal-links", `{}`).Text("id")
	user.Delete("T/portal-links/" + linkID)
	user.Delete("T/portal-links?user=ayse")
	wantRecords("link.created"+who+" .*", "link.revoked"+who+" link="+linkID, "link.revoked"+who+" user=ayse")
	user.Post("T/portal-links", `{}`)
	user.Post("/svix/api/v1/auth/app/acme/expire-all", `{}`)
	wantRecords("link.created"+who+" .*", "link.revoked"+who+` user=""`)
	want(t, "stored records", len(c.Get("T/audit?action=link.revoked").Texts("data.*.id")), 3)

	records := `{"newSecrets":true,"update":true,"records":[{"record":"endpoint","tenantId":"acme","id":"old","url":"` + target + `"}]`
	c.Post("/api/v1/import", records+`,"dryRun":true}`)
	wantRecords()
	c.Post("/api/v1/import", records+`}`)
	c.Post("/api/v1/import", records+`}`)
	c.Post("/api/v1/import", strings.Replace(records, `"url"`, `"description":"new","url"`, 1)+`}`)
	wantRecords("endpoint.created actor=admin tenant=acme endpoint=old via=import",
		`endpoint.updated actor=admin tenant=acme endpoint=old via=import changed=\[description\]`)

	user.Delete(path)
	c.Delete("/api/v1/api-keys/" + key.Text("id"))
	c.Delete("T")
	wantRecords("endpoint.deleted"+what, "key.revoked actor=admin key="+key.Text("id"), "tenant.deleted actor=admin tenant=acme")
}
