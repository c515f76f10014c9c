package service

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/store/history"
	"github.com/ulak-webhooks/ulak/internal/store/query"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const (
	longestSearchText = 500

	// A page ends after this long, or after this many steps of the scan.
	searchPageTime  = 500 * time.Millisecond
	searchPageSteps = 200
)

// SearchPage is part of a search. It may be short or empty although Next is set.
type SearchPage struct {
	Items []webhook.Found
	Next  string // empty once all of history has been looked at

	// BackTo is how far back the scan has come; zero if it has ended, or has not begun.
	BackTo time.Time
	// OutboxUnreachable says that an outbox did not answer, so that its set-aside events are missing.
	OutboxUnreachable bool
}

// SearchEvents finds the tenant's events by an id, a delivery's id, an idempotency key, a tag or text in the data.
// What the indexes know comes first, then what was set aside, then the rest, newest first. Without a text it lists.
func (r Reader) SearchEvents(ctx context.Context, text string, filter HistoryFilter, page PageRequest) (SearchPage, error) {
	filter.TenantID = r.tenantID
	return r.service.searchEvents(ctx, text, filter, page, r.caller.Can(webhook.PermissionSupport))
}

// SearchEvents searches the filter's tenant or, if it names none, all.
func (o Support) SearchEvents(ctx context.Context, text string, filter HistoryFilter, page PageRequest) (SearchPage, error) {
	filter.HiddenTenantID = o.hiddenTenant()
	return o.service.searchEvents(ctx, text, filter, page, true)
}

// searchStage is the part of a search that a cursor is in. They follow each other in this order.
type searchStage byte

const (
	stageNamed searchStage = 'a' + iota
	stageTagged
	stageSetAside
	stageScan
	stageDone
)

// eventSearch is the making of one page.
type eventSearch struct {
	*Service
	history.Scan
	seesSetAsideData bool
	limit            int
	page             SearchPage

	stage  searchStage
	cursor string // within the stage
}

func (s *Service) searchEvents(ctx context.Context, text string, filter HistoryFilter, request PageRequest, seesSetAsideData bool,
) (SearchPage, error) {
	if err := s.checkEventFilter(&filter); err != nil {
		return SearchPage{}, err
	}
	text = strings.TrimSpace(text)
	if err := webhook.CheckText("q", text, longestSearchText); err != nil {
		return SearchPage{}, err
	}
	ctx = store.ForTenant(ctx, filter.TenantID)
	search := &eventSearch{Service: s, seesSetAsideData: seesSetAsideData, limit: sized(request).Limit, stage: stageNamed}
	if text == "" {
		listed, err := s.store.EventsAcross(ctx, filter, sized(request))
		search.add(listed.Items)
		search.page.Next = listed.Next
		return search.page, err
	}
	if err := search.resume(request.Cursor); err != nil {
		return SearchPage{}, err
	}
	search.Filter, search.Term = filter, history.NewTerm(text)
	var err error
	search.Named, err = s.store.Named(ctx, filter, search.Term, derivedID(eventPrefix, filter.TenantID, text))
	if err == nil {
		err = search.fill(ctx)
	}
	if err != nil {
		return SearchPage{}, err
	}
	if search.stage != stageDone {
		search.page.Next = search.nextCursor()
	}
	return search.page, nil
}

// A cursor is the stage, whether the indexes have given tags by their values, and the stage's own cursor.
func (s *eventSearch) nextCursor() string {
	byValue := "0"
	if s.TagsByValue {
		byValue = "1"
	}
	return string(rune(s.stage)) + byValue + s.cursor
}

var errSearchCursor = webhook.Invalid("invalid_cursor", "cursor",
	"cursor is not one that this search gave out; pass nextCursor unchanged with the same q, or leave it out to start again")

func (s *eventSearch) resume(cursor string) error {
	if cursor == "" {
		return nil
	}
	if len(cursor) < 2 || searchStage(cursor[0]) < stageNamed || searchStage(cursor[0]) >= stageDone || cursor[1] != '0' && cursor[1] != '1' {
		return errSearchCursor
	}
	s.stage, s.TagsByValue, s.cursor = searchStage(cursor[0]), cursor[1] == '1', cursor[2:]
	return nil
}

func (s *eventSearch) room() int { return s.limit - len(s.page.Items) }

func (s *eventSearch) add(hits []history.Hit) {
	for _, hit := range hits {
		s.page.Items = append(s.page.Items, hit.Found)
	}
}

// advance goes on at a cursor of the same stage or, without one, to the next stage.
func (s *eventSearch) advance(cursor string) {
	s.cursor = cursor
	if cursor == "" {
		s.stage++
	}
}

func (s *eventSearch) fill(ctx context.Context) error {
	deadline := time.Now().Add(searchPageTime)
	if s.stage == stageNamed {
		if err := s.addNamed(); err != nil {
			return err
		}
	}
	for s.stage == stageTagged && s.room() > 0 {
		if err := s.addTagged(ctx); err != nil {
			return err
		}
	}
	// Exact hits are answered at once. They get one step of the scan beside them, which is all of a short history.
	hasExact := len(s.page.Items) > 0
	if hasExact && s.store.Scans.Busy() {
		return nil
	}
	for steps := 1; s.stage != stageDone && s.room() > 0; steps++ {
		stage, step := s.stage, s.scanEvents
		if stage == stageSetAside {
			step = s.scanSetAside
		}
		if err := step(ctx); err != nil {
			return err
		}
		isSpent := hasExact || steps >= searchPageSteps || time.Now().After(deadline)
		if isSpent && s.stage == stage {
			break
		}
	}
	return nil
}

func (s *eventSearch) addNamed() error {
	rest := s.Named
	if s.cursor != "" {
		after, err := query.ParseMark(s.cursor)
		if err != nil {
			return err
		}
		rest = slices.DeleteFunc(slices.Clone(rest), func(hit history.Hit) bool { return history.CompareMarks(hit.Mark, after) >= 0 })
	}
	next := ""
	if len(rest) > s.limit {
		rest = rest[:s.limit]
		next = rest[s.limit-1].Mark.Cursor()
	}
	s.add(rest)
	s.advance(next)
	return nil
}

func (s *eventSearch) addTagged(ctx context.Context) error {
	names, complete, err := s.store.TagNames(ctx, s.Filter.TenantID)
	if err != nil {
		return err
	}
	if s.cursor == "" {
		s.TagsByValue = complete
	}
	if !s.TagsByValue {
		names = nil
	}
	tagged, err := s.store.Tagged(ctx, s.Filter, s.Term, names, PageRequest{Limit: s.room(), Cursor: s.cursor})
	s.add(slices.DeleteFunc(tagged.Items, func(hit history.Hit) bool { return history.HasMark(s.Named, hit.Mark) }))
	s.advance(tagged.Next)
	return err
}

func (s *eventSearch) scanEvents(ctx context.Context) error {
	return s.store.Scans.Take(ctx, func(ctx context.Context) error {
		slice, err := s.store.ScanSlice(ctx, s.Scan, PageRequest{Limit: s.room(), Cursor: s.cursor})
		s.add(slice.Hits)
		s.advance(slice.Next)
		s.page.BackTo = time.Time{}
		if slice.Next != "" {
			s.page.BackTo = slice.Reached
		}
		return err
	})
}

// NamesTag reports whether a search for the text finds the events that have a tag.
func NamesTag(text, tag string) bool { return history.NewTerm(text).IsTag([]string{tag}) }
