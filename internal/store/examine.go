package store

import (
	"context"
	"time"

	"github.com/ulak-webhooks/ulak/internal/store/query"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// Condition is what a store's rows say of its health.
type Condition struct {
	KnownKeys  []string       // ids of the encryption keys that it has been used with
	SealedWith map[string]int // endpoints, by key id
	Profiles   map[string]int // endpoints, by the profile that they need
	Kinds      map[string]int // endpoints, by the kind of destination that they need
	Newest     time.Time      // when its latest event was accepted

	Backlog   webhook.Backlog
	Neglected int // endpoints with work that has been due for a minute, which no node has taken
	Paused    int // endpoints
	Failing   int // active endpoints whose last attempt failed
	Erasures  int // of tags and tenants, under way
}

// Examine only reads, and needs no key.
func Examine(ctx context.Context, db Database) (c Condition, err error) {
	c.KnownKeys, err = query.All(ctx, db, query.ScanValue[string], `SELECT id FROM ulak.sealing_keys`)
	if err != nil {
		return c, err
	}
	c.SealedWith = map[string]int{}
	c.Profiles = map[string]int{}
	c.Kinds = map[string]int{}
	_, err = query.All(ctx, db, c.countEndpoint, `SELECT sealing_key, kind, settings FROM ulak.endpoints WHERE deleted_at = 0`)
	if err != nil {
		return c, err
	}
	if _, _, err := query.One(ctx, db, func(row Row) (struct{}, error) {
		return struct{}{}, row.Scan(query.Time(&c.Newest), &c.Neglected, &c.Paused, &c.Failing, &c.Erasures)
	}, `SELECT (SELECT `+query.AcceptedAt+` FROM ulak.events e ORDER BY e.pos DESC LIMIT 1),
		 (SELECT count(*) FROM ulak.lanes WHERE owner = 0 AND due_at < $1),
		(SELECT count(*) FROM ulak.endpoints WHERE status <> 'active' AND status = 'paused' AND deleted_at + 0 = 0),
		(SELECT count(*) FROM ulak.endpoints WHERE failing_since > 0 AND status = 'active' AND deleted_at + 0 = 0),
		(SELECT count(*) FROM ulak.erasures) + (SELECT count(*) FROM ulak.tenants WHERE deleted_at > 0)`,
		query.Micros(now().Add(-time.Minute))); err != nil {
		return c, err
	}
	c.Backlog, err = (&Store{db: db}).WholeBacklog(ctx)
	return c, err
}

func (c *Condition) countEndpoint(row Row) (struct{}, error) {
	var (
		keyID    string
		kind     string
		settings webhook.EndpointSettings
	)
	err := row.Scan(&keyID, &kind, query.JSON(&settings))
	if keyID != "" {
		c.SealedWith[keyID]++
	}
	if webhook.EndpointKind(kind).IsDestination() {
		c.Kinds[kind]++
	}
	for _, name := range []string{settings.Profile, settings.AlsoSignWith} {
		if name != "" {
			c.Profiles[name]++
		}
	}
	return struct{}{}, err
}
