package api_test

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

// startEnterprise serves under a private authority to the holders of the given certificates. It issues tokens at
// /token, and elsewhere answers with who called.
func startEnterprise(t *testing.T, clients ...string) (url, authority string) {
	authority, key := apitest.SelfSigned(t, "receiver", "127.0.0.1")
	pair, err := tls.X509KeyPair([]byte(authority), []byte(key))
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/token" {
			fmt.Fprint(w, r.TLS.PeerCertificates[0].Subject.CommonName, "/", r.Header.Get("Authorization"))
			return
		}
		w.Header().Set("Content-Type", "application/json")
		if r.PostFormValue("client_secret") == "hunter2" {
			fmt.Fprintf(w, `{"access_token":"%s@%s"}`, r.PostFormValue("scope"), r.PostFormValue("audience"))
		}
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	// In TLS 1.2 a refused certificate always ends the handshake; in 1.3 the client may see a reset first.
	server.TLS = &tls.Config{
		Certificates: []tls.Certificate{pair}, ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: x509.NewCertPool(),
		MaxVersion: tls.VersionTLS12,
	}
	server.TLS.ClientCAs.AppendCertsFromPEM([]byte(strings.Join(clients, "")))
	server.StartTLS()
	t.Cleanup(server.Close)
	return server.URL, authority
}

func tlsField(ca, certificate, key string) string {
	return `"tls":{"ca":` + quote(ca) + `,"certificate":` + quote(certificate) + `,"key":` + quote(key) + `}`
}

func oauth2Field(url string) string {
	return `"oauth2":{"tokenUrl":"` + url +
		`/token","clientId":"ulak","clientSecret":" hunter2\n","scope":"send","audience":"erp","authMethod":"Client_Secret_Post"}`
}

