package ulak_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

// fromPage sends what a browser would for a page of the origin: a preflight if the method is OPTIONS.
func fromPage(s *apitest.Server, origin, method, path string) *httptest.ResponseRecorder {
	request, answer := httptest.NewRequest(method, path, nil), httptest.NewRecorder()
	request.Header.Set("Origin", origin)
	if method == http.MethodOptions {
		request.Header.Set("Access-Control-Request-Method", http.MethodPatch)
		request.Header.Set("Access-Control-Request-Headers", "authorization,content-type,svix-req-id")
	}
	s.Ulak.Handler().ServeHTTP(answer, request)
	return answer
}

func TestOnlyNamedOriginsCallTheAPIs(t *testing.T) {
	t.Parallel()
	const allowOrigin = "Access-Control-Allow-Origin"
	s := apitest.Serve(t, ulak.Config{CORSOrigins: []string{" HTTPS://App.Example:443/\n", "", "http://[::1]:3000, https://*.shops.example"}})
	for _, path := range []string{"/api/v1/webhooks/subscriptions", "/svix/api/v1/app"} {
		for _, origin := range []string{"https://app.example", "http://[::1]:3000", "https://a.shops.example"} {
			preflight := fromPage(s, origin, http.MethodOptions, path)
			want(t, "the preflight's status", preflight.Code, http.StatusNoContent)
			want(t, "the preflight's origin", preflight.Header().Get(allowOrigin), origin)
			want(t, "the headers", preflight.Header().Get("Access-Control-Allow-Headers"), "authorization,content-type,svix-req-id")
			want(t, "cookies", preflight.Header().Get("Access-Control-Allow-Credentials"), "")

			refused := fromPage(s, origin, http.MethodGet, path)
			want(t, "the status without a token", refused.Code, http.StatusUnauthorized)
			want(t, "the refusal's origin", refused.Header().Get(allowOrigin), origin)
		}
		for _, origin := range []string{"http://app.example", "https://app.example:8443", "https://othershops.example", "null"} {
			want(t, origin, fromPage(s, origin, http.MethodOptions, path).Header().Get(allowOrigin), "")
		}
	}
	want(t, "the console", fromPage(s, "https://app.example", http.MethodGet, "/console").Header().Get(allowOrigin), "")

	closed := apitest.Serve(t, ulak.Config{CORSOrigins: []string{""}})
	want(t, "with no origin", fromPage(closed, "https://app.example", http.MethodOptions, "/api/v1/tenants").Header().Get(allowOrigin), "")
}

func TestWhatIsNoOriginStopsTheStart(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	for _, origin := range []string{
		"*", "null", "app.example", "https://app.example/webhooks", "https://*", "https://*.com", "https://şirket.example",
	} {
		_, err := ulak.Open(t.Context(), ulak.Config{DataDir: folder, CORSOrigins: []string{origin}})
		if err == nil || !strings.Contains(err.Error(), "cors-origin") {
			t.Errorf("%s gives %v", origin, err)
		}
	}
}
