package service

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// SetAsideRow is a row of an outbox that could not become an event. Its texts are cut short if they are long.
type SetAsideRow struct {
	ID                      uuid.UUID // rises with SetAsideAt
	TenantID, EventID, Type string
	DataBytes               int
	Code, Reason            string
	PublishedAt, SetAsideAt time.Time
}

// Outbox is where such rows wait. Retry and Discard return the row, or nil if the outbox does not have it.
type Outbox interface {
	SetAside(ctx context.Context, before uuid.UUID, limit int) ([]SetAsideRow, error)
	Retry(ctx context.Context, id uuid.UUID) (*SetAsideRow, error)
	Discard(ctx context.Context, id uuid.UUID) (*SetAsideRow, error)
}

// SetAsideRows lists the rows that every outbox has set aside.
func (o Operator) SetAsideRows(ctx context.Context, request PageRequest) (page Page[SetAsideRow], err error) {
	limit, before := sized(request).Limit, uuid.Max
	if request.Cursor != "" {
		if before, err = uuid.Parse(request.Cursor); err != nil {
			return page, webhook.Invalid("invalid_cursor", "cursor", "cursor is not one that this list gave out; pass nextCursor unchanged, or leave it out to start again")
		}
	}
	var rows []SetAsideRow
	for _, outbox := range o.service.outboxes {
		found, err := outbox.SetAside(ctx, before, limit+1)
		if err != nil {
			return page, err
		}
		rows = append(rows, found...)
	}
	slices.SortFunc(rows, func(a, b SetAsideRow) int { return slices.Compare(b.ID[:], a.ID[:]) })
	// Two URLs may lead to the same outbox.
	page.Items = slices.CompactFunc(rows, func(a, b SetAsideRow) bool { return a.ID == b.ID })
	if len(page.Items) > limit {
		page.Items, page.Next = page.Items[:limit], page.Items[limit-1].ID.String()
	}
	return page, nil
}

// RetrySetAsideRow puts a row back at the end of its outbox.
func (o Operator) RetrySetAsideRow(ctx context.Context, id string) (SetAsideRow, error) {
	return o.takeSetAsideRow(ctx, id, Outbox.Retry)
}

// DiscardSetAsideRow deletes a row for good.
func (o Operator) DiscardSetAsideRow(ctx context.Context, id string) error {
	_, err := o.takeSetAsideRow(ctx, id, Outbox.Discard)
	return err
}

func (o Operator) takeSetAsideRow(ctx context.Context, id string, take func(Outbox, context.Context, uuid.UUID) (*SetAsideRow, error)) (SetAsideRow, error) {
	missing := webhook.Errorf(webhook.KindNotFound, "not_found", "there is no set-aside row %s; give the id from the list, which is not the event's", webhook.Quote(id))
	parsed, err := uuid.Parse(strings.TrimSpace(id))
	if err != nil {
		return SetAsideRow{}, missing
	}
	for _, outbox := range o.service.outboxes {
		row, err := take(outbox, ctx, parsed)
		if err != nil {
			return SetAsideRow{}, err
		}
		if row != nil {
			return *row, nil
		}
	}
	return SetAsideRow{}, missing
}
