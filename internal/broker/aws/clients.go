package aws

import (
	"context"
	"errors"
	"slices"

	sdk "github.com/aws/aws-sdk-go-v2/aws"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/destination/clientcache"
)

// Clients holds the clients and the role sessions of one kind. API is the SDK's client for its service.
type Clients[API any] struct {
	service Service
	cache   *clientcache.Cache[cached[API]]
	roles   *roles
	stop    context.CancelFunc
}

type cached[API any] struct {
	api       API
	transport transport
}

// NewClients returns an empty set.
func NewClients[API any](service Service) *Clients[API] {
	lifetime, stop := context.WithCancel(context.Background())
	return &Clients[API]{
		service: service,
		cache:   clientcache.New(func(client cached[API]) { client.transport.pool.CloseIdleConnections() }),
		roles:   &roles{node: node{lifetime: lifetime}, sessionPolicy: service.sessionPolicy(), sessions: map[grant]sdk.Credentials{}},
		stop:    stop,
	}
}

// Close ends the calls to STS, and closes the connections.
func (c *Clients[API]) Close() {
	c.stop()
	c.cache.Close()
}

// Target is one queue, bus or bucket.
type Target[API any] interface {
	// NewAPI makes the SDK's client from these parts and nothing else, with no retries. It must not read the environment.
	NewAPI(client sdk.HTTPClient, credentials sdk.CredentialsProvider) API
	// Send is destination.Destination's.
	Send(ctx context.Context, api API, caller Caller, messages []destination.Message) []destination.Result
}

// Caller is one endpoint's use of a service. It puts the service's errors into words.
type Caller struct {
	service Service
	region  string
	login   login
	role    grant
	roles   *roles
}

// Retrieve makes a Caller the SDK's source of credentials.
func (c Caller) Retrieve(ctx context.Context) (sdk.Credentials, error) {
	if c.login.roleARN != "" {
		return c.roles.session(ctx, c.role)
	}
	return sdk.Credentials{AccessKeyID: c.login.keyID, SecretAccessKey: c.login.secret}, nil
}

// Destination returns what sends an endpoint's messages to a target at the place.
func (c *Clients[API]) Destination(endpoint destination.Endpoint, place Place, target Target[API]) (destination.Destination, error) {
	given, err := c.service.readLogin(endpoint.Credentials, place)
	if err != nil {
		return nil, err
	}
	if endpoint.Dial == nil {
		return nil, errors.New("the endpoint has no dialer") // net/http would use its own, which has no guard
	}
	if given.roleARN != "" && endpoint.ExternalID == "" {
		return nil, errors.New("the tenant has no external id, without which no role is assumed; give the endpoint an access key")
	}
	role := grant{roleARN: given.roleARN, account: given.roleAccount, externalID: endpoint.ExternalID}
	caller := Caller{service: c.service, region: place.Region, login: given, role: role, roles: c.roles}
	return &sender[API]{cache: c.cache, key: clientcache.KeyOf(endpoint), endpoint: endpoint, target: target, caller: caller}, nil
}

type sender[API any] struct {
	cache    *clientcache.Cache[cached[API]]
	key      clientcache.Key
	endpoint destination.Endpoint
	target   Target[API]
	caller   Caller
}

func (s *sender[API]) Send(ctx context.Context, messages []destination.Message) []destination.Result {
	client, release, err := s.cache.Use(s.key, func() (cached[API], error) {
		guarded := newTransport(s.endpoint)
		return cached[API]{api: s.target.NewAPI(guarded, s.caller), transport: guarded}, nil
	})
	if err != nil {
		return ForAll(messages, held(err.Error()).result)
	}
	defer release()
	return s.target.Send(ctx, client.api, s.caller, messages)
}

// ForAll gives every message the same result.
func ForAll(messages []destination.Message, result destination.Result) []destination.Result {
	return slices.Repeat([]destination.Result{result}, len(messages))
}
