package brokers

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/e2e/servers"
)

// These tests set the environment, from which the node's identity comes, so they do not run in parallel.

const (
	awsNodeAccount = "999900001111"
	awsNodeARN     = "arn:aws:iam::" + awsNodeAccount + ":user/name-of-the-node"
	awsRole        = "arn:aws:iam::111122223333:role/webhooks"
	awsExternalID  = "ulak-of-acme"
	awsToken       = "token-of-the-session"
)

// awsSTS is a fake STS, since moto does not heed trust policies.
type awsSTS struct {
	// trust returns the code with which an AssumeRole fails, or "".
	trust    func(call url.Values) string
	lifetime time.Duration

	mu      sync.Mutex
	assumed []url.Values
}

func awsTrustsOnlyAcme(call url.Values) string {
	if call.Get("ExternalId") != awsExternalID {
		return "AccessDenied"
	}
	return ""
}

func (s *awsSTS) start(t *testing.T) *awsSTS {
	t.Setenv("AWS_ENDPOINT_URL_STS", awsServe(t, s.serve))
	return s
}

func (s *awsSTS) calls() []url.Values {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.assumed)
}

func (s *awsSTS) serve(w http.ResponseWriter, r *http.Request) {
	if r.FormValue("Action") == "GetCallerIdentity" {
		_, _ = fmt.Fprintf(w, `<GetCallerIdentityResponse><GetCallerIdentityResult><Arn>%s</Arn><Account>%s</Account>
			</GetCallerIdentityResult></GetCallerIdentityResponse>`, awsNodeARN, awsNodeAccount)
		return
	}
	s.mu.Lock()
	s.assumed = append(s.assumed, r.Form)
	s.mu.Unlock()
	if code := s.trust(r.Form); code != "" {
		w.WriteHeader(http.StatusForbidden)
		_, _ = fmt.Fprintf(w, `<ErrorResponse><Error><Code>%s</Code><Message>User: %s</Message></Error></ErrorResponse>`, code, awsNodeARN)
		return
	}
	_, _ = fmt.Fprintf(w, `<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>ASIASESSION</AccessKeyId>
		<SecretAccessKey>secret-of-the-session</SecretAccessKey><SessionToken>%s</SessionToken><Expiration>%s</Expiration>
		</Credentials></AssumeRoleResult></AssumeRoleResponse>`, awsToken, time.Now().Add(s.lifetime).UTC().Format(time.RFC3339))
}

// awsWithRole returns an endpoint at an address that the operator has put in AWS's place.
func awsWithRole(t *testing.T, kind, role string, handler http.HandlerFunc) destination.Endpoint {
	address := awsServe(t, handler)
	t.Setenv("AWS_ENDPOINT_URL", address)
	endpoint := awsEndpoint(awsSettingsAt(kind, address))
	endpoint.Credentials = map[string]string{"roleArn": role}
	endpoint.ExternalID = awsExternalID
	return endpoint
}

func TestARoleIsAssumedOnceAndSignsWhatGoesToAWS(t *testing.T) {
	for _, c := range awsOwnHosts[:4] {
		sts := (&awsSTS{trust: awsTrustsOnlyAcme, lifetime: time.Hour}).start(t)
		fake := new(awsFake)
		endpoint, _ := awsBehindGuard(t, c.config, c.host, fake)
		endpoint.Credentials = map[string]string{"roleArn": " " + awsRole + "\n"}
		endpoint.ExternalID = awsExternalID
		kind := awsKind(t, c.kind)
		to := destinationOf(t, kind, endpoint)
		var senders sync.WaitGroup
		for range 4 {
			senders.Go(func() { wantResult(t, to.Send(t.Context(), awsMessages(`{}`))[0], destination.Delivered, "") })
		}
		senders.Wait()
		for _, header := range fake.calls() {
			if !strings.Contains(header.Get("Authorization"), "Credential=ASIASESSION/") || header.Get("X-Amz-Security-Token") != awsToken {
				t.Errorf("%s was sent %q", c.host, header)
			}
		}
		calls := sts.calls()
		if len(calls) != 3 || calls[0].Get("RoleArn") != awsRole || !strings.Contains(calls[0].Get("Policy"), "kms:GenerateDataKey") {
			t.Errorf("STS was asked %q, want the session and two probes", calls)
		}

		endpoint.TenantID = "other"
		endpoint.ExternalID = "ulak-of-other"
		borrowed := destinationOf(t, kind, endpoint).Send(t.Context(), awsMessages(`{}`))[0]
		wantResult(t, borrowed, destination.Unavailable, "allows the account "+awsNodeAccount+" with the external id ulak-of-other")
	}
}

