package store

import (
	"cmp"
	"maps"
	"slices"

	"github.com/ulak-webhooks/ulak/internal/store/query"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// hostOrKind keeps the kinds of endpoints that have no host apart.
type hostOrKind struct {
	host string
	kind webhook.EndpointKind
}

// troubleGroup is never empty.
type troubleGroup []*troubledEndpoint

func groupTroubles[K comparable](t Troubles, groupOf func(*troubledEndpoint) (key K, wanted bool)) []troubleGroup {
	groups := map[K]troubleGroup{}
	for i := range t {
		if key, wanted := groupOf(&t[i]); wanted {
			groups[key] = append(groups[key], &t[i])
		}
	}
	return slices.Collect(maps.Values(groups))
}

func (g troubleGroup) undelivered() (sum webhook.Undelivered) {
	for _, e := range g {
		sum.Add(e.Undelivered)
	}
	return sum
}

func (g troubleGroup) deliveries() int64 {
	sum := g.undelivered()
	return sum.Pending + sum.DeadLetters
}

func (g troubleGroup) atHost() webhook.HostGroup {
	sum := webhook.HostGroup{Host: g[0].host, Kind: g[0].Kind, EndpointCount: len(g), Undelivered: g.undelivered()}
	tenants := map[webhook.Key]bool{}
	for _, e := range g {
		tenants[e.tenant] = true
		if e.Status != webhook.EndpointActive {
			sum.StoppedCount++
		}
	}
	sum.TenantCount = len(tenants)
	return sum
}

// pageOfLargest orders groups by size, and those of one size by their lowest key, which no two share.
func pageOfLargest[T any](groups []troubleGroup, request PageRequest, size func(troubleGroup) int64, show func(troubleGroup) T,
) (page Page[T], err error) {
	last := query.Mark{Major: query.Never, Minor: query.Never}
	if request.Cursor != "" {
		last, err = query.ParseMark(request.Cursor)
		if err != nil {
			return page, err
		}
	}
	largestFirst := func(a, b query.Mark) int { return cmp.Or(cmp.Compare(b.Major, a.Major), cmp.Compare(b.Minor, a.Minor)) }
	type ranked struct {
		group troubleGroup
		mark  query.Mark
	}
	var rest []ranked
	for _, group := range groups {
		lowest := slices.MinFunc(group, func(a, b *troubledEndpoint) int { return cmp.Compare(a.key, b.key) })
		mark := query.Mark{Major: size(group), Minor: int64(lowest.key)}
		if largestFirst(last, mark) < 0 {
			rest = append(rest, ranked{group, mark})
		}
	}
	slices.SortFunc(rest, func(a, b ranked) int { return largestFirst(a.mark, b.mark) })
	for _, next := range rest[:min(len(rest), request.Limit+1)] {
		page.Add(query.Entry[T]{Item: show(next.group), Cursor: next.mark.Cursor()}, request.Limit)
	}
	return page, nil
}
