package ulak

import (
	"context"
	"errors"
	"time"

	httpkind "github.com/ulak-webhooks/ulak/internal/destination/http"
	"github.com/ulak-webhooks/ulak/internal/egress"
	"github.com/ulak-webhooks/ulak/internal/fakenet"
)

// OpenInVirtualTime is Open for a synctest bubble. Deliveries go to the fake network, and background jobs that have
// nothing to do rest for at least shortestRest, since each look at the store takes real time.
func OpenInVirtualTime(ctx context.Context, config Config, fake *fakenet.Network, shortestRest time.Duration) (*Ulak, error) {
	u, profiles, err := openParts(ctx, config)
	if err != nil {
		return nil, err
	}
	limits := u.config.Limits.forCallers()
	u.senders.client.Close()
	u.senders.Network = egress.NewNetwork(egress.Options{
		Allow: config.AllowNetworks, URLLength: limits.URLLength, Descriptors: outboundDescriptors(""), Resolver: fake, Dial: fake.Dial,
	})
	u.senders.client = httpkind.NewClient(u.senders.Network, httpkind.Options{Limits: limits, MaxIdleConnections: u.senders.inFlight})
	u.senders.HTTP = u.senders.client
	if err := u.assemble(ctx, profiles); err != nil {
		return nil, errors.Join(err, u.Close())
	}
	for i, loop := range u.background {
		u.background[i].Interval = max(loop.Interval, shortestRest)
	}
	return u, nil
}
