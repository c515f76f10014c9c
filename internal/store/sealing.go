package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/ulak-webhooks/ulak/internal/store/query"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// checkKeyring stops start-up with a wrong key, even while nothing is sealed yet.
func (s *Store) checkKeyring(ctx context.Context) error {
	given := s.keyring.IDs()
	isGiven := func(id string) bool { return slices.Contains(given, id) }
	var known []string
	check := func(ctx context.Context, db Reader) (err error) {
		known, err = query.All(ctx, db, query.ScanValue[string], `SELECT id FROM ulak.sealing_keys`)
		if err != nil {
			return err
		}
		if len(known) > 0 && !slices.ContainsFunc(known, isGiven) {
			return errors.New("encryption-key: this store was made with a different key; give the key that it was made with")
		}
		for _, id := range slices.DeleteFunc(slices.Clone(known), isGiven) {
			sealed, err := query.Value[int](ctx, db, `SELECT count(*) FROM ulak.endpoints WHERE sealing_key = $1`, id)
			if err != nil {
				return err
			}
			if sealed > 0 {
				return fmt.Errorf("encryption-key: the secrets of %d endpoints are sealed with key %s, which was not given; "+
					"repeat the setting with that key too", sealed, id)
			}
		}
		return nil
	}
	// Reading first lets a store on a full disk start.
	if err := check(ctx, s.db); err != nil || slices.Contains(known, given[0]) {
		return err
	}
	return s.write(ctx, []string{deploymentLock}, func(ctx context.Context, t *txn) error {
		t.execOnCommit(`INSERT INTO ulak.sealing_keys (id) VALUES ($1) ON CONFLICT DO NOTHING`, given[0])
		return check(ctx, t)
	})
}

// sealedFor binds sealed credentials to their endpoint, so that they cannot be copied to another row.
func sealedFor(endpoint *webhook.Endpoint) []byte {
	return []byte(endpoint.TenantID + "/" + endpoint.ID)
}

func (s *Store) seal(endpoint *webhook.Endpoint) (keyID string, sealed []byte) {
	return s.keyring.Seal([]byte(toJSON(endpoint.Credentials)), sealedFor(endpoint))
}

// unseal leaves the endpoint without credentials if they cannot be opened. Its attempts then fail and say so, while
// the tenant's events and other endpoints carry on.
func (s *Store) unseal(endpoint *webhook.Endpoint, keyID string, sealed []byte) {
	plain, err := s.keyring.Open(keyID, sealed, sealedFor(endpoint))
	if err == nil {
		err = json.Unmarshal(plain, &endpoint.Credentials)
	}
	if err != nil {
		s.log.Error("cannot open an endpoint's secrets; give every node every encryption key", "tenant", endpoint.TenantID,
			"endpoint", endpoint.ID, "key", keyID)
	}
}

// HasSealingKey reports whether the store has been opened with an encryption key before.
func HasSealingKey(ctx context.Context, db Reader) (bool, error) {
	return query.Value[bool](ctx, db, `SELECT TRUE FROM ulak.sealing_keys LIMIT 1`)
}
