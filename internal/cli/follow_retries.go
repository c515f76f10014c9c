package cli

import (
	"cmp"
	"context"
	"time"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

// longestRetryWatch gives up on a retry that is not made, such as one of a pull endpoint that nobody polls.
const longestRetryWatch = time.Hour

// retryWatch follows manual retries. One of an old delivery shows in no short list of deliveries, but the audit log has it.
type retryWatch struct {
	tenant tenantAPI
	filter listFilter

	newest  time.Time       // of the audit log
	read    map[string]bool // the ids of the records of the last look; nil before the first
	awaited map[string]awaitedRetry
}

// awaitedRetry is the retries of one delivery that have not all been seen to end.
type awaitedRetry struct {
	tenantID  string
	count     int
	askedAt   time.Time // the first, by the server's clock
	noticedAt time.Time
}

// readLog notes the retries that have been asked for since the last look.
func (w *retryWatch) readLog(ctx context.Context) error {
	if w.read == nil {
		last, err := client.Collect(w.tenant.auditRecords(ctx, listFilter{}, 1))
		if err != nil {
			return err
		}
		if len(last) > 0 {
			w.newest = last[0].CreatedAt
		}
		w.awaited = map[string]awaitedRetry{}
	}
	var query listFilter
	if !w.newest.IsZero() {
		query.since = w.newest.Add(-lateCommit)
	}
	records, err := client.Collect(w.tenant.auditRecords(ctx, query, 0))
	if err != nil {
		return err
	}
	read := map[string]bool{}
	for _, record := range records {
		read[record.ID] = true
		if record.CreatedAt.After(w.newest) {
			w.newest = record.CreatedAt
		}
		if w.read != nil && !w.read[record.ID] && record.Action == "delivery.retried" {
			w.await(record)
		}
	}
	w.read = read
	return nil
}

func (w *retryWatch) await(record client.AuditRecord) {
	id := wire.OrZero(record.Target)
	retry := w.awaited[id]
	if retry.count == 0 || record.CreatedAt.Before(retry.askedAt) {
		retry.askedAt = record.CreatedAt
	}
	retry.tenantID = wire.OrZero(record.TenantID)
	retry.noticedAt = time.Now()
	retry.count++
	w.awaited[id] = retry
}

// look adds to current the deliveries that pass the filter and have had a retry that was awaited.
func (w *retryWatch) look(ctx context.Context, current deliverySet) error {
	if err := w.readLog(ctx); err != nil {
		return err
	}
	stillAwaited := map[string]awaitedRetry{}
	for id, retry := range w.awaited {
		tenant := apiOf(w.tenant.Client, retry.tenantID)
		delivery, err := tenant.GetDelivery(ctx, id)
		if exitStatus(err) == exitNotFound {
			continue
		}
		if err != nil {
			return err
		}
		made := 0
		for _, attempt := range delivery.Attempts {
			if attempt.Manual && !attempt.StartedAt.Before(retry.askedAt) {
				made++
			}
		}
		if made < retry.count && time.Since(retry.noticedAt) < longestRetryWatch {
			stillAwaited[id] = retry
		}
		if made == 0 {
			continue
		}
		if err := w.addIfListed(ctx, tenant, delivery, current); err != nil {
			return err
		}
	}
	w.awaited = stillAwaited
	return nil
}

// addIfListed leaves it to the server to apply the filter.
func (w *retryWatch) addIfListed(ctx context.Context, tenant tenantAPI, delivery client.DeliveryDetail, current deliverySet) error {
	query := w.filter
	query.eventID = cmp.Or(query.eventID, delivery.EventID)
	listed, err := client.Collect(tenant.deliveries(ctx, query, 0))
	for _, row := range listed {
		if row.ID == delivery.ID {
			current[row.ID] = row
		}
	}
	return err
}
