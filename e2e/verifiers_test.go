package e2e

import (
	"bytes"
	"net/http"
	"testing"

	"github.com/google/go-github/v93/github"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	stripe "github.com/stripe/stripe-go/v85/webhook"
	svix "github.com/svix/svix-webhooks/go"

	"github.com/ulak-webhooks/ulak/e2e/harness"
)

type verifier func(request harness.Request, secret string) error

func verifyAsStandardWebhooks(request harness.Request, secret string) error {
	library, err := standardwebhooks.NewWebhook(secret)
	if err != nil {
		return err
	}
	return library.Verify(request.Body, request.Header)
}

func verifyAsSvix(request harness.Request, secret string) error {
	library, err := svix.NewWebhook(secret)
	if err != nil {
		return err
	}
	return library.Verify(request.Body, request.Header)
}

func verifyAsStripe(request harness.Request, secret string) error {
	return stripe.ValidatePayload(request.Body, request.Header.Get("Stripe-Signature"), secret)
}

func verifyAsGitHub(request harness.Request, secret string) error {
	_, err := github.ValidatePayloadFromBody(request.Header.Get("Content-Type"), bytes.NewReader(request.Body),
		request.Header.Get(github.SHA256SignatureHeader), []byte(secret))
	return err
}

func TestOtherPeoplesVerifiers(t *testing.T) {
	const data = `{"z":1042, "a":"<b>&é İıŞğ 🎉","i":9007199254740993}`
	for _, c := range []struct {
		library, profile string
		verify           verifier
		oneSignature     bool
	}{
		{"Standard Webhooks", "standard", verifyAsStandardWebhooks, false},
		{"Standard Webhooks", "svix", verifyAsStandardWebhooks, false},
		{"Svix", "svix", verifyAsSvix, false},
		{"Svix", "standard", verifyAsSvix, false},
		{"Stripe", "stripe", verifyAsStripe, false},
		{"GitHub", "github", verifyAsGitHub, true},
	} {
		t.Run(c.library+" reads "+c.profile, func(t *testing.T) {
			node, receiver := harness.Start(t, "--profile="+c.profile), harness.NewReceiver(t, nil)
			endpoint := node.CreateEndpoint("acme", receiver.URL)
			path := harness.Tenant("acme") + "/endpoints/" + endpoint.ID

			send := func() harness.Request {
				earlier := len(receiver.Requests())
				node.Publish("acme", "order.paid", data)
				request := receiver.Await(earlier + 1)[earlier]
				if !bytes.Contains(request.Body, []byte(data)) {
					t.Fatalf("the body %s does not hold the data as it was published", request.Body)
				}
				return request
			}
			expect := func(when string, request harness.Request, secret string, accepted bool) {
				t.Helper()
				if err := c.verify(request, secret); (err == nil) != accepted {
					t.Errorf("%s: the verifier says %v, want accepted = %t", when, err, accepted)
				}
				request.Body = bytes.Replace(request.Body, []byte(`"z":1042`), []byte(`"z":1043`), 1)
				if c.verify(request, secret) == nil {
					t.Errorf("%s: a changed body was accepted", when)
				}
			}

			expect("before a rotation", send(), endpoint.Secret, true)

			rotated := harness.Decode[harness.Endpoint](t, node.Do(http.MethodPost, path+"/rotate-secret", `{"overlap":"1h"}`))
			during := send()
			expect("the old secret during the overlap", during, endpoint.Secret, true)
			expect("the new secret during the overlap", during, rotated.Secret, !c.oneSignature)

			node.Do(http.MethodDelete, path+"/previous-secret", "")
			after := send()
			expect("the old secret after the overlap", after, endpoint.Secret, false)
			expect("the new secret after the overlap", after, rotated.Secret, true)
		})
	}
}
