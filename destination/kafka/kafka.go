// Package kafka delivers events to a tenant's Kafka topic. List New() in ulak.Config.Destinations.
//
// Each event is one record: the signed body is its value, the signature is in its headers, and the ordering key is its key.
package kafka

import (
	"context"
	"slices"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/destination/clientcache"
)

// New returns the kind "kafka". It is also a destination.Locator and a destination.Advisor.
func New() destination.Kind {
	return &kind{clusters: clientcache.New((*cluster).close)}
}

type kind struct {
	clusters *clientcache.Cache[*cluster]
}

func (*kind) Check(settings destination.Settings) error {
	_, err := readSettings(settings)
	return err
}

func (*kind) Locate(config map[string]string) destination.Location {
	read, _ := readConfig(config)
	return destination.Location{Addresses: read.seeds, Name: read.topic, Plaintext: !read.tls}
}

func (k *kind) Destination(endpoint destination.Endpoint) (destination.Destination, error) {
	read, err := readSettings(endpoint.Settings)
	if err != nil {
		return nil, err
	}
	return &sender{clusters: k.clusters, endpoint: endpoint, settings: read}, nil
}

func (k *kind) Close() error {
	k.clusters.Close()
	return nil
}

type sender struct {
	clusters *clientcache.Cache[*cluster]
	endpoint destination.Endpoint
	settings settings
}

func (s *sender) Send(ctx context.Context, messages []destination.Message) []destination.Result {
	to, release, err := s.clusters.Use(clientcache.KeyOf(s.endpoint), func() *cluster { return newCluster(s.endpoint, s.settings) })
	if err != nil {
		return slices.Repeat([]destination.Result{destination.Unreached(err)}, len(messages))
	}
	defer release()
	return to.produce(ctx, messages)
}
