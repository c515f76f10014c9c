package history

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/ulak-webhooks/ulak/internal/store/eventrow"
	"github.com/ulak-webhooks/ulak/internal/store/query"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// fewTagNames is the most names, such as "order:", under which the indexes are asked for a tag's value.
const fewTagNames = 40

// tenantOfEvent is the id of the tenant of an event e, or NULL if that has been deleted.
const tenantOfEvent = `(SELECT t.id FROM ulak.tenants t WHERE t.key = e.tenant AND t.deleted_at + 0 = 0)`

// foundColumns are what scanFound reads.
const foundColumns = eventrow.WithoutPayload + `, e.tenant, ` + tenantOfEvent

// Hit is a found event with its place in history. Tenants can share a position, so their keys break ties.
type Hit struct {
	webhook.Found
	Mark query.Mark
}

func (h *History) scanFound(row query.Row, match webhook.Match) (Hit, error) {
	hit := Hit{Found: webhook.Found{Match: match}}
	var tenantID string
	event, err := eventrow.Scan(row, "", &hit.Mark.Minor, &tenantID)
	event.TenantID = tenantID
	eventrow.HideIfBlocked(event, h.blocked)
	hit.Event, hit.Mark.Major = event, int64(event.Position)
	return hit, err
}

// isWanted checks an event e that was found by some index against the whole filter, and leaves the planner no other index.
func (s *search) isWanted(q *query.Builder) string {
	unindexed := *s
	unindexed.Types = nil
	conditions := []string{unindexed.eventPasses(q), typeIn(q, "(e.type || '')", s.Types), s.inRange("e.pos + 0")}
	if s.tenant != 0 {
		return query.And(append(conditions, "e.tenant + 0 = "+query.Number(s.tenant))...)
	}
	// The comparison also fails for the NULL of a deleted tenant.
	return query.And(append(conditions, tenantOfEvent+" <> "+q.Text(s.HiddenTenantID))...)
}

// Named returns, newest first, the events that the term names exactly: by id, a delivery's id or an idempotency key.
// A tenant has only a few of them. otherIDs are ids that the caller has derived from the term.
func (h *History) Named(ctx context.Context, filter Filter, term *Term, otherIDs ...string) ([]Hit, error) {
	s, err := h.newSearch(ctx, filter, query.PageRequest{})
	if s == nil {
		return nil, err
	}
	var q query.Builder
	var branches []string
	add := func(match webhook.Match, from, where string) {
		branches = append(branches, "SELECT "+foundColumns+", '"+string(match)+"' FROM "+from+" WHERE "+query.And(where, s.isWanted(&q)))
	}
	ofTenant := "t.deleted_at = 0"
	if s.tenant != 0 {
		ofTenant = "t.key = " + query.Number(s.tenant)
	}
	for _, id := range slices.Concat(term.spellings, otherIDs) {
		if webhook.CheckID("id", id) == nil {
			add(webhook.MatchID, "ulak.events e", query.And("e.id = "+q.Text(id), s.ofTenant("e")))
		}
	}
	for _, spelling := range term.spellings {
		if ref, isDelivery := webhook.ParseDeliveryID(spelling); isDelivery {
			ref, err := CurrentRef(ctx, h.db, ref)
			if err != nil {
				return nil, err
			}
			add(webhook.MatchDelivery, "ulak.events e", hasDelivery(ref))
		}
		// Keys are indexed by tenant. The LIMIT keeps a planner from reading all of them instead of one for each tenant.
		keyed := `(SELECT t.key AS tenant, (SELECT k.event_id FROM ulak.idempotency_keys k
			WHERE k.tenant = t.key AND k.key = ` + q.Text(spelling) + `) AS id FROM ulak.tenants t WHERE ` + ofTenant + `)`
		positions := `(SELECT keyed.tenant, (SELECT own.pos FROM ulak.events own WHERE own.id = keyed.id AND own.tenant = keyed.tenant) AS pos
			FROM ` + keyed + ` keyed WHERE keyed.id IS NOT NULL LIMIT ` + query.Number(mostKeyed) + `)`
		add(webhook.MatchKey, positions+" chosen CROSS JOIN ulak.events e", "e.pos = chosen.pos AND e.tenant + 0 = chosen.tenant")
	}
	rows, err := h.db.Search(ctx, strings.Join(branches, " UNION ALL "), q.Args...)
	if err != nil {
		return nil, err
	}
	hits, err := query.Collect(rows, func(row query.Row) (Hit, error) {
		var match string
		hit, err := h.scanFound(withColumn{row, &match}, "")
		hit.Match = webhook.Match(match)
		return hit, err
	})
	slices.SortStableFunc(hits, func(a, b Hit) int { return CompareMarks(b.Mark, a.Mark) })
	return slices.CompactFunc(hits, func(a, b Hit) bool { return a.Mark == b.Mark }), err
}

// mostKeyed bounds the tenants that an index gives for one idempotency key. The scan finds the others.
const mostKeyed = 250

// CompareMarks orders places in history, oldest first.
func CompareMarks(a, b query.Mark) int {
	return cmp.Or(cmp.Compare(a.Major, b.Major), cmp.Compare(a.Minor, b.Minor))
}

// withColumn is a row with one more column than its reader knows of.
type withColumn struct {
	row  query.Row
	last *string
}

func (w withColumn) Scan(destinations ...any) error {
	return w.row.Scan(append(destinations, w.last)...)
}

