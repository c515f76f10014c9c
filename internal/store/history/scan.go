package history

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak/internal/store/eventrow"
	"github.com/ulak-webhooks/ulak/internal/store/query"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// A slice is what a scan reads in one turn: a few milliseconds' work.
const (
	SliceEvents = 500
	sliceBytes  = 4 << 20
	// A payload over this is read by a query of its own, so that a slice can end early without having fetched the rest.
	largePayload = 16 << 10
)

// Scan is a search of every event for a term, newest first.
type Scan struct {
	Filter Filter
	Term   *Term

	// What the indexes have given is left out.
	Named       []Hit
	TagsByValue bool // Tagged was given every name
}

// Slice is what one step of a scan has found.
type Slice struct {
	Hits    []Hit
	Next    string    // empty if the scan has reached the oldest event
	Reached time.Time // when the last event that was looked at was accepted
}

// scanned is an event that matches, or whose payload has yet to be read.
type scanned struct {
	mark       query.Mark
	acceptedAt time.Time
	match      webhook.Match
	unreadSize int64
}

// ScanSlice looks at the next few events. It stops early at the request's limit.
func (h *History) ScanSlice(ctx context.Context, scan Scan, request query.PageRequest) (slice Slice, err error) {
	s, err := h.newSearch(ctx, scan.Filter, request)
	if s == nil {
		return slice, err
	}
	candidates, last, more, err := h.readSlice(ctx, s, scan)
	if err != nil {
		return slice, err
	}
	var matches []scanned
	var read int64
	for i, candidate := range candidates {
		if candidate.unreadSize > 0 {
			read += candidate.unreadSize
			candidate.match, err = h.matchLarge(ctx, scan.Term, candidate.mark)
			if err != nil {
				return slice, err
			}
		}
		if candidate.match != "" {
			matches = append(matches, candidate)
		}
		if len(matches) == request.Limit || read >= sliceBytes {
			more = more || candidates[i].mark != last.mark
			last = candidate
			break
		}
	}
	slice.Reached = last.acceptedAt
	if more {
		slice.Next = last.mark.Cursor()
	}
	slice.Hits, err = h.readMatches(ctx, s, matches)
	return slice, err
}

// sliceSQL follows one index. Of the filter it applies only what that index has, so that it reads no more rows than it returns.
func (s *search) sliceSQL(q *query.Builder) string {
	from, indexed := "ulak.events e", "e"
	var conditions []string
	if s.Tag != "" {
		from, indexed = "ulak.event_tags g CROSS JOIN ulak.events e", "g"
		conditions = append(conditions, "g.tag = "+q.Text(s.Tag), "e.pos = g.pos + 0", "e.tenant + 0 = g.tenant + 0")
	} else if len(s.Types) == 1 && !isFamily(s.Types[0]) {
		conditions = append(conditions, "e.type = "+q.Text(s.Types[0]))
	}
	order := []string{indexed + ".pos"}
	if s.tenant == 0 {
		order = append(order, indexed+".tenant")
	}
	conditions = append(conditions, s.ofTenant(indexed), s.inRange(indexed+".pos"), s.pager.Ties("e.pos", "e.tenant"))
	// Each column costs more than the bytes in it, so the texts come as one. None of them can hold a line feed.
	const texts = "concat_ws('\n', e.id, e.alias, e.type, e.tags, " +
		"(SELECT k.key FROM ulak.idempotency_keys k WHERE k.pos = e.pos AND k.tenant + 0 = e.tenant))"
	return `SELECT e.pos, e.tenant, e.accepted_at, ` + texts + `, ` + eventrow.StoredPayloadUpTo(largePayload) + `
		FROM ` + from + ` WHERE ` + query.And(conditions...) + s.pager.Direction(order...) + ` LIMIT ` + query.Number(SliceEvents)
}

func (h *History) readSlice(ctx context.Context, s *search, scan Scan) (candidates []scanned, last scanned, more bool, err error) {
	var q query.Builder
	sql := s.sliceSQL(&q)
	rows, err := h.db.Search(ctx, sql, q.Args...)
	if err != nil {
		return nil, last, false, err
	}
	defer rows.Close()
	var (
		row      sliceRow
		texts    string
		expanded []byte
		count    int
	)
	destinations := []any{&row.mark.Major, &row.mark.Minor, &row.acceptedAt, &texts, &row.stored, &row.size}
	for rows.Next() {
		if err := rows.Scan(destinations...); err != nil {
			return nil, last, false, err
		}
		count++
		row.setTexts(texts)
		last = scanned{mark: row.mark, acceptedAt: query.FromMicros(cmp.Or(row.acceptedAt, row.mark.Major))}
		if len(s.Types) > 0 && !s.Types.Matches(row.eventType) {
			continue
		}
		candidate := last
		tags := row.tagList()
		candidate.match = row.matchNames(scan.Term, tags)
		switch {
		case candidate.match != "" || h.blocked.Blocks(row.eventType) != "":
		case row.size > largePayload:
			candidate.unreadSize = row.size
		default:
			var data []byte
			data, expanded = eventrow.PeekPayload(expanded, row.stored, row.size)
			if scan.Term.inData(data) {
				candidate.match = webhook.MatchData
			}
		}
		if (candidate.match != "" || candidate.unreadSize > 0) && !scan.hasGiven(row.mark, tags) {
			candidates = append(candidates, candidate)
		}
	}
	return candidates, last, count == SliceEvents, rows.Err()
}

