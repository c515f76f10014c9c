package egress

import (
	"context"
	"net/netip"

	"golang.org/x/sync/errgroup"
)

const lookupsAtOnce = 64

// LookUp resolves the names in many URLs, each name once and several at a time. The rules that it returns judge those
// URLs by the answers, without waiting.
func (r URLRules) LookUp(ctx context.Context, urls []string) URLRules {
	known := knownNames{}
	var lookups errgroup.Group
	lookups.SetLimit(lookupsAtOnce)
	for _, raw := range urls {
		t, _, err := r.parse(raw)
		if err != nil || known[t.host.name] != nil || t.host.isLocal() && len(r.guard.allow) == 0 {
			continue
		}
		addrs := new([]netip.Addr)
		known[t.host.name] = addrs
		lookups.Go(func() error {
			ctx, cancel := context.WithTimeout(ctx, saveLookupTimeout)
			defer cancel()
			*addrs, _ = r.guard.resolve(ctx, t.host) // a name need not resolve to be saved
			return nil
		})
	}
	_ = lookups.Wait()
	return URLRules{guard: &guard{allow: r.guard.allow, resolver: known}, maxURLLength: r.maxURLLength}
}

// knownNames is a Resolver that has its answers already.
type knownNames map[string]*[]netip.Addr

func (k knownNames) LookupNetIP(_ context.Context, _, host string) ([]netip.Addr, error) {
	if addrs := k[host]; addrs != nil {
		return *addrs, nil
	}
	return nil, nil
}
