package diagnose

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/internal/profile"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const (
	key    = "0123456789abcdef0123456789abcdef"
	secret = "whsec_MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3ODlhYmNkZWY="
	body   = `{"name":"O'Neil é"}`
	now    = "1800000000"
)

var arrival = time.Unix(1800000000, 0)

func sign(key, content string) []byte {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(content))
	return mac.Sum(nil)
}

func standardSignature(key, signedTime, body string) string {
	return "v1," + base64.StdEncoding.EncodeToString(sign(key, "e1."+signedTime+"."+body))
}

func standardHeaders(shownTime, signature string) string {
	return "webhook-id: e1\nWebhook-Timestamp: " + shownTime + "\nwebhook-signature: " + signature + "\n"
}

func newCheck(t testing.TB) Check {
	profiles, err := profile.Load(nil)
	if err != nil {
		t.Fatal(err)
	}
	standard, _ := profiles.Get("standard")
	return Check{Profiles: profiles, Expected: standard, Secret: secret, At: arrival, Tolerance: 5 * time.Minute}
}

func expectReasons(t *testing.T, check Check, name, capture, want string) {
	t.Helper()
	request, err := Parse([]byte(capture), nil)
	if err != nil {
		t.Errorf("%s: %v", name, err)
		return
	}
	verdict := check.Judge(request)
	if strings.Join(verdict.Reasons, " ") != want || verdict.Valid != (want == "") || strings.Contains(fmt.Sprint(verdict), check.Secret) {
		t.Errorf("%s: got %+v, want the reasons %q", name, verdict, want)
	}
}

func TestARequestIsReadHoweverItWasCaptured(t *testing.T) {
	check, signature := newCheck(t), standardSignature(key, now, body)
	headers, quoted := standardHeaders(now, signature), strconv.Quote(body)
	crlf := strings.ReplaceAll("POST /hook HTTP/1.1\n"+headers, "\n", "\r\n")
	object := `{"webhook-id":"e1","webhook-timestamp":` + now + `,"Webhook-Signature":["` + signature + `"]}`
	curl := "curl 'http://localhost/hook' \\\r\n -H 'webhook-id: e1' --header \"webhook-timestamp: " + now +
		"\" \\\n -H 'webhook-signature: " + signature + "' "
	for name, capture := range map[string]string{
		"from a socket":       crlf + "\r\n" + body,
		"saved by an editor":  fmt.Sprintf("\n%sContent-Length: %d\n\n%s\n", headers, len(body), body),
		"chunked":             fmt.Sprintf("%sTransfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n", crlf, len(body), body),
		"chunks joined":       crlf + "Transfer-Encoding: chunked\r\n\r\n" + body,
		"indented, no gap":    "  " + strings.ReplaceAll(headers, "\n", "\n  ") + body,
		"HTTP/2":              ":method: POST\n" + headers + "\n" + body,
		"a table":             strings.ReplaceAll(headers, ": ", "\t") + "\n" + body,
		"curl -v":             "* Connected\n> POST / HTTP/2\n> " + strings.ReplaceAll(headers, "\n", "\r\n> ") + "\r\n" + body,
		"as curl":             curl + `--data-raw '{"name":"O'\''Neil é"}'` + "\n",
		"as curl, by Chrome":  curl + `--data-raw $'{"name":"O\'Neil \u00e9"}'`,
		"as curl, in doubles": curl + `-d ` + quoted,
		"a poll":              `{"data":[{"deliveryId":"d","headers":` + object + `,"body":` + quoted + `}]}`,
		"a request bin":       `{"headers":` + object + `,"content":` + quoted + `}`,
		"a parsed body":       `{"headers":` + object + `,"body":` + body + `}`,
		"a function's log": `{"headers":` + object + `,"isBase64Encoded":true,"body":"` +
			base64.StdEncoding.EncodeToString([]byte(body)) + `"}`,
		"an archive's request": `{"headers":[{"name":"webhook-id","value":"e1"},{"name":"webhook-timestamp","value":"` + now +
			`"},{"name":"webhook-signature","value":"` + signature + `"}],"postData":{"text":` + quoted + `}}`,
	} {
		expectReasons(t, check, name, capture, "")
	}
	for _, capture := range []string{"", body, "{", "curl -H 'a: b"} {
		if _, err := Parse([]byte(capture), nil); err == nil {
			t.Errorf("%q was read as a request", capture)
		}
	}
}