// hasDelivery is the condition that e is the event of a delivery that exists.
func hasDelivery(ref webhook.DeliveryRef) string {
	position, endpoint := query.Number(ref.Position), query.Number(ref.Endpoint)
	in := func(table string) string {
		return "EXISTS (SELECT 1 FROM ulak." + table + " d WHERE d.pos = " + position + " AND d.endpoint = " + endpoint + ")"
	}
	return query.And("e.pos = "+position, "e.tenant + 0 = (SELECT p.tenant FROM ulak.endpoints p WHERE p.key = "+endpoint+")",
		query.Or(in("queue"), in("outcomes"), in("scheduled_deliveries")))
}

// TagNames returns the distinct starts of tags, up to and including their first colon. It reads one index entry for
// each name and for each tag without one, and gives up if those are more than few.
func (h *History) TagNames(ctx context.Context, tenantID string) (names []string, complete bool, err error) {
	s, err := h.newSearch(ctx, Filter{TenantID: tenantID}, query.PageRequest{})
	if s == nil {
		return nil, false, err
	}
	firstFrom := func(bound string) string {
		return "(SELECT g.tag FROM ulak.event_tags g WHERE " + query.And(s.ofTenant("g"), "g.tag >= "+bound) + " ORDER BY g.tag LIMIT 1)"
	}
	// The databases share no function that finds a character, but trimming all others from the left stops at the colon.
	const fromColon = "ltrim(seen.tag, replace(seen.tag, ':', ''))"
	// A semicolon sorts right after a colon, and a space before all else that a tag can hold.
	const next = "CASE WHEN " + fromColon + " = '' THEN seen.tag || ' ' " +
		"ELSE substr(seen.tag, 1, length(seen.tag) - length(" + fromColon + ")) || ';' END"
	tags, err := values[string](ctx, h.db, &query.Builder{}, `WITH RECURSIVE seen (tag) AS (SELECT `+firstFrom("''")+`
		UNION ALL SELECT `+firstFrom(next)+` FROM seen WHERE seen.tag IS NOT NULL)
		SELECT tag FROM seen WHERE tag IS NOT NULL LIMIT `+query.Number(fewTagNames+1))
	for _, tag := range tags {
		if name, _, hasName := strings.Cut(tag, ":"); hasName {
			names = append(names, name+":")
		}
	}
	return names, len(tags) <= fewTagNames, err
}

// isIndexedTag reports whether Tagged gives the events that have this tag.
func (t *Term) isIndexedTag(tag string, byValue bool) bool {
	_, value, _ := strings.Cut(tag, ":")
	return slices.Contains(t.spellings, tag) || byValue && slices.Contains(t.spellings, value)
}

// Tagged lists the events whose tag is the term, or is the term after one of the names.
func (h *History) Tagged(ctx context.Context, filter Filter, term *Term, names []string, request query.PageRequest,
) (page query.Page[Hit], err error) {
	s, err := h.newSearch(ctx, filter, request)
	if s == nil {
		return page, err
	}
	var q query.Builder
	var candidates []string
	for _, name := range append([]string{""}, names...) {
		for _, spelling := range term.spellings {
			candidates = append(candidates, "("+q.Text(name+spelling)+")")
		}
	}
	tags, err := values[string](ctx, h.db, &q, `SELECT w.column1 FROM (VALUES `+strings.Join(candidates, ", ")+`) w
		WHERE (SELECT g.tag FROM ulak.event_tags g WHERE `+s.ofTenant("g")+` AND g.tag >= w.column1 ORDER BY g.tag LIMIT 1) = w.column1`)
	if len(tags) == 0 {
		return page, err
	}
	q = query.Builder{}
	var branches, carriers []string
	for _, tag := range tags {
		tagged := search{Filter: Filter{Tag: tag, Period: s.Period}, pager: s.pager, tenant: s.tenant}
		branches = append(branches, tagged.eventPositions(&q, s.isOnPage(&q), request))
		carriers = append(carriers, tagged.eventPasses(&q))
	}
	return h.hitsAt(ctx, s, &q, union(branches), query.Or(carriers...), webhook.MatchTag)
}

// EventsAcross is Events for a filter that may name no tenant.
func (h *History) EventsAcross(ctx context.Context, filter Filter, request query.PageRequest) (query.Page[Hit], error) {
	s, err := h.newSearch(ctx, filter, request)
	if s == nil {
		return query.Page[Hit]{}, err
	}
	var q query.Builder
	return h.hitsAt(ctx, s, &q, s.eventPositions(&q, s.isOnPage(&q), request), "TRUE", "")
}

func (s *search) isOnPage(q *query.Builder) string {
	return query.And(s.isWanted(q), s.pager.Ties("e.pos", "e.tenant"))
}

// hitsAt reads a page of the events at some positions. Another tenant's may be there too, so each is checked again.
func (h *History) hitsAt(ctx context.Context, s *search, q *query.Builder, positions, also string, match webhook.Match,
) (query.Page[Hit], error) {
	sql := "SELECT " + foundColumns + " FROM (SELECT DISTINCT pos FROM (" + positions + ") listed) chosen CROSS JOIN ulak.events e" +
		" WHERE " + query.And("e.pos = chosen.pos + 0", s.isOnPage(q), also) + s.pager.OrderBy("chosen.pos", "e.tenant")
	scan := func(row query.Row) (query.Entry[Hit], error) {
		hit, err := h.scanFound(row, match)
		return query.Entry[Hit]{Item: hit, Cursor: hit.Mark.Cursor()}, err
	}
	return query.ReadPage(ctx, h.db, s.pager.Limit, scan, sql, *q)
}
