package e2e

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/internal/datadir"
)

func TestNoSecretReachesLogsMetricsTracesOrTheStore(t *testing.T) {
	secrets := map[string]string{
		"JWT secret": rand.Text(), "custom header": rand.Text(), "wrong token": rand.Text(), "blocked payload": rand.Text(),
	}
	urlToken := rand.Text()
	secrets["collector's token"] = rand.Text()
	collector, pager := harness.NewReceiver(t, nil), harness.NewReceiver(t, nil)
	node := harness.Start(t, "--log-level=debug", "--jwt-secret="+secrets["JWT secret"], "--metrics-listen=127.0.0.1:0",
		"--otlp-url="+collector.URL, "--otlp-header=Authorization="+secrets["collector's token"], "--dead-letter-window=1ms",
		"--blocked-prefix=user.password")
	secrets["operator's secret"] = node.CreateEndpoint("ulak:operator", pager.URL).Secret
	data := node.Flag("data")
	receiver := harness.NewReceiver(t, func(harness.Request) int { return http.StatusInternalServerError })

	endpoint := node.CreateEndpoint("acme", receiver.URL+"/?token="+urlToken,
		fmt.Sprintf(`"headers":{"X-Token":%q}`, secrets["custom header"]), `"retry":{"schedule":["10ms"],"maxAttempts":2}`)
	path := harness.Tenant("acme") + "/endpoints/" + endpoint.ID
	secrets["first secret"] = endpoint.Secret
	secrets["rotated secret"] = harness.Decode[harness.Endpoint](t, node.Do(http.MethodPost, path+"/rotate-secret", "{}")).Secret
	secrets["API key"] = harness.Decode[struct{ Key string }](t,
		node.Do(http.MethodPost, "/api/v1/api-keys", `{"name":"shop","permissions":["events:publish"]}`)).Key
	secrets["portal link"] = filepath.Base(harness.Decode[struct{ URL string }](t,
		node.Do(http.MethodPost, harness.Tenant("acme")+"/portal-links", "{}")).URL)
	secrets["admin key"] = node.Token()
	var err error
	secrets["encryption key"], err = datadir.ReadKey(data, datadir.EncryptionKeyFile)
	if err != nil {
		t.Fatal(err)
	}

	node.As(secrets["API key"]).Publish("acme", "order.paid", `"an ordinary payload"`)
	node.Publish("acme", "user.password_reset", fmt.Sprintf("%q", secrets["blocked payload"]))
	node.Do(http.MethodPost, path+"/test", "")
	if response, err := node.As(secrets["wrong token"]).Try(http.MethodGet, path, ""); err != nil ||
		response.Status != http.StatusUnauthorized {
		t.Fatalf("a wrong token got %d (%v), want 401", response.Status, err)
	}
	node.AwaitSettled("acme")
	if sent := receiver.Requests()[0].Header.Get("X-Token"); sent != secrets["custom header"] {
		t.Fatalf("the receiver got the custom header as %q", sent)
	}

	notice, metrics := string(pager.Await(1)[0].Body), scrapeOwnAddress(t, node)

	// The write-ahead log is only there while the node runs.
	places := map[string]string{"the running store": storeFiles(t, data)}
	node.Stop()
	places["the closed store"], places["the log"] = storeFiles(t, data), node.Output()
	places["the operational event"], places["the metrics"] = notice, metrics
	places["the audit log"] = strings.Join(regexp.MustCompile(`msg=audit .*`).FindAllString(node.Output(), -1), "\n")
	for _, export := range collector.Await(1) {
		places["the traces"] += string(export.Body)
		if export.Header.Get("Authorization") != secrets["collector's token"] {
			t.Error("the collector did not get its token")
		}
	}

	for place, text := range places {
		if !strings.HasSuffix(place, "store") && (strings.Contains(text, urlToken) || strings.Contains(text, "an ordinary payload")) {
			t.Errorf("%s holds a payload, or the token in an endpoint's URL", place)
		}
		if place != "the metrics" && !strings.Contains(text, endpoint.ID) {
			t.Errorf("%s does not even name the endpoint, so searching it shows nothing", place)
		}
		for name, secret := range secrets {
			for _, spelling := range spellings(secret) {
				if strings.Contains(text, spelling) {
					t.Errorf("%s holds the %s", place, name)
				}
			}
		}
	}
}

// scrapeOwnAddress reads the metrics from --metrics-listen, with no token.
func scrapeOwnAddress(t *testing.T, node *harness.Node) string {
	t.Helper()
	response, err := http.Get(regexp.MustCompile(`http://\S+/metrics`).FindString(node.Output()))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil || !strings.Contains(string(text), `ulak_attempts_total{outcome="status"} 2`) {
		t.Fatalf("the metrics lack the two attempts (%v):\n%s", err, text)
	}
	return string(text)
}

// spellings gives a secret without its prefix and, if that is base64, the bytes that it stands for.
func spellings(secret string) []string {
	bare := strings.TrimPrefix(secret, "whsec_")
	if raw, err := base64.StdEncoding.DecodeString(bare); err == nil {
		return []string{bare, string(raw)}
	}
	return []string{bare}
}

// storeFiles returns the contents of a data folder's files but for the two keys, and checks that all are private.
func storeFiles(t *testing.T, folder string) string {
	t.Helper()
	entries, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	var all []byte
	for _, entry := range entries {
		if info, err := entry.Info(); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is not for its owner alone (%v)", entry.Name(), err)
		}
		if entry.Name() == datadir.AdminKeyFile || entry.Name() == datadir.EncryptionKeyFile {
			continue
		}
		contents, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, contents...)
	}
	return string(all)
}