func TestAnEndpointsOwnCredentials(t *testing.T) {
	t.Parallel()
	certificate, key := apitest.SelfSigned(t, "acme", "127.0.0.1")
	stranger, strangersKey := apitest.SelfSigned(t, "stranger", "127.0.0.1")
	url, authority := startEnterprise(t, certificate)
	s := apitest.Start(t, ulak.Config{})
	c := s.Client(t)
	const works = `{"success":true,"response":"acme/Bearer send@erp"}`
	created := c.Endpoint(url, tlsField("\uFEFF"+strings.ReplaceAll(authority, "\n", "\r\n"), certificate, key), oauth2Field(url))
	path := pathOf(created)
	c.Await(c.Delivery(c.Publish("a")), `{"status":"succeeded","attempts":[{"response":"acme/Bearer send@erp"}]}`)

	t.Run("are never shown or stored in the clear", func(t *testing.T) {
		created.Want(201, `{"tls":{"hasCa":true,"certificateExpiresAt":"2099-01-01T00:00:00Z"},"oauth2":{"clientId":"ulak"}}`)
		seen := fmt.Sprintf("%s%s%s", created.Body, c.Get(path).Body, c.Get("/api/v1/export/endpoints").Body)
		files, _ := filepath.Glob(filepath.Join(s.Config.DataDir, "*"))
		for _, file := range files {
			text, _ := os.ReadFile(file)
			seen += string(text)
		}
		if strings.Contains(seen, "hunter2") || strings.Contains(seen, "-----BEGIN") {
			t.Error("a credential is in an answer or a file")
		}
	})
	t.Run("are not lent to another endpoint", func(t *testing.T) {
		other := s.Client(t)
		for fields, failure := range map[string]string{
			`"tls":null`: `{"failure":"certificate"}`, tlsField(authority, "", ""): `{"failure":"tls"}`,
			tlsField(authority, stranger, strangersKey):          `{"failure":"tls"}`,
			tlsField(authority, "", "") + "," + oauth2Field(url): `{"failure":"oauth2_token"}`,
		} {
			other.Post(pathOf(other.Endpoint(url, fields))+"/test", "").Want(200, failure)
		}
	})

	// They outlast other changes, and a move to another installation.
	c.Patch(path, `{"url":"`+url+`/moved","oauth2":{"clientId":"renamed"}}`).Want(200, `{"oauth2":{"clientId":"renamed","scope":"send"}}`)
	svixPath := "/svix/api/v1/app/" + c.Tenant + "/endpoint/" + created.Text("id")
	c.Put(svixPath, `{"url":"`+url+`"}`).Want(200, "")
	c.Put(svixPath, `{"url":"`+unreached+`"}`).Want(422, "")
	c.Post(path+"/test", "").Want(200, works)
	_, records, _ := strings.Cut(c.Get("/api/v1/export/endpoints?secrets=true&tenantId="+c.Tenant).Body, `"data":`)
	records = `{"records":` + records[:strings.LastIndex(records, "]")] + "]}"
	elsewhere := c.On(apitest.Serve(t, ulak.Config{}))
	elsewhere.Post("/api/v1/import", records).Want(200, `{"results":[{"outcome":"created"}]}`)
	elsewhere.Post("/api/v1/import", records).Want(200, `{"results":[{"outcome":"unchanged"}]}`)
	elsewhere.Post(path+"/test", "").Want(200, works)

	move := `{"url":"` + unreached + `",`
	c.Patch(path, move+`"oauth2":null,"tls":{"ca":null}}`).Refused(422, "credentials_required", "tls.key")
	c.Patch(path, move+`"tls":null,"oauth2":{"scope":"x"}}`).Refused(422, "credentials_required", "clientSecret")
	c.Patch(path, `{"oauth2":{"tokenUrl":"`+url+`/other"}}`).Refused(422, "credentials_required", "token URL")
	c.Patch(path, `{"oauth2":{"tokenUrl":"https://10.0.0.5/","clientSecret":"x"}}`).Refused(422, "forbidden_address", "oauth2.tokenUrl")
	c.Patch(path, `{"oauth2":{"clientSecret":null}}`).Refused(422, "invalid_value", "clientSecret")
	c.Patch(path, `{"headers":{"authorization":"x"}}`).Refused(422, "reserved_header", "oauth2")
	c.Patch(path, `{"tls":{"key":`+quote(strangersKey)+`}}`).Refused(422, "invalid_certificate", "tls.key")
	c.Patch(path, `{"tls":{"ca":"ca.pem"}}`).Refused(422, "invalid_certificate", "PEM")
	c.Post("T/endpoints", `{"kind":"pull",`+oauth2Field(url)+`}`).Refused(422, "invalid_value", "pull")
	c.Post(path+"/test", "").Want(200, works)
	c.Patch(path, move+`"oauth2":null,"tls":{"key":`+quote(key)+`}}`).Want(200, `{"oauth2":null,"tls":{"hasCa":true}}`)
}

func TestTheDeploymentsAuthorityAndCertificate(t *testing.T) {
	t.Parallel()
	shared, sharedKey := apitest.SelfSigned(t, "deployment", "127.0.0.1")
	own, ownKey := apitest.SelfSigned(t, "acme", "127.0.0.1")
	url, authority := startEnterprise(t, shared, own)
	file := func(text string) string {
		path := filepath.Join(t.TempDir(), "file.pem")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	c := apitest.Serve(t, ulak.Config{Egress: ulak.EgressConfig{CAFile: file(authority), CertFile: file(shared), KeyFile: file(sharedKey)}}).
		Client(t)
	for fields, caller := range map[string]string{
		`"tls":null`: "deployment/", tlsField(own, "", ""): "deployment/", tlsField("", own, ownKey): "acme/",
	} {
		c.Post(pathOf(c.Endpoint(url, fields))+"/test", "").Want(200, `{"response":"`+caller+`"}`)
	}
	for setting, bad := range map[string]ulak.EgressConfig{
		"egress-proxy": {ProxyURL: "ftp://proxy"}, "egress-ca": {CAFile: file(ownKey)},
		"egress-cert": {CertFile: file(own), KeyFile: file(sharedKey)}, "egress-key": {KeyFile: "key.pem"},
	} {
		if _, err := ulak.Open(t.Context(), ulak.Config{DataDir: t.TempDir(), Egress: bad}); err == nil ||
			!strings.HasPrefix(err.Error(), setting+":") {
			t.Errorf("a bad %s: %v", setting, err)
		}
	}
}
