package history

import (
	"context"
	"slices"

	"github.com/ulak-webhooks/ulak/internal/store/eventrow"
	"github.com/ulak-webhooks/ulak/internal/store/query"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

func (f Filter) eventColumns() string {
	if f.WithData {
		return eventrow.WithPayload
	}
	return eventrow.WithoutPayload
}

// Events lists the events of the filter's tenant.
func (h *History) Events(ctx context.Context, filter Filter, request query.PageRequest) (query.Page[*webhook.Event], error) {
	s, err := h.newSearch(ctx, filter, request)
	if s == nil {
		return query.Page[*webhook.Event]{}, err
	}
	var q query.Builder
	positions := s.eventPositions(&q, s.pager.Ties("e.pos", "e.pos"), request)
	sql := "SELECT " + filter.eventColumns() + " FROM (" + positions + ") chosen CROSS JOIN ulak.events e" +
		" WHERE e.pos = chosen.pos + 0 AND e.tenant + 0 = " + query.Number(s.tenant) + request.Direction("chosen.pos")
	scan := func(row query.Row) (query.Entry[*webhook.Event], error) {
		event, err := eventrow.Scan(row, filter.TenantID)
		eventrow.HideIfBlocked(event, h.blocked)
		mark := query.Mark{Major: int64(event.Position), Minor: int64(event.Position)}
		return query.Entry[*webhook.Event]{Item: event, Cursor: mark.Cursor(), Bytes: len(event.Data)}, err
	}
	return query.ReadPage(ctx, h.db, request.Limit, scan, sql, q)
}

// eventPositions returns a SELECT of pos for the first events e that pass the filter and one more condition.
func (s *search) eventPositions(q *query.Builder, also string, first query.PageRequest) string {
	if s.EventID != "" {
		// "+ 0" leaves the index on id as the one to use.
		where := query.And(s.ofTenant("e"), s.eventPasses(q), s.inRange("e.pos + 0"), also)
		return "SELECT e.pos FROM ulak.events e WHERE " + where + first.OrderBy("e.pos + 0")
	}
	if s.Scheduled != nil && *s.Scheduled && s.Tag == "" {
		return s.scheduledPositions(q, also, first)
	}
	from, indexed := "ulak.events e", "e"
	conditions := []string{s.onChannel(q), s.scheduledAsWanted(), also}
	if s.Tag != "" {
		from, indexed = "ulak.event_tags g CROSS JOIN ulak.events e", "g"
		// "+ 0" leaves one way to join: from the tag to its event, by position.
		conditions = append(conditions, "g.tag = "+q.Text(s.Tag), "e.pos = g.pos + 0", "e.tenant + 0 = g.tenant + 0")
	}
	position := indexed + ".pos"
	conditions = append(conditions, s.ofTenant(indexed), s.inRange(position))
	var branches []string
	for _, types := range s.typeRanges() {
		where := query.And(typeIn(q, indexed+".type", types), query.And(conditions...))
		branches = append(branches, "SELECT "+position+" AS pos FROM "+from+" WHERE "+where+first.OrderBy(position))
	}
	return union(branches) + first.OrderBy("1")
}

// typeRanges puts each type on its own if an index has it in order. Otherwise one pass checks all of them.
func (s *search) typeRanges() [][]string {
	indexed := s.tenant != 0 || s.Tag == ""
	if !indexed || len(s.Types) == 0 || len(s.Types) > fewTypes || slices.ContainsFunc(s.Types, isFamily) {
		return [][]string{s.Types}
	}
	return slices.Collect(slices.Chunk([]string(s.Types), 1))
}
