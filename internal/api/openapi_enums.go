package api

import (
	"reflect"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/ulak-webhooks/ulak/internal/webhook"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

var (
	endpointStatuses = strings.Fields("active paused disabled")
	deliveryStatuses = strings.Fields("pending succeeded failed canceled")
	windows          = strings.Fields("1h 24h 7d 30d")
	endReasons       = strings.Fields(`attempts_exhausted rejected blocked held_too_long not_polled pause_expired endpoint_deleted erased
		canceled_by_script`)
	failures = strings.Fields(`status redirect timeout dns connection_refused connection certificate tls forbidden_address proxy
		oauth2_token signing unacknowledged destination transformation`)
)

// enumsByType gives its values to each field of such a type in an answer, unless the field's tag names fewer.
var enumsByType = map[reflect.Type][]string{
	reflect.TypeFor[webhook.EndReason]():    endReasons,
	reflect.TypeFor[webhook.Failure]():      failures,
	reflect.TypeFor[webhook.AuthMethod]():   strings.Fields("client_secret_basic client_secret_post"),
	reflect.TypeFor[webhook.StatusReason](): strings.Fields("manual failing gone pause_expired"),
	reflect.TypeFor[webhook.Permission](): strings.Fields(
		"webhooks:read webhooks:poll webhooks:manage events:publish events:erase support operator"),
	reflect.TypeFor[webhook.WaitReason](): strings.Fields(`queued scheduled retry_wait endpoint_paused endpoint_disabled endpoint_deleted
		circuit_breaker retry_after rate_limit batch ordering poll acknowledgement`),
	reflect.TypeFor[webhook.Remedy](): strings.Fields(`mend_receiver test_endpoint resume_endpoint retry_delivery raise_rate_limit clear_head
		poll subscribe change_channels change_filter replay_missing send_elsewhere publish_again`),
}

// enumsByField is for plain strings, by the struct that declares them.
var enumsByField = map[string][]string{
	"Problem.Code": errorCodes, "ImportResult.Code": errorCodes, "SetAsideEvent.Code": errorCodes, "SetAsideReason.Code": errorCodes,
	"AuditRecord.Via":             strings.Fields("api svix portal console import command"),
	"Event.Match":                 strings.Fields("id delivery_id idempotency_key tag data"),
	"EndpointFailingData.Failure": failures,
	"EndpointResult.Status":       slices.Concat(deliveryStatuses, []string{"skipped"}),
	"EndpointResult.Reason": slices.Concat(endReasons, strings.Fields(
		"not_subscribed no_shared_channel filtered_out not_targeted endpoint_disabled endpoint_created_later")),
	"ContactInput.Language":      strings.Fields("en tr"),
	"ContactRecord.Language":     strings.Fields("en tr"),
	"TransformationRecord.SetBy": {webhook.SetByOperator, "tenant"},
}

// sources may be joined by a broker of a program that embeds Ulak.
var sources = strings.Fields("outbox nats sqs kafka rabbitmq")

// openEnum lists values and refuses no other string.
func openEnum(values []string) []*huma.Schema {
	return []*huma.Schema{{Type: huma.TypeString, Enum: enumOf(values, false)}, {Type: huma.TypeString}}
}

// listEnums gives the properties of a struct's schema their values.
func listEnums(properties map[string]*huma.Schema, t reflect.Type) {
	if t == reflect.TypeFor[wire.EndpointRecord]() || t == reflect.TypeFor[webhook.OAuth2]() {
		return // an import takes any string there, and answers for each record
	}
	for field := range t.Fields() {
		if field.Anonymous {
			listEnums(properties, field.Type)
		}
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		schema, valueType := properties[name], field.Type
		if schema == nil || schema.Enum != nil {
			continue
		}
		if schema.Items != nil {
			schema = schema.Items
		}
		for valueType.Kind() == reflect.Pointer || valueType.Kind() == reflect.Slice {
			valueType = valueType.Elem()
		}
		switch place := t.Name() + "." + field.Name; {
		case place == "SetAsideEvent.Source":
			schema.AnyOf = openEnum(sources)
		case enumsByField[place] != nil:
			schema.Enum = enumOf(enumsByField[place], schema.Nullable)
		case enumsByType[valueType] != nil:
			schema.Enum = enumOf(enumsByType[valueType], schema.Nullable)
		}
	}
}

func enumOf(values []string, nullable bool) []any {
	enum := mapped(values, func(value string) any { return value })
	if nullable {
		return append(enum, nil)
	}
	return enum
}