func TestEachMistakeIsNamed(t *testing.T) {
	request := func(key, shownTime, signedTime, signedBody, shownBody string) string {
		return standardHeaders(shownTime, standardSignature(key, signedTime, signedBody)) + "\n" + shownBody
	}
	const old, millis = "1799990000", now + "000"
	check := newCheck(t)
	for _, c := range []struct{ name, capture, want string }{
		{"another secret", request("other", now, now, body, body), "wrong_secret"},
		{"another secret, long ago", request("other", old, old, body, body), "wrong_secret"},
		{"long ago", request(key, old, old, body, body), "old_timestamp"},
		{"a fast clock", request(key, "1800000301", "1800000301", body, body), "future_timestamp"},
		{"milliseconds", request(key, millis, millis, body, body), "timestamp_unit"},
		{"milliseconds signed", request(key, now, millis, body, body), "timestamp_unit"},
		{"milliseconds shown", request(key, millis, now, body, body), "timestamp_unit"},
		{"a newline added", request(key, now, now, body, body+"\r\n"), "trailing_newline"},
		{"a newline lost", request(key, now, now, body+"\n", body), "trailing_newline"},
		{"a newline, long ago", request(key, old, old, body, body+"\n"), "trailing_newline old_timestamp"},
		{"line ends", request(key, now, now, "[1,\n2]", "[1,\r\n2]"), "line_ends"},
		{"pretty", request(key, now, now, "[1,2]", "[\n  1,\n  2\n]\n"), "body_reformatted"},
		{"cut short", "Content-Length: 99\n" + request(key, now, now, body, body[:5]), "body_changed"},
		{"not decoded", request(secret, now, now, body, body), "secret_form"},
		{"no id", strings.Replace(request(key, now, now, body, body), "webhook-id", "id", 1), "missing_header"},
		{"no version", standardHeaders(now, "abc") + "\n" + body, "malformed_header"},
		{"seconds for milliseconds", "X-HummyTummy-Signature: t=" + now + ",v1=" + hex.EncodeToString(sign(secret, now+"."+body)) + "\n\n" + body,
			"timestamp_unit"},
	} {
		expectReasons(t, check, c.name, c.capture, c.want)
	}

	check.OnlyExpected = true
	stripe := "Stripe-Signature: t=" + now + ",v1=" + hex.EncodeToString(sign(secret, now+"."+body)) + "\n\n" + body
	expectReasons(t, check, "another profile", stripe, "other_profile")
	check.Secret = "not base64!"
	expectReasons(t, check, "another profile and secret", stripe, "wrong_secret other_profile")
	expectReasons(t, check, "a secret of the wrong form", request(key, now, now, body, body), "wrong_secret")
}

func TestEachBuiltInProfileIsRecognised(t *testing.T) {
	check := newCheck(t)
	message := profile.Message{SentAt: arrival, DeliveryID: "d1", Event: &webhook.Event{ID: "e1", Type: "a", Data: []byte("1")}}
	for _, name := range check.Profiles.Names() {
		p, _ := check.Profiles.Get(name)
		check.Secret = p.NewSecret()
		request := Request{Header: http.Header{}, Body: p.Body(message)}
		sent, err := p.Headers(message, request.Body, []string{check.Secret})
		for header, values := range sent {
			request.Header.Set(header, values[0])
		}
		if verdict := check.Judge(request); err != nil || !verdict.Valid || verdict.Profile != name {
			t.Errorf("%s gave %+v and %v", name, verdict, err)
		}
	}
}

func FuzzAnyCaptureGetsAReasonOrAnError(f *testing.F) {
	check := newCheck(f)
	f.Add(standardHeaders(now, "v1,AAAA") + "Content-Length: 1\n\n1\n")
	f.Add(`curl -H $'Stripe-Signature: t=1,v1=\x61a' -d "\"" \`)
	f.Add(`{"data":[{"headers":{"X-Signature":["aa"]},"body":"1"}]}`)
	f.Fuzz(func(t *testing.T, capture string) {
		if request, err := Parse([]byte(capture), nil); err == nil {
			if verdict := check.Judge(request); verdict.Valid || len(verdict.Reasons) == 0 {
				t.Errorf("got %+v", verdict)
			}
		}
	})
}
