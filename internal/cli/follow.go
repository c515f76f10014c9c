package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/ulak-webhooks/ulak/client"
)

const (
	followEvery = 500 * time.Millisecond

	// The list is in order of acceptance, not of change, so each look takes in the deliveries that are likely to change.
	watchedNewest  = 50
	watchedPending = 1000
	// lateCommit is how far behind one tenant's newest event another tenant's may still appear.
	lateCommit = 2 * time.Second
)

type deliverySet map[string]client.Delivery

// follower prints deliveries as they appear and change.
type follower struct {
	*printer
	tenant tenantAPI
	filter listFilter // without the status, which deliveries enter and leave
	status string

	seen    deliverySet // at the last look; nil before the first
	newest  time.Time
	widths  []int
	retries retryWatch
}

func follow(ctx context.Context, p *printer, tenant tenantAPI, query listFilter, limit int) error {
	f := &follower{printer: p, tenant: tenant, filter: query, status: strings.ToLower(query.status)}
	f.filter.status = ""
	f.retries = retryWatch{tenant: tenant, filter: f.filter}
	err := f.start(ctx, query, limit)
	for connected := true; err == nil && sleep(ctx, followEvery) == nil; {
		err = f.printChanges(ctx)
		lost := client.IsTemporary(err)
		if lost && connected {
			fmt.Fprintln(p.command.ErrOrStderr(), "Trying again after:", plain(err.Error()))
		}
		connected = !lost
		if lost {
			err = nil
		}
	}
	if ctx.Err() != nil {
		return nil // Ctrl-C is how it ends
	}
	return err
}

func (f *follower) start(ctx context.Context, query listFilter, limit int) (err error) {
	f.seen, err = f.look(ctx)
	if err != nil {
		return err
	}
	past, err := client.Collect(f.tenant.deliveries(ctx, query, limit))
	if err != nil {
		return err
	}
	for _, d := range past {
		f.seen[d.ID] = d
	}
	defer f.remark("Following; Ctrl-C ends it.")
	return f.print(past)
}

func (f *follower) printChanges(ctx context.Context) error {
	current, err := f.look(ctx)
	if err != nil {
		return err
	}
	var changed []client.Delivery
	for id, d := range current {
		before := f.seen[id]
		_, scheduled := scheduledFor(d.Wait)
		wanted := f.status == "" || f.status == string(d.Status) || f.status == "scheduled" && scheduled
		if wanted && (d.Status != before.Status || d.AttemptCount != before.AttemptCount) {
			changed = append(changed, d)
		}
	}
	f.seen = current
	return f.print(changed)
}

// look returns all that is new since the last look, the newest, the pending, those that were pending then, and those
// that have been retried by hand.
func (f *follower) look(ctx context.Context) (deliverySet, error) {
	current, newest, horizon := deliverySet{}, f.newest, f.newest
	for d, err := range f.tenant.deliveries(ctx, f.filter, 0) {
		if err != nil {
			return nil, err
		}
		if d.CreatedAt.After(newest) {
			newest = d.CreatedAt
		}
		if f.seen == nil {
			horizon = newest
		}
		if len(current) >= watchedNewest && d.CreatedAt.Before(horizon.Add(-lateCommit)) {
			break
		}
		current[d.ID] = d
	}

	onlyPending := f.filter
	onlyPending.status = "pending"
	pending, err := client.Collect(f.tenant.deliveries(ctx, onlyPending, watchedPending))
	if err != nil {
		return nil, err
	}
	for _, d := range pending {
		current[d.ID] = d
	}

	for id, before := range f.seen {
		outOfSight := len(pending) == watchedPending && before.CreatedAt.Before(pending[watchedPending-1].CreatedAt)
		if _, found := current[id]; found || before.Status != "pending" || outOfSight {
			continue
		}
		if d, err := deliveryRow(f.tenant.Tenant(before.TenantID).GetDelivery(ctx, id)); err == nil {
			current[id] = d
		} else if exitStatus(err) != exitNotFound {
			return nil, err
		}
	}
	if err := f.retries.look(ctx, current); err != nil {
		return nil, err
	}
	f.newest = newest
	return current, nil
}

// deliveryRow reads a delivery as a row of the list. Its JSON keeps the attempts.
func deliveryRow(detail client.DeliveryDetail, err error) (client.Delivery, error) {
	var row client.Delivery
	if err == nil {
		err = row.UnmarshalJSON(detail.JSON())
	}
	return row, err
}

// print puts the oldest first. Columns only ever widen, since earlier lines cannot be moved.
func (f *follower) print(deliveries []client.Delivery) error {
	slices.SortFunc(deliveries, func(a, b client.Delivery) int {
		return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.ID, b.ID))
	})
	var rows [][]string
	for _, d := range deliveries {
		if !f.asJSON {
			rows = append(rows, deliveryCells(d))
		} else if err := f.json(d.JSON()); err != nil {
			return err
		}
	}
	if f.widths == nil && len(rows) > 0 {
		f.widths = make([]int, len(deliveryHeading))
		rows = slices.Insert(rows, 0, deliveryHeading)
		f.widths[slices.Index(deliveryHeading, "STATUS")] = len("succeeded")
	}
	for _, row := range rows {
		for i, cell := range row {
			f.widths[i] = max(f.widths[i], utf8.RuneCountInString(plain(cell)))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			fmt.Fprintf(&line, "%-*s  ", f.widths[i], cmp.Or(plain(cell), "-"))
		}
		if _, err := fmt.Fprintln(f.command.OutOrStdout(), strings.TrimSpace(line.String())); err != nil {
			return err
		}
	}
	return nil
}
