package brokers

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/e2e/servers"
)

func TestAWSServersRefusalsAreExplained(t *testing.T) {
	t.Parallel()
	moto := servers.SharedMoto(t)
	for kind, words := range map[string]string{"sqs": "no such queue", "eventbridge": "no such event bus", "s3": "no such bucket"} {
		wantResult(t, awsSend(t, kind, awsSettingsAt(kind, moto.URL), awsMessages(`{}`))[0], destination.Unavailable, words)
	}
	for field, words := range map[string]string{"accessKeyId": "key is unknown", "secretAccessKey": "check the endpoint's secret"} {
		to := awsOpenSeaweedBucket(t, false)
		to.settings.Credentials[field] = "mistyped"
		wantResult(t, awsSend(t, "s3", to.settings, awsMessages(`{}`))[0], destination.Unavailable, words)
	}
}

func TestAWSErrorsAreExplainedAfterOneCall(t *testing.T) {
	t.Parallel()
	const held = destination.Unavailable
	for _, c := range []struct {
		kind          string
		status        int
		code, message string
		outcome       destination.Outcome
		words         string
	}{
		{"sqs", 400, "AccessDeniedException", "", held, "access denied; allow sqs:SendMessage"},
		{"sqs", 403, "InvalidClientTokenId", "", held, "key is unknown"},
		{"sqs", 403, "SignatureDoesNotMatch", "Signature expired: 20260101T000000Z", held, "clock"},
		{"sqs", 403, "SignatureDoesNotMatch", "Credential should be scoped to a valid region.", held, "wrong region"},
		{"sqs", 400, "KmsDisabled", "", held, "KMS key"},
		{"sqs", 400, "KmsThrottled", "", destination.Throttled, "throttled"},
		{"sqs", 400, "RequestThrottled", "", destination.Throttled, "throttled"},
		{"sqs", 500, "InternalFailure", "", destination.Retry, "internal error"},
		{"sqs", 400, "InvalidParameterValue", "", destination.Retry, "refused the message with InvalidParameterValue"},
		{"sqs", 400, "Novel", "for " + servers.AWSAccessKeyID, destination.Retry, "refused the message with Novel"},
		{"eventbridge", 400, "AccessDeniedException", "", held, "allow events:PutEvents"},
		{"eventbridge", 400, "InvalidSignatureException", "", held, "secret access key"},
		{"eventbridge", 400, "ThrottlingException", "", destination.Throttled, "throttled"},
		{"eventbridge", 400, "ValidationException", "Total size of the entries in the request is over", destination.Rejected, "too large"},
		{"s3", 403, "AccessDenied", "", held, "allow s3:PutObject"},
		{"s3", 403, "AccessDenied", "not authorized to perform: kms:GenerateDataKey", held, "KMS key"},
		{"s3", 403, "RequestTimeTooSkewed", "", held, "clock"},
		{"s3", 400, "AuthorizationHeaderMalformed", "", held, "wrong region"},
		{"s3", 503, "SlowDown", "", destination.Throttled, "throttled"},
		{"s3", 502, "", "", destination.Throttled, "throttled"},
	} {
		t.Run(c.kind+" "+c.code, func(t *testing.T) {
			var calls atomic.Int64
			url := awsServe(t, func(w http.ResponseWriter, r *http.Request) {
				if awsIsDescribe(r) {
					_, _ = io.WriteString(w, `{}`)
					return
				}
				calls.Add(1)
				awsRefuse(w, r, c.status, c.code, c.message)
			})
			result := awsSend(t, c.kind, awsSettingsAt(c.kind, url), awsMessages(`{}`))[0]
			wantResult(t, result, c.outcome, c.words)
			response := string(result.Response)
			if calls.Load() != 1 || result.StatusCode != c.status || !strings.HasPrefix(response, c.code) {
				t.Errorf("%d calls gave %d %q", calls.Load(), result.StatusCode, response)
			}
			if strings.Contains(response, servers.AWSAccessKeyID) {
				t.Errorf("the response has the key: %s", response)
			}
		})
	}
}

func TestAWSKindsTakeNoOtherAnswerForAConfirmation(t *testing.T) {
	t.Parallel()
	endless := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("ETag", `"x"`)
		for range 100_000 {
			if _, err := w.Write(make([]byte, 1024)); err != nil {
				return
			}
		}
		t.Error("100 MB of an answer were read")
	}
	saying := func(text string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) }
	}
	for kind := range awsKinds {
		for _, handler := range []http.HandlerFunc{
			saying(""), saying("<html>Welcome</html>"), saying(`{"Successful":[{}],"Entries":[{}]}`), http.NotFound, endless,
		} {
			result := awsSend(t, kind, awsSettingsAt(kind, awsServe(t, handler)), awsMessages(`{}`))[0]
			wantResult(t, result, destination.Unavailable, "does not confirm the write")
		}
	}
	changed := awsServe(t, saying(`{"Successful":[{"Id":"0","MessageId":"m","MD5OfMessageBody":"00"}]}`))
	wantResult(t, awsSend(t, "sqs", awsSettingsAt("sqs", changed), awsMessages(`{}`))[0], destination.Retry, "another checksum")
}

func TestAWSKindsExplainTLSFailures(t *testing.T) {
	t.Parallel()
	untrusted := httptest.NewTLSServer(new(awsFake))
	defer untrusted.Close()
	plain := strings.Replace(awsServe(t, http.NotFound), "http:", "https:", 1)
	for url, cause := range map[string]string{untrusted.URL: "certificate", plain: "tls"} {
		result := awsSend(t, "sqs", awsSettingsAt("sqs", url), awsMessages(`{}`))[0]
		if result.Outcome != destination.Unavailable || result.Cause != cause {
			t.Errorf("got %+v, want the cause %s", result, cause)
		}
	}
}

func TestTheAttemptAfterAClockErrorIsSignedWithTheServicesTime(t *testing.T) {
	t.Parallel()
	fake := new(awsFake)
	url := awsServe(t, func(w http.ResponseWriter, r *http.Request) {
		now := time.Now().Add(3 * time.Hour)
		w.Header().Set("Date", now.UTC().Format(http.TimeFormat))
		signedAt, _ := time.Parse("20060102T150405Z", r.Header.Get("X-Amz-Date"))
		if now.Sub(signedAt).Abs() > 15*time.Minute {
			awsRefuse(w, r, http.StatusForbidden, "RequestTimeTooSkewed", "")
			return
		}
		fake.ServeHTTP(w, r)
	})
	to := destinationOf(t, awsKind(t, "s3"), awsEndpoint(awsSettingsAt("s3", url)))
	wantResult(t, to.Send(t.Context(), awsMessages(`{}`))[0], destination.Unavailable, "clock")
	wantResult(t, to.Send(t.Context(), awsMessages(`{}`))[0], destination.Delivered, "")
}
