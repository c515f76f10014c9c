package aws

import (
	"context"
	"errors"
	"slices"

	sdk "github.com/aws/aws-sdk-go-v2/aws"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/destination/clientcache"
)

// Kind is a destination.Kind and Locator but for Describe. It holds the clients and the role sessions. API is the SDK's
// client for its service.
type Kind[API any] struct {
	service Service
	read    func(config map[string]string) (Target[API], error)
	cache   *clientcache.Cache[cached[API]]
	roles   *roles
	stop    context.CancelFunc
}

type cached[API any] struct {
	api       API
	transport transport
}

// NewKind takes the function that reads an endpoint's config.
func NewKind[API any, T Target[API]](service Service, read func(config map[string]string) (T, error)) *Kind[API] {
	lifetime, stop := context.WithCancel(context.Background())
	return &Kind[API]{
		service: service,
		read:    func(config map[string]string) (Target[API], error) { return read(config) },
		cache:   clientcache.New(func(client cached[API]) { client.transport.pool.CloseIdleConnections() }),
		roles:   &roles{node: node{lifetime: lifetime}, sessionPolicy: service.sessionPolicy(), sessions: map[grant]sdk.Credentials{}},
		stop:    stop,
	}
}

// Close ends the calls to STS, and closes the connections.
func (k *Kind[API]) Close() error {
	k.stop()
	k.cache.Close()
	return nil
}

// Check judges the config, and then the key or role.
func (k *Kind[API]) Check(settings destination.Settings) error {
	target, err := k.read(settings.Config)
	if err != nil {
		return err
	}
	_, err = k.service.readLogin(settings.Credentials, target.Place())
	return err
}

// Locate returns nothing for a config that Check refuses.
func (k *Kind[API]) Locate(config map[string]string) destination.Location {
	target, err := k.read(config)
	if err != nil {
		return destination.Location{}
	}
	return target.Location()
}

// Target is one queue, bus or bucket.
type Target[API any] interface {
	Place() Place
	Location() destination.Location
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

// Destination returns what sends an endpoint's messages.
func (k *Kind[API]) Destination(endpoint destination.Endpoint) (destination.Destination, error) {
	target, err := k.read(endpoint.Config)
	if err != nil {
		return nil, err
	}
	place := target.Place()
	given, err := k.service.readLogin(endpoint.Credentials, place)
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
	caller := Caller{service: k.service, region: place.Region, login: given, role: role, roles: k.roles}
	return &sender[API]{cache: k.cache, key: clientcache.KeyOf(endpoint), endpoint: endpoint, target: target, caller: caller}, nil
}

type sender[API any] struct {
	cache    *clientcache.Cache[cached[API]]
	key      clientcache.Key
	endpoint destination.Endpoint
	target   Target[API]
	caller   Caller
}

func (s *sender[API]) Send(ctx context.Context, messages []destination.Message) []destination.Result {
	client, release, err := s.cache.Use(s.key, func() cached[API] {
		guarded := newTransport(s.endpoint)
		return cached[API]{api: s.target.NewAPI(guarded, s.caller), transport: guarded}
	})
	if err != nil {
		return slices.Repeat([]destination.Result{held(err.Error()).result}, len(messages))
	}
	defer release()
	return s.target.Send(ctx, client.api, s.caller, messages)
}
