package cli

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak/client"
)

// searchEvents prints what a search finds in the named tenant or, if none is named, in all, and says how far it looked.
func searchEvents(ctx context.Context, r remote, list *listing, query listFilter) error {
	tenant, err := r.namedTenant()
	if err != nil {
		return err
	}
	found, err := tenant.search(ctx, query, list.most())
	if err != nil {
		return explainListError(tenant, err)
	}
	rows := func(yield func(client.Event, error) bool) {
		for _, event := range found.Events {
			if !yield(event, nil) {
				return
			}
		}
	}
	heading := []string{"ID", "TENANT", "ACCEPTED", "TYPE", "TAGS", "FOUND IN"}
	err = printList(r.printer, list, rows, heading, func(e client.Event) []string {
		foundIn := strings.ReplaceAll(string(e.Match), "_", " ")
		return []string{e.ID, e.TenantID, formatTime(e.CreatedAt), typeWithState(e), strings.Join(e.Tags, ","), foundIn}
	})
	found.remarkOnReach(r, list.most())
	if found.OutboxUnreachable {
		r.remark("An outbox did not answer, so the events that it has set aside were not searched.")
	}
	return err
}

func typeWithState(e client.Event) string {
	switch {
	case e.SetAside != nil:
		return e.Type + " (set aside: " + string(e.SetAside.Code) + ")"
	case e.BlockedBy != "":
		return e.Type + " (blocked)"
	case e.Scheduled:
		return e.Type + " (scheduled for " + formatTime(e.DeliverAt) + ")"
	case e.Erased:
		return e.Type + " (erased)"
	}
	return e.Type
}

// searchResult is what a search of events has found.
type searchResult struct {
	Events []client.Event
	// Unfinished says that older history has not been looked at. BackTo is then how far the search came, if its scan had begun.
	Unfinished        bool
	BackTo            time.Time
	OutboxUnreachable bool
}

// remarkOnReach says what a search has not looked at, if it stopped before it had most events.
func (s searchResult) remarkOnReach(r remote, most int) {
	switch {
	case !s.Unfinished || len(s.Events) == most:
	case s.BackTo.IsZero():
		r.remark("These are the exact hits; --limit 0 searches the events' data too.")
	default:
		r.remark("The events' data was searched back to %s; --limit 0 searches all of it.", formatTime(s.BackTo))
	}
}

// search goes on through history until it has most events, or a page on which the text names one: by an id, a key or a
// tag. If most is zero it looks at everything.
func (t tenantAPI) search(ctx context.Context, filter listFilter, most int) (found searchResult, err error) {
	for cursor := ""; ; {
		size := pageSize(max(most-len(found.Events), 0))
		page, err := t.eventPage(ctx, filter, size, cursor)
		if err != nil {
			return found, err
		}
		found.Events = append(found.Events, page.Data...)
		found.Unfinished = page.NextCursor != nil
		found.BackTo = page.SearchedBackTo
		found.OutboxUnreachable = found.OutboxUnreachable || page.OutboxUnreachable
		named := slices.ContainsFunc(page.Data, func(event client.Event) bool { return event.Match != "" && event.Match != "data" })
		isEnough := most > 0 && (len(found.Events) >= most || named && len(page.Data) < size)
		if !found.Unfinished || isEnough {
			return found, nil
		}
		cursor = *page.NextCursor
	}
}
