package api

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

func exportTenant(t webhook.Tenant) wire.TenantRecord {
	return wire.TenantRecord{
		Record:       "tenant",
		ID:           t.ID,
		UID:          t.UID,
		Name:         t.Name,
		MaxEndpoints: t.MaxEndpoints,
		PublishRate:  t.PublishRate,
		ThrottleRate: t.ThrottleRate,
		Metadata:     t.Metadata,
		ExternalID:   t.ExternalID,
		CreatedAt:    wire.Instant(t.CreatedAt),
	}
}

func importTenant(r *wire.TenantRecord) service.Record {
	return service.Record{Tenant: &service.TenantRecord{
		ID: r.ID, UID: r.UID, Name: r.Name, MaxEndpoints: r.MaxEndpoints, PublishRate: r.PublishRate,
		ThrottleRate: r.ThrottleRate, Metadata: r.Metadata, ExternalID: r.ExternalID, CreatedAt: time.Time(r.CreatedAt),
	}}
}

func importEndpoint(r *wire.EndpointRecord) service.Record {
	return service.Record{Endpoint: &service.EndpointRecord{
		TenantID: r.TenantID, ID: r.ID, Patch: r.Patch(),
		Previous: importPrevious(r.PreviousSecrets), AlsoPrevious: importPrevious(r.AlsoPreviousSecrets),
		Status: r.Status, StatusReason: r.StatusReason, CreatedAt: time.Time(r.CreatedAt),
	}}
}

func importPrevious(records []wire.PreviousSecretRecord) (secrets []webhook.PreviousSecret) {
	for _, r := range records {
		secrets = append(secrets, webhook.PreviousSecret{Secret: r.Secret, ExpiresAt: time.Time(r.ExpiresAt)})
	}
	return secrets
}

func exportEventType(e webhook.EventType) wire.EventTypeRecord {
	record := wire.EventTypeRecord{
		Record: "eventType", Name: e.Name, Description: wire.OrNil(e.Description), Example: e.Example, Schema: e.Schema,
		SchemaVersions: e.SchemaVersions,
		Enforce:        wire.OrNil(e.Enforce), Deprecated: wire.OrNil(e.Deprecated), Archived: wire.OrNil(e.Archived),
		FeatureFlag: wire.OrNil(e.FeatureFlag),
		GroupName:   wire.OrNil(e.GroupName), CreatedAt: wire.Instant(e.CreatedAt),
	}
	if len(e.Tags) > 0 {
		record.Tags = &e.Tags
	}
	return record
}

func importEventType(r *wire.EventTypeRecord) service.Record {
	return service.Record{EventType: &service.EventTypeRecord{Name: r.Name, CreatedAt: time.Time(r.CreatedAt),
		EventTypeChange: service.EventTypeChange{
			Description: wire.Given(r.Description), Example: givenJSON(r.Example), Schema: givenJSON(r.Schema),
			SchemaVersions: givenJSON(r.SchemaVersions).Value,
			Enforce:        wire.Given(r.Enforce), Deprecated: wire.Given(r.Deprecated), Archived: wire.Given(r.Archived),
			FeatureFlag: wire.Given(r.FeatureFlag),
			GroupName:   wire.Given(r.GroupName),
			Tags:        wire.Given(r.Tags),
		}}}
}

func givenJSON(text jsontext.Value) service.Change[[]byte] {
	if len(text) == 0 || text.Kind() == 'n' {
		return service.Change[[]byte]{}
	}
	return wire.Given((*[]byte)(&text))
}