func TestAnUnsafeRoleIsNotUsed(t *testing.T) {
	trusting := func(allows func(id string) bool, otherwise string) func(url.Values) string {
		return func(call url.Values) string {
			if call.Get("ExternalId") == awsExternalID || allows(call.Get("ExternalId")) {
				return ""
			}
			return otherwise
		}
	}
	const lax = "can be assumed without your external id"
	noOther := func(string) bool { return false }
	for name, c := range map[string]struct {
		role    string
		trust   func(url.Values) string
		outcome destination.Outcome
		words   string
	}{
		"the node's account": {"arn:aws:iam::" + awsNodeAccount + ":role/admin", awsTrustsOnlyAcme, destination.Unavailable, "own AWS account"},
		"no id":              {awsRole, trusting(func(id string) bool { return id == "" }, "AccessDenied"), destination.Unavailable, lax},
		"any tenant's id": {
			awsRole, trusting(func(id string) bool { return strings.HasPrefix(id, "ulak-") }, "AccessDenied"), destination.Unavailable, lax,
		},
		"a failed probe":    {awsRole, trusting(noOther, "InternalFailure"), destination.Unavailable, "could not be shown"},
		"a throttled probe": {awsRole, trusting(noOther, "Throttling"), destination.Throttled, "could not be shown"},
		"no trust":          {awsRole, func(url.Values) string { return "AccessDenied" }, destination.Unavailable, "could not be assumed"},
	} {
		t.Run(name, func(t *testing.T) {
			(&awsSTS{trust: c.trust, lifetime: time.Hour}).start(t)
			fake := new(awsFake)
			to := destinationOf(t, awsKind(t, "sqs"), awsWithRole(t, "sqs", c.role, fake.ServeHTTP))
			for range 2 {
				result := to.Send(t.Context(), awsMessages(`{}`))[0]
				wantResult(t, result, c.outcome, c.words)
				if shown := result.Detail + string(result.Response); strings.Contains(shown, "name-of-the-node") {
					t.Errorf("the tenant is shown %s", shown)
				}
			}
			if len(fake.calls()) > 0 {
				t.Error("the role was used")
			}
		})
	}
}

func TestARoleNeedsAnExternalIDAndANodeWithAnIdentity(t *testing.T) {
	endpoint := awsWithRole(t, "s3", awsRole, http.NotFound)
	kind := awsKind(t, "s3")
	wantResult(t, destinationOf(t, kind, endpoint).Send(t.Context(), awsMessages(`{}`))[0], destination.Unavailable, "no working AWS identity")
	endpoint.ExternalID = ""
	if _, err := kind.Destination(endpoint); err == nil || !strings.Contains(err.Error(), "no external id") {
		t.Errorf("without an external id: %v", err)
	}
}

func TestASessionIsRenewedBeforeItEndsAndWhenItIsRefused(t *testing.T) {
	echoToken := func(code string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			awsRefuse(w, r, http.StatusBadRequest, code, "you sent "+r.Header.Get("X-Amz-Security-Token"))
		}
	}
	for _, c := range []struct {
		lifetime time.Duration
		code     string
		sessions int
	}{{time.Hour, "Novel", 1}, {time.Minute, "Novel", 2}, {time.Hour, "ExpiredTokenException", 2}} {
		sts := (&awsSTS{trust: awsTrustsOnlyAcme, lifetime: c.lifetime}).start(t)
		to := destinationOf(t, awsKind(t, "sqs"), awsWithRole(t, "sqs", awsRole, echoToken(c.code)))
		for range 2 {
			result := to.Send(t.Context(), awsMessages(`{}`))[0]
			if response := string(result.Response); !strings.HasPrefix(response, c.code) || strings.Contains(response, awsToken) {
				t.Errorf("the response is %q", response)
			}
		}
		if len(sts.calls()) != 3*c.sessions {
			t.Errorf("%+v: STS was asked %d times", c, len(sts.calls()))
		}
	}
}

func TestASlowSTSHoldsUpNoOtherEndpoint(t *testing.T) {
	asked := make(chan struct{})
	noteAsked := sync.OnceFunc(func() { close(asked) })
	(&awsSTS{lifetime: time.Hour, trust: func(call url.Values) string {
		if call.Get("RoleArn") != awsRole {
			noteAsked()
			<-t.Context().Done()
		}
		return awsTrustsOnlyAcme(call)
	}}).start(t)
	kind := awsKind(t, "sqs")
	quick := awsWithRole(t, "sqs", awsRole, new(awsFake).ServeHTTP)
	slow := quick
	slow.Credentials = map[string]string{"roleArn": awsRole + "-slow"}
	stuck := destinationOf(t, kind, slow)

	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	wantResult(t, stuck.Send(ctx, awsMessages(`{}`))[0], destination.TimedOut, "timeout")
	go stuck.Send(t.Context(), awsMessages(`{}`))
	<-asked
	wantResult(t, destinationOf(t, kind, quick).Send(t.Context(), awsMessages(`{}`))[0], destination.Delivered, "")
}

