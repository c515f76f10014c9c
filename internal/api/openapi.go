package api

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

const (
	bearerScheme = "bearer"
	schemaPrefix = "#/components/schemas/"
)

var pathParameter = regexp.MustCompile(`\{(\w+)\}`)

func openAPI(routes []description, kinds []webhook.EndpointKind) *huma.OpenAPI {
	schemas := huma.NewMapRegistry(schemaPrefix, schemaName)
	schemas.RegisterTypeAlias(reflect.TypeFor[jsontext.Value](), reflect.TypeFor[json.RawMessage]())
	document := &huma.OpenAPI{
		OpenAPI: "3.1.0",
		Info: &huma.Info{
			Title: "Ulak", Version: "1", License: &huma.License{Name: "MIT", Identifier: "MIT"},
			Description: "Publish events, and manage the endpoints that they are delivered to as signed webhooks. " +
				"Answers gain fields and enum values over time, so a client must take those that it does not know.",
		},
		Components: &huma.Components{Schemas: schemas, SecuritySchemes: map[string]*huma.SecurityScheme{
			bearerScheme: {Type: "http", Scheme: "bearer", Description: "The admin key, an API key, or the application's JWT."},
		}},
	}
	for _, route := range routes {
		document.AddOperation(route.describe(schemas))
		if !slices.ContainsFunc(document.Tags, func(tag *huma.Tag) bool { return tag.Name == route.tag }) {
			document.Tags = append(document.Tags, &huma.Tag{Name: route.tag})
		}
	}
	document.Webhooks = describeOperationalEvents(schemas)
	for name, schema := range schemas.Map() {
		t := schemas.TypeFromRef(schemaPrefix + name)
		requireEmbeddedFirst(schema, t, schemas)
		listEnums(schema.Properties, t)
		// Responses gain fields over time, and a generated client must not refuse them.
		if !strings.HasSuffix(name, "Input") {
			schema.AdditionalProperties = nil
		}
	}
	for _, name := range []string{"Endpoint", "CreatedEndpoint"} {
		schemas.Map()[name].Properties["kind"].Enum = mapped(kinds, func(kind webhook.EndpointKind) any { return kind })
	}
	splitTenantLimits(schemas.Map())
	return document
}

// splitTenantLimits says that an answer always has the limits that a request may leave out.
func splitTenantLimits(schemas map[string]*huma.Schema) {
	schemas["TenantLimitsInput"] = new(*schemas["TenantLimits"])
	schemas["TenantInput"].Properties["limits"].Ref = schemaPrefix + "TenantLimitsInput"
	schemas["TenantLimits"].Required = slices.Sorted(maps.Keys(schemas["TenantLimits"].Properties))
}

// publishedNames are the schemas whose Go types are named otherwise.
var publishedNames = map[string]string{
	"TLSInput": "TlsInput", "TLSSummary": "TlsSummary", "OAuth2Input": "Oauth2Input", "OAuth2Summary": "Oauth2Summary",
	"EndpointResult": "Fate",
}

// schemaName gives the names that generated clients use: EndpointList for List[Endpoint].
func schemaName(t reflect.Type, hint string) string {
	name := huma.DefaultSchemaNamer(t, hint)
	if item, isList := strings.CutPrefix(name, "List"); isList {
		return item + "List"
	}
	return cmp.Or(publishedNames[name], name)
}

// requireEmbeddedFirst lists required fields as they are declared, since generators order a constructor's arguments so.
func requireEmbeddedFirst(schema *huma.Schema, t reflect.Type, schemas huma.Registry) {
	for field := range t.Fields() {
		if field.Anonymous {
			// Not registered, since an embedded List[Event] has the name of the EventList that holds it.
			first := huma.SchemaFromType(schemas, field.Type).Required
			own := slices.DeleteFunc(schema.Required, func(name string) bool { return slices.Contains(first, name) })
			schema.Required = slices.Concat(first, own)
		}
	}
}

func (d description) describe(schemas huma.Registry) *huma.Operation {
	content := func(mediaType string, t reflect.Type) map[string]*huma.MediaType {
		if t == nil {
			return nil
		}
		schema := schemas.Schema(t, true, d.id)
		schema.Nullable = false // an empty list is []
		return map[string]*huma.MediaType{mediaType: {Schema: schema}}
	}
	op := &huma.Operation{
		OperationID: d.id, Method: d.method, Path: d.path, Tags: []string{d.tag}, Summary: d.summary,
		Description: "Needs the permission `" + string(d.permission) + "`.",
		Security:    []map[string][]string{{bearerScheme: {string(d.permission)}}},
		Responses: map[string]*huma.Response{
			strconv.Itoa(d.status): {Description: http.StatusText(d.status), Content: content(jsonType, d.out)},
			"default":              {Description: "An error", Content: content(problemType, reflect.TypeFor[wire.Problem]())},
		},
	}
	if d.permission == webhook.PermissionSupport {
		op.Description = "Needs the permission `operator` or `support`."
		op.Security = slices.Insert(op.Security, 0, map[string][]string{bearerScheme: {string(webhook.PermissionOperator)}})
	}
	if d.dryRun != nil {
		op.Responses[strconv.Itoa(http.StatusOK)] = &huma.Response{Description: "A dry run", Content: content(jsonType, d.dryRun)}
	}
	success := op.Responses[strconv.Itoa(d.status)]
	success.Headers = map[string]*huma.Param{}
	for _, p := range d.answerHeaders {
		success.Headers[p.name] = &huma.Param{Description: p.doc, Schema: &huma.Schema{Type: huma.TypeInteger}}
	}
	if d.in != nil {
		op.RequestBody = &huma.RequestBody{Required: !d.bodyOptional, Content: content(jsonType, d.in)}
	}
	for _, match := range pathParameter.FindAllStringSubmatch(d.path, -1) {
		op.Parameters = append(op.Parameters, &huma.Param{Name: match[1], In: "path", Required: true,
			Schema: &huma.Schema{Type: huma.TypeString}})
	}
	for _, p := range d.query {
		op.Parameters = append(op.Parameters, p.describe("query", d.choices[p.name]))
	}
	for _, p := range d.headers {
		op.Parameters = append(op.Parameters, p.describe("header", nil))
	}
	return op
}

func (p parameter) describe(in string, choices []string) *huma.Param {
	schema := &huma.Schema{Type: huma.TypeString}
	if choices != nil {
		schema.AnyOf = openEnum(choices) // a client that passes a plain string keeps compiling
	}
	switch p.name {
	case "limit":
		schema = &huma.Schema{Type: huma.TypeInteger, Minimum: new(1.0), Maximum: new(float64(service.LargestPageSize)),
			Default: service.DefaultPageSize}
	case "scheduled":
		schema.Type = huma.TypeBoolean
	case "since", "until":
		schema.Format = "date-time"
	}
	return &huma.Param{Name: p.name, In: in, Description: p.doc, Schema: schema}
}
