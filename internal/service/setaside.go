package service

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/ulak-webhooks/ulak/internal/audit"
	"github.com/ulak-webhooks/ulak/internal/auth"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// listedContentBytes is the largest content that a list shows, which bounds a page.
const listedContentBytes = 16 << 10

// setAsidePlace is where rows wait that could not become events: an outbox keeps its own, and the store those of brokers.
type setAsidePlace interface {
	SetAsideRows(ctx context.Context, query webhook.SetAsideQuery) ([]webhook.SetAsideRow, error)
	DeleteSetAside(ctx context.Context, filter webhook.SetAsideFilter) (deleted int, err error)
}

// Outbox is the set-aside rows of one outbox.
type Outbox interface {
	setAsidePlace
	// Retry puts a row back at the end of the outbox, if it is one of this outbox's.
	Retry(ctx context.Context, id uuid.UUID) error
}

// setAsidePlaces has the store first, so that an outbox that is down does not keep its rows from being reached.
func (s *Service) setAsidePlaces() []setAsidePlace {
	places := []setAsidePlace{s.store}
	for _, outbox := range s.outboxes {
		places = append(places, outbox)
	}
	return places
}

// SetAsideRows lists what the sources have set aside, for one tenant or, if none is named, for all.
func (o Support) SetAsideRows(ctx context.Context, tenantID string, request PageRequest) (Page[webhook.SetAsideRow], error) {
	return o.service.setAsidePage(ctx, webhook.SetAsideFilter{TenantID: tenantID}, listedContentBytes, request)
}

// SetAsideRows lists the tenant's events that were set aside, or those with one id, without their content.
func (r Reader) SetAsideRows(ctx context.Context, eventID string, request PageRequest) (Page[webhook.SetAsideRow], error) {
	return r.service.setAsidePage(ctx, webhook.SetAsideFilter{TenantID: r.tenantID, EventID: eventID}, 0, request)
}

// RecentlySetAside is the first few of SetAsideRows, to show beside history. An outbox that is slow or down gives none.
func (r Reader) RecentlySetAside(ctx context.Context, eventID string) []webhook.SetAsideRow {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	page, _ := r.SetAsideRows(ctx, eventID, PageRequest{Limit: 10})
	return page.Items
}

func (s *Service) setAsidePage(
	ctx context.Context, filter webhook.SetAsideFilter, contentUpTo int, request PageRequest,
) (page Page[webhook.SetAsideRow], err error) {
	limit := sized(request).Limit
	query := webhook.SetAsideQuery{SetAsideFilter: filter, Before: uuid.Max, Limit: limit + 1, ContentUpTo: contentUpTo}
	if request.Cursor != "" {
		query.Before, err = uuid.Parse(request.Cursor)
		if err != nil {
			return page, webhook.Invalid("invalid_cursor", "cursor",
				"cursor is not one that this list gave out; pass nextCursor unchanged, or leave it out to start again")
		}
	}
	var rows []webhook.SetAsideRow
	for _, place := range s.setAsidePlaces() {
		found, err := s.readSetAside(ctx, place, query)
		if err != nil {
			return page, err
		}
		rows = append(rows, found...)
	}
	slices.SortFunc(rows, func(a, b webhook.SetAsideRow) int { return slices.Compare(b.ID[:], a.ID[:]) })
	// Two URLs may lead to the same outbox.
	page.Items = slices.CompactFunc(rows, func(a, b webhook.SetAsideRow) bool { return a.ID == b.ID })
	if len(page.Items) > limit {
		page.Items, page.Next = page.Items[:limit], page.Items[limit-1].ID.String()
	}
	return page, nil
}

// readSetAside withholds the content of a row whose type has been blocked since it was set aside.
func (s *Service) readSetAside(ctx context.Context, place setAsidePlace, query webhook.SetAsideQuery) ([]webhook.SetAsideRow, error) {
	rows, err := place.SetAsideRows(ctx, query)
	for i, row := range rows {
		if s.isBlocked(row.Type) {
			rows[i].Content = nil
		}
	}
	return rows, err
}

// SetAsideRow returns a row with its content.
func (o Support) SetAsideRow(ctx context.Context, id string) (webhook.SetAsideRow, error) {
	row, _, err := o.service.findSetAside(ctx, id, math.MaxInt32)
	return row, err
}

