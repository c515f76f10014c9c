package outbox

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	leaseTerm  = 6 * time.Second
	renewEvery = 2 * time.Second
)

// lease makes one node the drainer. It runs out by the database's clock, whatever becomes of its holder. A holder that
// thaws and finishes its batch does no harm: the store drops the repeats, and deleting a row twice changes nothing.
type lease struct {
	outbox    *Outbox
	holder    string
	renewedAt time.Time // zero unless held
}

// hold takes or renews the lease if that is due, and reports whether this node has it.
func (l *lease) hold(ctx context.Context) (held bool, err error) {
	now := time.Now()
	if now.Sub(l.renewedAt) < renewEvery {
		return true, nil
	}
	err = l.outbox.transact(ctx, func(batch *pgx.Batch) {
		batch.Queue(`UPDATE ulak.outbox_lease SET holder = $1, expires_at = now() + make_interval(secs => $2)
			WHERE holder = $1 OR expires_at < now()`,
			l.holder, leaseTerm.Seconds()).Exec(func(tag pgconn.CommandTag) error {
			held = tag.RowsAffected() == 1
			return nil
		})
	})
	if err != nil {
		return false, err
	}
	l.renewedAt = time.Time{}
	if held {
		l.renewedAt = now
	}
	return held, nil
}

// release lets another node take over at once, also when ctx has ended.
func (l *lease) release(ctx context.Context) {
	l.renewedAt = time.Time{}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = l.outbox.transact(ctx, func(batch *pgx.Batch) { // if this fails, the lease runs out
		batch.Queue(`UPDATE ulak.outbox_lease SET holder = '', expires_at = '-infinity' WHERE holder = $1`, l.holder)
	})
}