func TestAKeyIsUsedWithoutTheNodesIdentity(t *testing.T) {
	t.Setenv("AWS_ENDPOINT_URL", awsServe(t, func(http.ResponseWriter, *http.Request) { t.Error("the node's own address was called") }))
	t.Setenv("AWS_SESSION_TOKEN", "token-of-the-node")
	for kind := range awsKinds {
		fake := new(awsFake)
		awsSend(t, kind, awsSettingsAt(kind, awsServe(t, fake.ServeHTTP)), awsMessages(`{}`))
		header := fake.calls()[0]
		if !strings.Contains(header.Get("Authorization"), servers.AWSAccessKeyID) || header.Get("X-Amz-Security-Token") != "" {
			t.Errorf("%s sent %q", kind, header)
		}
	}
}

func TestAWSPermissionsNameTheResourceTheNodeAndTheExternalID(t *testing.T) {
	(&awsSTS{}).start(t)
	const bus = "arn:aws:events:us-east-1:111122223333:event-bus/orders"
	for _, c := range []struct {
		kind   string
		config map[string]string
		want   string
	}{
		{"sqs", awsOwnHosts[0].config, `["sqs:SendMessage"],"Resource":"arn:aws:sqs:us-east-1:111122223333:events"`},
		{"sqs", nil, `"arn:aws:sqs:REGION:ACCOUNT_ID:QUEUE_NAME"`},
		{"eventbridge", map[string]string{"eventBus": bus}, `["events:PutEvents","events:DescribeEventBus"],"Resource":"` + bus + `"`},
		{"eventbridge", awsOwnHosts[1].config, `"arn:aws-cn:events:cn-north-1:*:event-bus/default"`},
		{"s3", map[string]string{"bucket": "events", "prefix": "a*"}, `["s3:PutObject"],"Resource":"arn:aws:s3:::events/a${*}/*"`},
		{"s3", nil, `"arn:aws:s3:::BUCKET_NAME/*"`},
	} {
		advisor, _ := awsKind(t, c.kind).(destination.Advisor)
		endpoint := destination.Endpoint{ExternalID: awsExternalID, Settings: destination.Settings{Config: awsSettings(c.config).Config}}
		permissions := advisor.Permissions(t.Context(), endpoint)
		const trust = `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":{"AWS":"arn:aws:iam::` + awsNodeAccount +
			`:root"},"Action":["sts:AssumeRole"],"Condition":{"StringEquals":{"sts:ExternalId":"` + awsExternalID + `"}}}]}`
		for i, want := range []string{c.want, trust} {
			if got := strings.Join(strings.Fields(permissions[i].Text), ""); !strings.Contains(got, want) {
				t.Errorf("got %s\nwant %s", got, want)
			}
		}
	}
}

func TestANodeAssumesARoleWithTheExternalIDThatItMadeForTheTenant(t *testing.T) {
	var first atomic.Pointer[string]
	(&awsSTS{lifetime: time.Hour, trust: func(call url.Values) string {
		id := call.Get("ExternalId")
		first.CompareAndSwap(nil, &id)
		if id != *first.Load() {
			return "AccessDenied"
		}
		return ""
	}}).start(t)
	fake := new(awsFake)
	settings := awsWithRole(t, "sqs", awsRole, fake.ServeHTTP).Settings
	node := harness.Start(t, "--destination=sqs")
	kind := kindUnderTest{name: "sqs"}
	endpoint := kind.addEndpoint(t, node, "acme", settings)
	kind.addEndpoint(t, node, "other", settings)

	node.Publish("acme", "order.paid", `{"key":"acme","n":1}`)
	node.AwaitSettled("acme")
	node.Publish("other", "order.paid", `{"key":"other","n":1}`)
	harness.Eventually(t, "the other tenant's attempt", func() bool { return node.Deliveries("other", "")[0].AttemptCount > 0 })
	if steps := kind.stepsIn(t, endpoint.Secret, fake.received()); !slices.Equal(steps, []step{{"acme", 1}}) {
		t.Errorf("the queue has %v", steps)
	}
	tenant := harness.Decode[json.RawMessage](t, node.Do(http.MethodGet, harness.Tenant("acme"), ""))
	if !strings.Contains(string(tenant), *first.Load()) {
		t.Errorf("STS was shown %s, and the tenant is %s", *first.Load(), tenant)
	}
}