func (s *Service) findSetAside(ctx context.Context, id string, contentUpTo int) (none webhook.SetAsideRow, _ setAsidePlace, _ error) {
	missing := webhook.Errorf(webhook.KindNotFound, "not_found",
		"there is no set-aside row %s; give the id from the list, which is not the event's", webhook.Quote(id))
	parsed, err := uuid.Parse(strings.TrimSpace(id))
	if err != nil || parsed == uuid.Nil {
		return none, nil, missing
	}
	query := webhook.SetAsideQuery{SetAsideFilter: webhook.SetAsideFilter{ID: parsed}, Before: uuid.Max, Limit: 1, ContentUpTo: contentUpTo}
	for _, place := range s.setAsidePlaces() {
		rows, err := s.readSetAside(ctx, place, query)
		if err != nil {
			return none, nil, err
		}
		if len(rows) > 0 {
			return rows[0], place, nil
		}
	}
	return none, nil, missing
}

// RetrySetAsideRow offers a row again, and returns it as it was. If it is refused again, it is set aside again.
func (o Operator) RetrySetAsideRow(ctx context.Context, id string) (webhook.SetAsideRow, error) {
	row, place, err := o.service.findSetAside(ctx, id, math.MaxInt32)
	if err != nil {
		return row, err
	}
	if row.ContentBytes == 0 {
		return row, webhook.Errorf(webhook.KindConflict, "data_not_kept",
			"the row has no data, as its type is blocked, its retainData has run out or it came empty; discard it, and publish the event again")
	}
	retried := changeOfRow("set_aside.retried", row)
	if outbox, inOutbox := place.(Outbox); inOutbox {
		if err := outbox.Retry(ctx, row.ID); err != nil {
			return row, err
		}
		return row, o.service.recordOutboxChange(ctx, *retried)
	}
	// The retry is a publish, which shares its transaction with others. So its record comes first, as a test's does.
	if err := o.service.store.Audit(ctx, *retried); err != nil {
		return row, err
	}
	// A row gets no more rights than its source had: it cannot reach the operator's own tenant.
	publisher := Publisher{service: o.service, principal: auth.Principal{Permissions: []webhook.Permission{webhook.PermissionPublish}}}
	offer := Message{Source: row.Source, ID: row.ID, PublishedAt: row.PublishedAt, Body: row.Content}.Offer()
	if err := publisher.PublishEach(ctx, []*Offer{offer}); err != nil || offer.Refusal != nil {
		return row, err
	}
	_, err = place.DeleteSetAside(ctx, webhook.SetAsideFilter{ID: row.ID})
	return row, err
}

// DiscardSetAsideRow deletes a row for good.
func (o Operator) DiscardSetAsideRow(ctx context.Context, id string) error {
	row, place, err := o.service.findSetAside(ctx, id, 0)
	if err == nil {
		_, err = o.service.deleteSetAside(ctx, place, webhook.SetAsideFilter{ID: row.ID}, changeOfRow("set_aside.deleted", row))
	}
	return err
}

// eraseSetAside deletes a tenant's rows wherever they are.
func (s *Service) eraseSetAside(ctx context.Context, actor string, filter webhook.SetAsideFilter) (erased int, err error) {
	var change *audit.Change
	// A tenant's deletion leaves only its own record.
	if filter != (webhook.SetAsideFilter{TenantID: filter.TenantID}) {
		change = &audit.Change{Action: "set_aside.erased", TenantID: filter.TenantID, Target: filter.EventID, OperatorOnly: true}
	}
	for _, place := range s.setAsidePlaces() {
		deleted, failure := s.deleteSetAside(ctx, place, filter, change)
		erased, err = erased+deleted, errors.Join(err, failure)
	}
	if erased > 0 {
		s.audit(actor, "set_aside.erased", "tenant", filter.TenantID, "rows", erased)
	}
	return erased, err
}

// alsoEraseSetAside follows the removal of an event or a tenant, whose error it takes. One that has only set-aside rows
// counts as found, so a call that met an outbox's outage can be repeated.
func (s *Service) alsoEraseSetAside(ctx context.Context, actor string, filter webhook.SetAsideFilter, removal error) error {
	if removal != nil && webhook.KindOf(removal) != webhook.KindNotFound || filter.TenantID == "" {
		return removal
	}
	erased, err := s.eraseSetAside(ctx, actor, filter)
	if erased > 0 && removal != nil && filter.EventID == "" {
		// The tenant had only these rows, so the store has recorded no deletion.
		err = errors.Join(err, s.store.AuditTenantDeletion(context.WithoutCancel(ctx), filter.TenantID))
	}
	if err != nil || erased > 0 {
		return err
	}
	return removal
}
