package service

import (
	"context"

	"github.com/ulak-webhooks/ulak/internal/store"
)

// Rekeying is what a change of the encryption key did.
type Rekeying = store.Rekeying

// Rekey seals every secret with one encryption key. It goes on if its caller leaves.
func (o Operator) Rekey(ctx context.Context, newKey string) (Rekeying, error) {
	done, err := o.service.store.Rekey(context.WithoutCancel(ctx), newKey)
	if err == nil {
		o.service.audit(o.actor, "encryption_key.changed")
	}
	return done, err
}
