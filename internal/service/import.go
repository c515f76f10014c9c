package service

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/ulak-webhooks/ulak/internal/catalog"
	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/webhook"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

// Import is records to add, and how.
type Import struct {
	Records    []Record
	DryRun     bool
	Update     bool     // change what exists already and differs
	NewSecrets bool     // make a secret for a new endpoint that has none
	Count      []string // tenants whose Usage is wanted
}

// Record has exactly one of its fields.
type Record struct {
	Tenant    *TenantRecord
	Endpoint  *EndpointRecord
	EventType *EventTypeRecord
	Contact   *ContactRecord
	Fault     error // why it could not be read
}

// ImportOutcome is what became of a record, or would in a dry run.
type ImportOutcome string

const (
	importCreated   ImportOutcome = "created"
	importUpdated   ImportOutcome = "updated"
	importUnchanged ImportOutcome = "unchanged"
	importDiffers   ImportOutcome = "differs"
	importRefused   ImportOutcome = "refused"
)

// ImportResult is one record's outcome.
type ImportResult struct {
	Outcome ImportOutcome
	Refusal *webhook.Error
}

// Usage is how many endpoints a tenant had before an import, and its limit after it.
type Usage struct {
	TenantID         string
	Endpoints, Limit int
}

// ImportReport has a result for each record, in order.
type ImportReport struct {
	Results []ImportResult
	Usage   []Usage
}

// Import stores the good records and reports the bad. It does not apply the endpoint limit.
func (o Operator) Import(ctx context.Context, in Import) (report ImportReport, err error) {
	ctx = ActingAs(ctx, o.caller, "import")
	s := o.service
	if max(len(in.Records), len(in.Count)) > wire.MostImportRecords {
		return report, wire.ErrImportTooLarge
	}
	for _, tenantID := range in.Count {
		if err := webhook.CheckTenantID(tenantID); err != nil {
			return report, err
		}
	}
	var (
		outcomes = make([]ImportOutcome, len(in.Records))
		faults   = make([]error, len(in.Records))
		scope    = store.ImportScope{Counted: in.Count}
		written  []endpointVersions
		urlRules = s.egress.LookUp(ctx, s.urlsOf(in.Records))
	)
	for i, record := range in.Records {
		switch {
		case record.Fault != nil:
			faults[i] = record.Fault
		case record.Tenant != nil:
			faults[i] = record.Tenant.check(&scope)
		case record.Endpoint != nil:
			faults[i] = s.checkEndpointRecord(ctx, urlRules, record.Endpoint, &scope)
		case record.Contact != nil:
			faults[i] = record.Contact.check(&scope)
		default:
			outcomes[i], faults[i] = o.importEventType(ctx, *record.EventType, in)
		}
	}
	err = s.store.Import(ctx, scope, in.DryRun, func(h *store.ImportBatch, now time.Time) {
		for i, record := range in.Records {
			switch {
			case faults[i] != nil:
			case record.Tenant != nil:
				outcomes[i], faults[i] = importTenant(h, record.Tenant, in, now)
			case record.Contact != nil:
				outcomes[i], faults[i] = importContact(h, record.Contact, in, now)
			case record.Endpoint != nil:
				before := h.Endpoint(record.Endpoint.TenantID, record.Endpoint.ID) // an update puts a copy in its place
				outcomes[i], faults[i] = s.importEndpoint(h, record.Endpoint, in, now)
				if faults[i] == nil && (outcomes[i] == importCreated || outcomes[i] == importUpdated) {
					written = append(written, endpointVersions{before, h.Endpoint(record.Endpoint.TenantID, record.Endpoint.ID)})
				}
			}
		}
		report.Usage = s.usage(h, in.Count)
	})
	if err == nil && !in.DryRun {
		s.auditImport(o.actor, written)
		s.auditImportedContacts(o.actor, in.Records)
	}
	for i, fault := range faults {
		result := ImportResult{Outcome: outcomes[i]}
		if refusal, ok := errors.AsType[*webhook.Error](fault); ok && refusal.Kind != webhook.KindUnavailable {
			result = ImportResult{importRefused, refusal}
		} else {
			err = cmp.Or(err, fault)
		}
		report.Results = append(report.Results, result)
	}
	return report, err
}

func (s *Service) usage(h *store.ImportBatch, tenantIDs []string) []Usage {
	usage := make([]Usage, len(tenantIDs))
	for i, id := range tenantIDs {
		tenant, _ := h.Tenant(id)
		usage[i] = Usage{id, h.EndpointsBefore(id), *cmp.Or(tenant.MaxEndpoints, &s.limits.EndpointsPerTenant)}
	}
	return usage
}

// byMeaning hides what a trip through a file changes: time zones, the spacing of JSON, and empty against absent.
var byMeaning = json.JoinOptions(json.Deterministic(true), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true),
	json.WithMarshalers(json.JoinMarshalers(
		json.MarshalFunc(func(t time.Time) ([]byte, error) { return json.Marshal(t.UnixMicro()) }),
		json.MarshalFunc(func(d time.Duration) ([]byte, error) { return json.Marshal(d.Microseconds()) }),
		json.MarshalFunc(func(document []byte) ([]byte, error) { return []byte(cmp.Or(string(document), "null")), nil }),
	)))

