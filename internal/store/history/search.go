package history

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/ulak-webhooks/ulak/internal/store/query"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// Where a search starts depends on how many there are of these.
const (
	fewTypes     = 20   // up to this many are each read by their own index range
	FewEndpoints = 50   // likewise
	FewEvents    = 2000 // up to this many are the best start for a search of deliveries, whatever else it asks
)

// search is the reading of one page.
type search struct {
	Filter
	pager  query.Pager
	db     query.Searcher
	tenant webhook.Key // zero across tenants
}

// newSearch returns nil if it can tell that the list is empty.
func (h *History) newSearch(ctx context.Context, filter Filter, request query.PageRequest) (*search, error) {
	pager, err := query.NewPager(request)
	if err != nil {
		return nil, err
	}
	s := &search{Filter: filter, pager: pager, db: h.db}
	if filter.TenantID != "" {
		if filter.TenantID == filter.HiddenTenantID {
			return nil, nil
		}
		s.tenant, err = query.Value[webhook.Key](ctx, h.db, query.TenantKey, filter.TenantID)
		if s.tenant == 0 {
			return nil, err
		}
	}
	if slices.Contains(s.Types, "*") {
		s.Types = nil
	}
	if len(s.Types) == 0 {
		return s, nil
	}
	s.Types, err = s.spellOutFamilies(ctx)
	if len(s.Types) == 0 {
		return nil, err
	}
	return s, nil
}

func isFamily(pattern string) bool { return strings.HasSuffix(pattern, "*") }

// spellOutFamilies replaces the families by the types that they have in history, if those are few. An index gives the
// events of one type in order, but not those of a family.
func (s *search) spellOutFamilies(ctx context.Context) ([]string, error) {
	if len(s.Types) > fewTypes {
		return s.Types, nil
	}
	var types []string
	for _, pattern := range s.Types {
		if !isFamily(pattern) {
			types = append(types, pattern)
			continue
		}
		members, err := s.typesStartingWith(ctx, strings.TrimSuffix(pattern, "*"))
		if err != nil {
			return nil, err
		}
		types = append(types, members...)
	}
	if len(types) > fewTypes {
		return s.Types, nil
	}
	slices.Sort(types)
	return slices.Compact(types), nil
}

// typesStartingWith reads one index entry for each type, and stops once they are more than few.
func (s *search) typesStartingWith(ctx context.Context, prefix string) ([]string, error) {
	var q query.Builder
	// Types are printable ASCII, and are compared byte by byte.
	inFamily := query.And(s.ofTenant("e"), "e.type < "+q.Text(prefix+"\x7f"))
	firstType := func(condition string) string {
		return "(SELECT e.type FROM ulak.events e WHERE " + query.And(condition, inFamily) + " ORDER BY e.type LIMIT 1)"
	}
	return values[string](ctx, s.db, &q, `WITH RECURSIVE member (type) AS (SELECT `+firstType("e.type >= "+q.Text(prefix))+`
		UNION ALL SELECT `+firstType("e.type > member.type")+` FROM member WHERE member.type IS NOT NULL)
		SELECT type FROM member WHERE type IS NOT NULL LIMIT `+query.Number(fewTypes+1))
}

func (s *search) ofTenant(table string) string {
	if s.tenant == 0 {
		return "TRUE"
	}
	return table + ".tenant = " + query.Number(s.tenant)
}

// inRange is the condition that the position in column can be on the page, and is of the period.
func (s *search) inRange(column string) string {
	lowest, highest := s.pager.Range()
	return s.Period.Within(column, lowest, highest)
}

// typeIn is the condition that column holds a type which a subscription to the patterns would get.
func typeIn(q *query.Builder, column string, patterns []string) string {
	if len(patterns) == 0 {
		return "TRUE"
	}
	choices := make([]string, len(patterns))
	for i, pattern := range patterns {
		if isFamily(pattern) {
			prefix := strings.TrimSuffix(pattern, "*")
			choices[i] = "substr(" + column + ", 1, " + query.Number(len(prefix)) + ") = " + q.Text(prefix)
		} else {
			choices[i] = column + " = " + q.Text(pattern)
		}
	}
	return query.Or(choices...)
}

// onChannel is the condition that an event e has the filter's channel in its JSON list. LIKE ignores letter case on
// SQLite, and the two databases share no other way to search text.
func (s *search) onChannel(q *query.Builder) string {
	if s.Channel == "" {
		return "TRUE"
	}
	quoted, _ := json.Marshal(s.Channel) // a string always has a JSON form
	const afterCommas = "(',' || substr(e.channels, 2))"
	return "replace(" + afterCommas + ", " + q.Text(","+string(quoted)) + ", '') <> " + afterCommas
}

// eventPasses checks an event e that was found some other way, except for its time.
func (s *search) eventPasses(q *query.Builder) string {
	conditions := query.And(typeIn(q, "e.type", s.Types), s.onChannel(q), s.scheduledAsWanted())
	if s.Tag != "" {
		conditions += " AND (SELECT TRUE FROM ulak.event_tags x WHERE x.pos = e.pos AND x.tenant + 0 = e.tenant" +
			" AND x.tag || '' = " + q.Text(s.Tag) + ")"
	}
	if s.EventID != "" {
		conditions += " AND e.id = " + q.Text(s.EventID)
	}
	return conditions
}

// endpointPasses checks an endpoint p.
func (s *search) endpointPasses(q *query.Builder) string {
	conditions := []string{s.ofTenant("p")}
	if s.EndpointID != "" {
		conditions = append(conditions, "p.id = "+q.Text(s.EndpointID))
	}
	if s.Endpoint != 0 {
		conditions = append(conditions, "p.key = "+query.Number(s.Endpoint))
	}
	return query.And(conditions...)
}

// union joins SELECTs that each have their own order and limit.
func union(branches []string) string {
	return "SELECT * FROM (" + strings.Join(branches, ") branch UNION ALL SELECT * FROM (") + ") branch"
}

// values runs a search whose result has one column. It takes the builder by pointer, since sql may add to it.
func values[T any](ctx context.Context, db query.Searcher, q *query.Builder, sql string) ([]T, error) {
	rows, err := db.Search(ctx, sql, q.Args...)
	if err != nil {
		return nil, err
	}
	return query.Collect(rows, query.ScanValue[T])
}
