package store

import (
	"bytes"
	"context"
	"errors"
	"maps"

	"github.com/ulak-webhooks/ulak/internal/audit"
	"github.com/ulak-webhooks/ulak/internal/store/query"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const selectEventTypes = `SELECT key, name, description, example, schema, created_at, updated_at, versions, archived, feature,
	enforce, deprecated, group_name, tags FROM ulak.event_types`

func scanEventType(row Row) (found marked[webhook.EventType], err error) {
	e := &found.item
	err = row.Scan(&found.mark.key, &e.Name, &e.Description, &e.Example, &e.Schema, query.Time(&e.CreatedAt), query.Time(&e.UpdatedAt),
		&e.SchemaVersions, &e.Archived, &e.FeatureFlag, &e.Enforce, &e.Deprecated, &e.GroupName, query.JSON(&e.Tags))
	found.mark.at = query.Micros(e.CreatedAt)
	return found, err
}

// EventType returns an entry of the catalog.
func (s *Store) EventType(ctx context.Context, name string) (webhook.EventType, error) {
	entry, found, err := query.One(ctx, s.db, scanEventType, selectEventTypes+` WHERE name = $1`, name)
	return entry.item, missing(found, err, "event type", name)
}

var errEntryChanged = errors.New("the entry was changed meanwhile")

// SaveEventType stores what change makes of an entry, which is blank if it does not exist yet. Change may compile a schema, so it
// runs outside the writer, and again if somebody else has saved the entry meanwhile.
func (s *Store) SaveEventType(ctx context.Context, name string,
	change func(entry *webhook.EventType, exists bool) error,
) (webhook.EventType, error) {
	for {
		seen, exists, err := query.One(ctx, s.db, scanEventType, selectEventTypes+` WHERE name = $1`, name)
		if err != nil {
			return webhook.EventType{}, err
		}
		entry := seen.item
		if !exists {
			entry = webhook.EventType{Name: name}
		}
		if err := change(&entry, exists); err != nil {
			return entry, err
		}
		err = s.replaceEventType(ctx, seen, &entry)
		if !errors.Is(err, errEntryChanged) {
			return entry, err
		}
	}
}

func (s *Store) replaceEventType(ctx context.Context, seen marked[webhook.EventType], entry *webhook.EventType) error {
	name, tags := entry.Name, ""
	if len(entry.Tags) > 0 {
		tags = toJSON(entry.Tags)
	}
	return s.writeCatalog(ctx, func(ctx context.Context, t *txn) (bool, error) {
		stored, existed, err := query.One(ctx, t, scanEventType, selectEventTypes+` WHERE name = $1`, name)
		if err != nil {
			return false, err
		}
		if stored.mark != seen.mark || !stored.item.UpdatedAt.Equal(seen.item.UpdatedAt) {
			return false, errEntryChanged
		}
		if entry.CreatedAt.IsZero() {
			entry.CreatedAt = t.now
		}
		entry.UpdatedAt = t.now
		t.auditSaved("event_type", existed, audit.Change{Target: name, Before: audit.OfEventType(stored.item), After: audit.OfEventType(*entry)})
		t.forgetTypeNames()
		t.execOnCommit(`INSERT INTO ulak.event_types (key, name, description, example, schema, created_at, updated_at)
			VALUES ($1, $2, $3, $4, $5, $7, $6)
			ON CONFLICT (name) DO UPDATE SET description = $3, example = $4, schema = $5, updated_at = $6`,
			webhook.NewKey(), name, entry.Description, entry.Example, entry.Schema, t.changes.Now, query.Micros(entry.CreatedAt))
		t.execOnCommit(`UPDATE ulak.event_types SET versions = $2, archived = $3, feature = $4 WHERE name = $1`,
			name, entry.SchemaVersions, entry.Archived, entry.FeatureFlag)
		t.execOnCommit(`UPDATE ulak.event_types SET enforce = $2, deprecated = $3, group_name = $4, tags = $5 WHERE name = $1`,
			name, entry.Enforce, entry.Deprecated, entry.GroupName, tags)
		checksDiffer := entry.Enforce != stored.item.Enforce || entry.Enforce && !bytes.Equal(entry.Schema, stored.item.Schema)
		return checksDiffer || !maps.Equal(entry.Tags, stored.item.Tags), nil
	})
}

// DeleteEventType removes an entry from the catalog. Events and subscriptions are not affected.
func (s *Store) DeleteEventType(ctx context.Context, name string) error {
	return s.writeCatalog(ctx, func(ctx context.Context, t *txn) (bool, error) {
		t.forgetTypeNames()
		t.audit(audit.Change{Action: "event_type.deleted", Target: name})
		wasEnforced, found, err := query.One(ctx, t, query.ScanValue[bool],
			`DELETE FROM ulak.event_types WHERE name = $1 RETURNING `+governsPublishes, name)
		return wasEnforced, missing(found, err, "event type", name)
	})
}