// compare decides what becomes of something that is stored already.
func compare[T any](stored, imported *T, update bool) (ImportOutcome, error) {
	before, beforeErr := json.Marshal(stored, byMeaning)
	after, afterErr := json.Marshal(imported, byMeaning)
	switch err := cmp.Or(beforeErr, afterErr); {
	case err != nil || string(before) == string(after):
		return importUnchanged, err
	case update:
		return importUpdated, nil
	}
	return importDiffers, nil
}

func checkCreatedAt(t time.Time) error {
	if !t.IsZero() && (t.Unix() <= 0 || time.Until(t) > 24*time.Hour) {
		return webhook.Invalid("invalid_time", "createdAt", "createdAt must be after 1970 and not in the future; this is %s",
			t.UTC().Format(time.RFC3339))
	}
	return nil
}

// TenantRecord is a tenant to import. A zero field is left as it is.
type TenantRecord webhook.Tenant

func (r *TenantRecord) check(scope *store.ImportScope) error {
	r.ID, r.Name = strings.TrimSpace(r.ID), strings.TrimSpace(r.Name)
	r.ExternalID = strings.TrimSpace(r.ExternalID)
	err := cmp.Or(webhook.CheckTenantID(r.ID), webhook.CheckLabel("name", r.Name, longestName), checkEndpointLimit("maxEndpoints",
		r.MaxEndpoints), webhook.CheckExternalID(r.ExternalID),
		checkPublishRate("publishRate", r.PublishRate), webhook.CheckAlias("uid", r.UID), r.Metadata.Check(), checkCreatedAt(r.CreatedAt))
	if err != nil {
		return err
	}
	if r.ThrottleRate < 0 || r.ThrottleRate > webhook.HighestRate {
		return webhook.Invalid("invalid_value", "throttleRate", "throttleRate must be from 0 to %d", webhook.HighestRate)
	}
	scope.Tenants = append(scope.Tenants, r.ID)
	if r.ExternalID != "" {
		scope.ExternalIDs = append(scope.ExternalIDs, r.ExternalID)
	}
	if r.UID != "" {
		scope.TenantUIDs = append(scope.TenantUIDs, r.UID)
	}
	return nil
}

func importTenant(h *store.ImportBatch, r *TenantRecord, in Import, now time.Time) (outcome ImportOutcome, err error) {
	stored, exists := h.Tenant(r.ID)
	tenant := stored
	tenant.ID, tenant.Name, tenant.UID = r.ID, cmp.Or(r.Name, stored.Name), cmp.Or(r.UID, stored.UID)
	tenant.MaxEndpoints, tenant.ThrottleRate = cmp.Or(r.MaxEndpoints, stored.MaxEndpoints), cmp.Or(r.ThrottleRate, stored.ThrottleRate)
	tenant.PublishRate = cmp.Or(r.PublishRate, stored.PublishRate)
	tenant.ExternalID = cmp.Or(r.ExternalID, stored.ExternalID)
	if r.Metadata != nil {
		tenant.Metadata = r.Metadata
	}
	// A tenant that exists only because it was used has nothing to lose, but for an external id that a trust policy may name.
	isBlank := stored.UpdatedAt.IsZero() && (stored.ExternalID == "" || stored.ExternalID == tenant.ExternalID)
	if isBlank {
		tenant.CreatedAt = cmp.Or(r.CreatedAt, stored.CreatedAt, now)
	}
	if !exists {
		return importCreated, h.PutTenant(tenant)
	}
	outcome, err = compare(&stored, &tenant, in.Update || isBlank)
	if outcome == importUpdated {
		err = h.PutTenant(tenant)
	}
	return outcome, err
}

// EventTypeRecord is an entry of the catalog to import.
type EventTypeRecord struct {
	Name      string
	CreatedAt time.Time
	EventTypeChange
}

var errNothingToWrite = webhook.Errorf(webhook.KindConflict, "nothing_to_write", "the catalog stays as it is")

func (o Operator) importEventType(ctx context.Context, r EventTypeRecord, in Import) (outcome ImportOutcome, err error) {
	if err := checkCreatedAt(r.CreatedAt); err != nil {
		return "", err
	}
	if r.SchemaVersions != nil && (r.Schema.Value == nil || !catalog.AreSchemasByVersion(r.SchemaVersions)) {
		return "", webhook.Invalid("invalid_value", "schemaVersions",
			`schemaVersions must be schemas by version, as in {"1":{}}, with the latest in schema too`)
	}
	var (
		before webhook.EventType
		after  *webhook.EventType
	)
	r.allow = func(entry *webhook.EventType, _ bool) error {
		before, after = *entry, entry
		return nil
	}
	_, err = o.saveEventType(ctx, r.Name, r.EventTypeChange, func(exists bool) (err error) {
		if exists {
			outcome, err = compare(&before, after, in.Update)
		} else {
			outcome, after.CreatedAt = importCreated, cmp.Or(r.CreatedAt, after.CreatedAt)
		}
		if err == nil && after.Enforce && outcome != importDiffers {
			err = catalog.CheckEnforceable(ctx, after)
		}
		if err == nil && (in.DryRun || exists && outcome != importUpdated) {
			return errNothingToWrite
		}
		return err
	})
	if errors.Is(err, errNothingToWrite) {
		err = nil
	}
	return outcome, err
}