type sliceRow struct {
	mark                            query.Mark
	acceptedAt, size                int64
	id, alias, eventType, tags, key string
	stored                          borrowed
}

// borrowed is a column's bytes without the copy that a []byte gets. They are valid until the next row.
type borrowed []byte

// Scan implements sql.Scanner.
func (b *borrowed) Scan(value any) error {
	*b, _ = value.([]byte) // or else NULL
	return nil
}

func (r *sliceRow) setTexts(lines string) {
	r.id, lines, _ = strings.Cut(lines, "\n")
	r.alias, lines, _ = strings.Cut(lines, "\n")
	r.eventType, lines, _ = strings.Cut(lines, "\n")
	r.tags, r.key, _ = strings.Cut(lines, "\n")
}

// tagList decodes the JSON list of tags, without a decoder if nothing in it is escaped.
func (r *sliceRow) tagList() (tags []string) {
	if r.tags == "" {
		return nil
	}
	if !strings.Contains(r.tags, `\`) {
		return strings.Split(strings.TrimSuffix(strings.TrimPrefix(r.tags, `["`), `"]`), `","`)
	}
	_ = query.JSON(&tags).Scan(r.tags) // the store wrote it
	return tags
}

func (r *sliceRow) matchNames(term *Term, tags []string) webhook.Match {
	switch {
	case term.Is(r.id) || term.Is(r.alias):
		return webhook.MatchID
	case term.Is(r.key):
		return webhook.MatchKey
	case term.IsTag(tags):
		return webhook.MatchTag
	}
	return ""
}

func (scan Scan) hasGiven(mark query.Mark, tags []string) bool {
	isIndexed := func(tag string) bool { return scan.Term.isIndexedTag(tag, scan.TagsByValue) }
	return HasMark(scan.Named, mark) || slices.ContainsFunc(tags, isIndexed)
}

// HasMark reports whether one of the hits, which are newest first, is at a place.
func HasMark(hits []Hit, mark query.Mark) bool {
	_, found := slices.BinarySearchFunc(hits, mark, func(hit Hit, mark query.Mark) int { return CompareMarks(mark, hit.Mark) })
	return found
}

func (h *History) matchLarge(ctx context.Context, term *Term, mark query.Mark) (webhook.Match, error) {
	data, _, err := query.One(ctx, h.db, func(row query.Row) ([]byte, error) {
		var stored []byte
		var expandedSize int64
		err := row.Scan(&stored, &expandedSize)
		data, _ := eventrow.PeekPayload(nil, stored, expandedSize)
		return data, err
	}, `SELECT `+eventrow.StoredPayload+` FROM ulak.events e WHERE e.pos = $1 AND e.tenant + 0 = $2`, mark.Major, mark.Minor)
	if err != nil || !term.inData(data) {
		return "", err
	}
	return webhook.MatchData, nil
}

// readMatches reads the rest of each event that matches, unless it has been removed or its tenant deleted.
func (h *History) readMatches(ctx context.Context, s *search, matches []scanned) ([]Hit, error) {
	if len(matches) == 0 {
		return nil, nil
	}
	matchAt := map[query.Mark]webhook.Match{}
	var places []string
	for _, m := range matches {
		matchAt[m.mark] = m.match
		places = append(places, "(CAST("+query.Number(m.mark.Major)+" AS BIGINT), CAST("+query.Number(m.mark.Minor)+" AS BIGINT))")
	}
	var q query.Builder
	sql := "SELECT " + foundColumns + " FROM (VALUES " + strings.Join(places, ", ") + ") w CROSS JOIN ulak.events e WHERE " +
		query.And("e.pos = w.column1 + 0", "e.tenant + 0 = w.column2", s.isWanted(&q)) + s.pager.Direction("w.column1", "w.column2")
	rows, err := h.db.Search(ctx, sql, q.Args...)
	if err != nil {
		return nil, err
	}
	return query.Collect(rows, func(row query.Row) (Hit, error) {
		hit, err := h.scanFound(row, "")
		hit.Match = matchAt[hit.Mark]
		return hit, err
	})
}
