package http

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/internal/fakenet"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

func grantAt(url string) *webhook.OAuth2 {
	return &webhook.OAuth2{TokenURL: url, ClientID: "ulak", ClientSecret: "hunter2"}
}

func TestATokenIsFetchedOnceAndRenewedWhenItExpiresOrIsRefused(t *testing.T) {
	var issued, oldestValid, requests atomic.Int32
	issuer := startReceiver(t, false, func(w http.ResponseWriter, r *http.Request) {
		if id, secret, _ := r.BasicAuth(); id != "ulak" || secret != "hunter2" || r.PostFormValue("grant_type") != "client_credentials" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"access_token":"%d","expires_in":300}`, issued.Add(1))
	})
	r := startReceiver(t, false, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if number, _ := strconv.Atoi(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")); number < max(1, int(oldestValid.Load())) {
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	post := func(when string, attempts, status int, tokens int32) {
		t.Helper()
		var all sync.WaitGroup
		for range attempts {
			all.Go(func() {
				if attempt := r.client.Post(t.Context(), Request{URL: r.URL, OAuth2: grantAt(issuer.URL)}); attempt.StatusCode != status {
					t.Errorf("%s: %+v", when, attempt)
				}
			})
		}
		all.Wait()
		if issued.Load() != tokens {
			t.Fatalf("%s: %d tokens were issued, want %d", when, issued.Load(), tokens)
		}
	}
	post("at first", 20, 200, 1)
	oldestValid.Store(2)
	post("after a revocation", 20, 200, 2)

	held, _ := r.client.tokens.Get(tokenKey{grant: *grantAt(issuer.URL)})
	if left := time.Until(held.renewAt); left > 270*time.Second || left < 0 {
		t.Errorf("a token of 300 s is renewed in %s", left)
	}
	held.renewAt = time.Now()
	post("at its expiry", 20, 200, 3)

	oldestValid.Store(99)
	requests.Store(0)
	post("when the renewed one is refused too", 1, 401, 4)
	post("when a new one is refused", 1, 401, 5)
	if requests.Load() != 3 {
		t.Errorf("two attempts made %d requests, want 3", requests.Load())
	}
}

func TestATokenFailureIsAFailedAttemptThatSaysWhy(t *testing.T) {
	r := startReceiver(t, false, func(http.ResponseWriter, *http.Request) { t.Error("the receiver got a request") })
	answering := func(status int, body string) string {
		return startReceiver(t, false, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("Location", r.URL)
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		}).URL
	}
	want := func(client *Client, request Request, says string) {
		t.Helper()
		attempt := client.Post(t.Context(), request)
		if attempt.Failure != webhook.FailureToken || attempt.StatusCode != 0 || !strings.Contains(attempt.Error, says) ||
			strings.Contains(attempt.Error, "hunter2") {
			t.Errorf("%+v, want %q", attempt, says)
		}
	}
	for says, url := range map[string]string{
		"401 Unauthorized (invalid_client)": answering(401, `{"error":"invalid_client","error_description":"hunter2"}`),
		"400 Bad Request;":                  answering(400, `{"error":"hunter2"}`),
		"redirects are not followed":        answering(307, ""),
		"no access_token":                   answering(200, `{}`),
		"larger than 64 KiB":                answering(200, strings.Repeat(" ", 10*maxTokenAnswer)+`{"access_token":"a"}`),
		"a header cannot carry":             answering(200, `{"access_token":"a\r\nX: y"}`),
	} {
		want(r.client, Request{URL: r.URL, OAuth2: grantAt(url)}, says)
	}
	silent := startReceiver(t, false, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	want(r.client, Request{URL: r.URL, OAuth2: grantAt(silent.URL), Timeout: 20 * time.Millisecond}, "no OAuth2 token")

	network := &fakenet.Network{Names: map[string][]string{"rebound.example": {"10.0.0.5"}, "login.example": {"93.184.216.34"}}}
	for url, says := range map[string]string{
		"https://rebound.example/": "--allow-network", "http://login.example/": "must start with https://",
	} {
		if _, err := clientOn(network).network.CheckTokenURL(t.Context(), url); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("saving %s: %v", url, err)
		}
		want(clientOn(network), Request{URL: "https://login.example/", OAuth2: grantAt(url)}, says)
	}
	if len(network.Dials()) > 0 {
		t.Errorf("dialled %v", network.Dials())
	}
}
