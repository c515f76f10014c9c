package brokers

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/egress"
	"github.com/ulak-webhooks/ulak/internal/fakenet"
)

// awsPublicAddress is never dialled: the fake network connects to a server on loopback in its place.
const awsPublicAddress = "52.94.0.1"

// awsBehindGuard returns an endpoint that dials through the real guard into a fake network, where handler serves the host.
func awsBehindGuard(t *testing.T, config map[string]string, host string, handler http.Handler) (destination.Endpoint, *fakenet.Network) {
	public, private, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{DNSNames: []string{host}, NotAfter: time.Now().Add(time.Hour)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewUnstartedServer(handler)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: private}}}
	server.StartTLS()
	t.Cleanup(server.Close)

	network := &fakenet.Network{
		Names: map[string][]string{host: {awsPublicAddress}, "inside.example": {"10.0.0.7"}},
		Answer: func(ctx context.Context, _ string) (net.Conn, error) {
			return dialLoopback(ctx, "tcp", server.Listener.Addr().String())
		},
	}
	endpoint := awsEndpoint(awsSettings(config))
	endpoint.Dial = egress.NewNetwork(egress.Options{Resolver: network, Dial: network.Dial}).Dialer(egress.Protocol{})
	endpoint.RootCAs = x509.NewCertPool()
	endpoint.RootCAs.AddCert(server.Certificate())
	return endpoint, network
}

var awsOwnHosts = []struct {
	kind   string
	config map[string]string
	host   string
}{
	{"sqs", map[string]string{"queueUrl": "arn:aws:sqs:us-east-1:111122223333:events"}, "sqs.us-east-1.amazonaws.com"},
	{"eventbridge", map[string]string{"eventBus": "default", "region": " CN-North-1"}, "events.cn-north-1.amazonaws.com.cn"},
	{"s3", map[string]string{"bucket": "s3://events"}, "events.s3.us-east-1.amazonaws.com"},
	{"s3", map[string]string{"bucket": "events.example.com"}, "s3.us-east-1.amazonaws.com"},
	{"s3", map[string]string{"bucket": "events", "region": "auto", "endpoint": "store.example"}, "store.example"},
}

// The environment has a key and an AWS_ENDPOINT_URL, which a tenant's client must not heed.
func TestAWSKindsDialTheHostThatTheyNameThroughTheGuard(t *testing.T) {
	t.Parallel()
	for _, c := range awsOwnHosts {
		t.Run(c.host, func(t *testing.T) {
			endpoint, network := awsBehindGuard(t, c.config, c.host, new(awsFake))
			kind := awsKind(t, c.kind)
			locator, _ := kind.(destination.Locator)
			if location := locator.Locate(endpoint.Config); !slices.Equal(location.Addresses, []string{c.host + ":443"}) || location.Plaintext {
				t.Errorf("the location is %+v", location)
			}
			wantResult(t, destinationOf(t, kind, endpoint).Send(t.Context(), awsMessages(`{}`))[0], destination.Delivered, "")

			network.Move(c.host, "10.0.0.7")
			result := destinationOf(t, awsKind(t, c.kind), endpoint).Send(t.Context(), awsMessages(`{}`))[0]
			wantResult(t, result, destination.Unavailable, "")
			awsWantOnlyPublicDials(t, network)
		})
	}
}

func awsWantOnlyPublicDials(t *testing.T, network *fakenet.Network) {
	t.Helper()
	if dials := slices.Compact(network.Dials()); !slices.Equal(dials, []string{awsPublicAddress + ":443"}) {
		t.Errorf("the dials are %q", dials)
	}
}

func TestAnAWSRedirectIsNeverDialled(t *testing.T) {
	t.Parallel()
	for _, c := range awsOwnHosts {
		for _, status := range []int{http.StatusMovedPermanently, http.StatusTemporaryRedirect, http.StatusPermanentRedirect} {
			endpoint, network := awsBehindGuard(t, c.config, c.host, http.RedirectHandler("https://inside.example/", status))
			guarded := endpoint.Dial
			endpoint.Dial = func(ctx context.Context, protocol, address string) (net.Conn, error) {
				if address != c.host+":443" {
					t.Errorf("%s followed a redirect to %s", c.kind, address)
				}
				return guarded(ctx, protocol, address)
			}
			result := destinationOf(t, awsKind(t, c.kind), endpoint).Send(t.Context(), awsMessages(`{}`))[0]
			wantResult(t, result, destination.Unavailable, "redirect")
			awsWantOnlyPublicDials(t, network)
		}
	}
}

func TestS3NamesTheRegionOfABucketThatIsElsewhere(t *testing.T) {
	t.Parallel()
	url := awsServe(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Amz-Bucket-Region", "eu-west-2")
		awsRefuse(w, r, http.StatusMovedPermanently, "PermanentRedirect", "")
	})
	wantResult(t, awsSend(t, "s3", awsSettingsAt("s3", url), awsMessages(`{}`))[0], destination.Unavailable, "the bucket is in eu-west-2")
}
