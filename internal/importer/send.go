package importer

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/webhook"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

const (
	batchRows  = 500
	batchBytes = 8 << 20
	mostTries  = 10
)

// Remark is what is wrong with one row.
type Remark struct {
	Place  string `json:"place"`
	Detail string `json:"detail"`
}

// Counts is a number of rows of each kind.
type Counts struct {
	Tenants    int `json:"tenants"`
	Endpoints  int `json:"endpoints"`
	EventTypes int `json:"eventTypes"`
	Contacts   int `json:"contacts,omitzero"`
}

// Report is what an import did, or what it would do. Rows are in the order of the input.
type Report struct {
	DryRun    bool               `json:"dryRun"`
	Created   Counts             `json:"created"`
	Updated   int                `json:"updated"`
	Unchanged int                `json:"unchanged"`
	Differing []string           `json:"differing"` // the places of rows that exist with other values, and were left so
	Bad       []Remark           `json:"bad"`
	OverLimit []wire.TenantUsage `json:"overLimit"`
}

type verdict struct{ outcome, detail string }

// Import checks every row first and imports none if one is bad, unless skipBad. The report's DryRun says that nothing was
// changed. progress is told how many rows are "checked" or "imported".
func Import(
	ctx context.Context, api *client.Client, rows []Row, how client.ImportInput, skipBad bool, progress func(doing string, done int),
) (Report, error) {
	if how.DryRun || !skipBad {
		check := how
		check.DryRun = true
		report, err := sendAll(ctx, api, rows, check, func(done int) { progress("checked", done) })
		if err != nil || how.DryRun || len(report.Bad) > 0 {
			return report, err
		}
	}
	return sendAll(ctx, api, rows, how, func(done int) { progress("imported", done) })
}

// sendAll sends the rows in batches. After an error, the report holds the batches before it.
func sendAll(ctx context.Context, api *client.Client, rows []Row, how client.ImportInput, progress func(done int)) (Report, error) {
	s := sender{api: api, rows: rows, how: how, verdicts: make([]verdict, len(rows)), usage: map[string]wire.TenantUsage{}}
	// Tenants go first, so that their limits are known when their endpoints come.
	var tenants, others []int
	for i, row := range rows {
		switch {
		case row.Err != nil:
			s.verdicts[i] = verdict{"refused", row.Err.Error()}
		case len(row.JSON) > batchBytes:
			s.verdicts[i] = verdict{"refused", fmt.Sprintf("it is larger than %d MiB; shorten it", batchBytes>>20)}
		case row.Kind == Tenant:
			tenants = append(tenants, i)
		default:
			others = append(others, i)
		}
	}
	for left := slices.Concat(tenants, others); len(left) > 0; {
		count, size := 0, 0
		for ; count < min(len(left), batchRows) && size < batchBytes/2; count++ {
			size += len(rows[left[count]].JSON)
		}
		if err := s.send(ctx, left[:count]); err != nil {
			return s.report(), err
		}
		left = left[count:]
		progress(len(rows) - len(left))
	}
	return s.report(), nil
}

type sender struct {
	api      *client.Client
	rows     []Row
	how      client.ImportInput
	verdicts []verdict
	usage    map[string]wire.TenantUsage
	answered bool
}

func (s *sender) send(ctx context.Context, indexes []int) error {
	batch := s.how
	for _, i := range indexes {
		row := s.rows[i]
		batch.Records = append(batch.Records, []byte(row.JSON))
		if _, counted := s.usage[row.TenantID]; !counted && webhook.CheckTenantID(row.TenantID) == nil {
			s.usage[row.TenantID] = wire.TenantUsage{}
			batch.Count = append(batch.Count, row.TenantID)
		}
	}
	answer, err := s.api.ImportRecords(ctx, batch)
	// A batch can be sent twice without harm. A server that has never answered is not waited for.
	for try := 1; try < mostTries && client.IsTemporary(err) && s.answered; try++ {
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
		}
		answer, err = s.api.ImportRecords(ctx, batch)
	}
	if err != nil {
		return err
	}
	s.answered = true
	if len(answer.Results) != len(indexes) {
		return fmt.Errorf("%s answered for %d of %d records; check the address", s.api.URL(), len(answer.Results), len(indexes))
	}
	for n, i := range indexes {
		s.verdicts[i] = verdict{string(answer.Results[n].Outcome), answer.Results[n].Detail}
	}
	for _, usage := range answer.Usage {
		s.usage[usage.TenantID] = wire.TenantUsage{TenantID: usage.TenantID, Endpoints: int(usage.Endpoints), Limit: int(usage.Limit)}
	}
	return nil
}

func (s *sender) report() Report {
	r, added := Report{DryRun: s.how.DryRun}, map[string]int{}
	created := map[string]*int{
		Tenant: &r.Created.Tenants, Endpoint: &r.Created.Endpoints, EventType: &r.Created.EventTypes, Contact: &r.Created.Contacts,
	}
	for i, v := range s.verdicts {
		switch row := s.rows[i]; v.outcome {
		case "created":
			*created[row.Kind]++
			if row.Kind == Endpoint {
				added[row.TenantID]++
			}
		case "updated":
			r.Updated++
		case "unchanged":
			r.Unchanged++
		case "differs":
			r.Differing = append(r.Differing, row.Place)
		case "refused":
			r.Bad = append(r.Bad, Remark{row.Place, v.detail})
		}
	}
	for _, id := range slices.Sorted(maps.Keys(s.usage)) {
		usage := s.usage[id]
		usage.Endpoints += added[id]
		if usage.Endpoints > usage.Limit {
			r.OverLimit = append(r.OverLimit, usage)
		}
	}
	return r
}
