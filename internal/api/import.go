package api

import (
	"context"
	"net/http"
	"reflect"
	"slices"
	"strconv"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/ulak-webhooks/ulak/internal/jsonhttp"
	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

var importLimit = jsonhttp.Limit{Bytes: 16 << 20, Refusal: webhook.Errorf(webhook.KindTooLarge, "batch_too_large", "an import can have at most 16 MiB; split it")}

type importInput struct {
	Records    importRecords `json:"records" maxItems:"500"`
	DryRun     bool          `json:"dryRun,omitzero" doc:"Store nothing."`
	Update     bool          `json:"update,omitzero" doc:"Set the given fields of what exists already."`
	NewSecrets bool          `json:"newSecrets,omitzero" doc:"Make a secret for a new endpoint that has none, instead of refusing it."`
	Count      []string      `json:"count,omitzero" maxItems:"500" doc:"The tenants to show in usage."`
}

// anyRecord keeps a record's fault to itself, so that the others are still read.
type anyRecord service.Record

func (r *anyRecord) UnmarshalJSON(text []byte) error {
	var kind struct {
		Record string `json:"record"`
	}
	_ = json.Unmarshal(text, &kind, jsonhttp.AnyData) // it then has no kind
	var fields interface{ record() service.Record }
	switch kind.Record {
	case "tenant":
		fields = &tenantRecord{}
	case "endpoint":
		fields = &endpointRecord{}
	case "eventType":
		fields = &eventTypeRecord{}
	default:
		r.Fault = webhook.Invalid("invalid_value", "record", `each record must be an object whose "record" is tenant, endpoint or eventType`)
		return nil
	}
	if err := json.Unmarshal(text, fields, json.RejectUnknownMembers(true), jsontext.AllowDuplicateNames(true)); err != nil {
		r.Fault = explain(err)
	} else {
		*r = anyRecord(fields.record())
	}
	return nil
}

func (anyRecord) Schema(registry huma.Registry) *huma.Schema {
	kinds := []reflect.Type{reflect.TypeFor[tenantRecord](), reflect.TypeFor[endpointRecord](), reflect.TypeFor[eventTypeRecord]()}
	return &huma.Schema{OneOf: mapped(kinds, func(t reflect.Type) *huma.Schema { return registry.Schema(t, true, "") })}
}

type importReport struct {
	Results []importResult `json:"results" nullable:"false" doc:"One for each record, in order."`
	Usage   []tenantUsage  `json:"usage" nullable:"false"`
}

type importResult struct {
	Outcome service.ImportOutcome `json:"outcome" enum:"created,updated,unchanged,differs,refused" doc:"differs: it exists with other values, and was left as it is."`
	Code    string                `json:"code,omitzero"`
	Field   string                `json:"field,omitzero"`
	Detail  string                `json:"detail,omitzero"`
}

type tenantUsage struct {
	TenantID  string `json:"tenantId"`
	Endpoints int    `json:"endpoints" doc:"Before this import."`
	Limit     int    `json:"limit" doc:"An import may exceed it."`
}

func showImportResult(r service.ImportResult) importResult {
	if r.Refusal == nil {
		return importResult{Outcome: r.Outcome}
	}
	return importResult{r.Outcome, r.Refusal.Code, r.Refusal.Field, r.Refusal.Detail}
}

func (s *server) addImportRoutes() {
	const tag = "Import and export"
	add(s, operation{id: "importRecords", method: http.MethodPost, path: root + "/import", tag: tag, summary: "Import tenants, endpoints and event types", bodyLimit: importLimit},
		asOperator, func(ctx context.Context, o service.Operator, _ *request, in *importInput) (importReport, error) {
			report, err := o.Import(ctx, service.Import{
				Records: mapped(in.Records, func(r anyRecord) service.Record { return service.Record(r) }),
				DryRun:  in.DryRun, Update: in.Update, NewSecrets: in.NewSecrets, Count: in.Count,
			})
			return importReport{mapped(report.Results, showImportResult), mapped(report.Usage, func(u service.Usage) tenantUsage { return tenantUsage(u) })}, err
		})
	add(s, operation{id: "exportTenants", method: http.MethodGet, path: root + "/export/tenants", tag: tag, summary: "List tenants as records", query: slices.Concat(paging, tenantFilter)},
		asOperator, func(ctx context.Context, o service.Operator, r *request, _ *none) (list[tenantRecord], error) {
			page, err := o.ExportTenants(ctx, r.values["tenantId"], r.page)
			return listOf(page, exportTenant), err
		})
	secrets := []parameter{{"secrets", "true adds secrets, headers, tls and oauth2."}}
	add(s, operation{id: "exportEndpoints", method: http.MethodGet, path: root + "/export/endpoints", tag: tag, summary: "List endpoints as records", query: slices.Concat(paging, tenantFilter, secrets)},
		asOperator, func(ctx context.Context, o service.Operator, r *request, _ *none) (list[endpointRecord], error) {
			withSecrets, err := strconv.ParseBool(r.values["secrets"])
			if err != nil && r.values["secrets"] != "" {
				return list[endpointRecord]{}, webhook.Invalid("invalid_value", "secrets", "secrets must be true or false")
			}
			page, err := o.ExportEndpoints(ctx, r.values["tenantId"], withSecrets, r.page)
			return listOf(page, func(e *webhook.Endpoint) endpointRecord { return exportEndpoint(e, withSecrets) }), err
		})
	add(s, operation{id: "exportEventTypes", method: http.MethodGet, path: root + "/export/event-types", tag: tag, summary: "List the catalog as records", query: paging},
		asOperator, func(ctx context.Context, o service.Operator, r *request, _ *none) (list[eventTypeRecord], error) {
			page, err := o.ExportEventTypes(ctx, r.page)
			return listOf(page, exportEventType), err
		})
}
