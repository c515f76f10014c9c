// Package clientgen writes the generated parts of the clients from the OpenAPI document. Its tests fail when a file is
// stale, and renew it with -update.
package clientgen

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// Renewal is the command that renews every generated file.
const Renewal = "go test ./internal/clientgen -update"

const tenantPath = "/api/v1/tenants/{tenant}"

// Operation is one method on one path.
type Operation struct {
	ID          string // listEndpoints
	Method      string // GET
	Path        string // /api/v1/tenants/{tenant}/endpoints
	Summary     string // without a full stop
	Description string // the permission that it needs

	PathParameters []Parameter // in the order of Path
	Query          []Parameter
	Headers        []Parameter

	Body         Schema // nil if it takes none
	BodyRequired bool
	Answer       Schema // nil if it gives none
	DryRun       Schema // the answer to a body with dryRun, if that is another
	Row          Schema // the type of data's items, if the answer is a page with a nextCursor
}

// OfTenant reports whether the first path parameter is a tenant's id.
func (o Operation) OfTenant() bool { return strings.HasPrefix(o.Path, tenantPath) }

// Repeatable reports whether a client may send the request again when it got no answer. A publish needs its
// Idempotency-Key for that. A repeated DELETE would report that its own work is not found, and a repeated poll would
// hide a second lot of deliveries.
func (o Operation) Repeatable() bool {
	switch o.ID {
	case "publishEvent", "publishBatch", "acknowledgeDeliveries":
		return true
	case "pollEndpoint":
		return false
	}
	return o.Method == http.MethodGet || o.Method == http.MethodPut
}

// Slow reports whether the server answers only when work is done that may take minutes.
func (o Operation) Slow() bool {
	switch o.ID {
	case "testEndpoint", "eraseEvents", "deleteTenant", "importRecords", "rekey", "createReplay", "createReplayAcrossTenants":
		return true
	}
	return false
}

// Parameter is a value in the path, the query or a header.
type Parameter struct {
	Name        string `json:"name"`
	In          string `json:"in"`
	Description string `json:"description"`
	Required    bool   `json:"required"`
	Schema      Schema `json:"schema"`
}

// Schema is a JSON Schema, as the document has it.
type Schema []byte

// UnmarshalJSON implements json.Unmarshaler.
func (s *Schema) UnmarshalJSON(text []byte) error {
	*s = slices.Clone(text)
	return nil
}

// Name returns the name of the component that the schema refers to, or "" if it is written in place.
func (s Schema) Name() string {
	var reference struct {
		Ref string `json:"$ref"`
	}
	_ = json.Unmarshal(s, &reference) // no schema has no name
	return strings.TrimPrefix(reference.Ref, "#/components/schemas/")
}

type message struct {
	Required bool
	Content  map[string]struct{ Schema Schema }
}

func (m message) schema() Schema { return m.Content["application/json"].Schema }

type documentedOperation struct {
	OperationID, Summary, Description string
	Parameters                        []Parameter
	RequestBody                       message
	Responses                         map[string]message
}

// Operations returns the operations of an OpenAPI document, by path and then by method.
func Operations(document []byte) ([]Operation, error) {
	var parsed struct {
		Paths      map[string]map[string]documentedOperation
		Components struct {
			Schemas map[string]struct {
				Properties map[string]struct{ Items Schema }
			}
		}
	}
	if err := json.Unmarshal(document, &parsed); err != nil {
		return nil, fmt.Errorf("read the OpenAPI document: %w", err)
	}
	var operations []Operation
	for path, methods := range parsed.Paths {
		for method, documented := range methods {
			operation := documented.operation(strings.ToUpper(method), path)
			if slices.ContainsFunc(operation.Query, func(p Parameter) bool { return p.Name == "cursor" }) {
				operation.Row = parsed.Components.Schemas[operation.Answer.Name()].Properties["data"].Items
			}
			operations = append(operations, operation)
		}
	}
	slices.SortFunc(operations, func(a, b Operation) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Method, b.Method)) })
	return operations, nil
}

func (d documentedOperation) operation(method, path string) Operation {
	o := Operation{
		ID: d.OperationID, Method: method, Path: path, Summary: d.Summary, Description: d.Description,
		Body: d.RequestBody.schema(), BodyRequired: d.RequestBody.Required,
	}
	for _, parameter := range d.Parameters {
		switch parameter.In {
		case "path":
			o.PathParameters = append(o.PathParameters, parameter)
		case "query":
			o.Query = append(o.Query, parameter)
		case "header":
			o.Headers = append(o.Headers, parameter)
		}
	}
	// Of two successes, 200 is that of a dry run.
	for _, status := range slices.Sorted(maps.Keys(d.Responses)) {
		if code, _ := strconv.Atoi(status); code/100 == 2 {
			o.DryRun, o.Answer = o.Answer, d.Responses[status].schema()
		}
	}
	return o
}
