package apitest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// Route is an operation of the OpenAPI document.
type Route struct {
	ID, Method, Path string
	Permission       string
	Status           int // of success

	request, success, failure, dryRun *jsonschema.Schema // nil without a body
}

// document is read once: every server of a process serves the same, but for its kinds of endpoint.
var document struct {
	once   sync.Once
	routes map[string]Route // by pattern
	mux    *http.ServeMux
	err    error
}

// Routes returns every operation of the OpenAPI document that the server serves.
func (s *Server) Routes(tb testing.TB) (routes []Route) {
	tb.Helper()
	if err := s.readDocument(); err != nil {
		tb.Fatal(err)
	}
	for _, route := range document.routes {
		routes = append(routes, route)
	}
	slices.SortFunc(routes, func(a, b Route) int { return strings.Compare(a.ID, b.ID) })
	return routes
}

// CheckRequest reports how a request's body departs from the document.
func (r Route) CheckRequest(body string) error { return validate(r.request, body) }

var kindsOfNode = regexp.MustCompile(`"enum":\["push","pull"[^]]*\],`)

// WithAnyKind makes a node's OpenAPI document fit every node, by leaving out the list of its own kinds of endpoint.
func WithAnyKind(document string) string { return kindsOfNode.ReplaceAllString(document, "") }

func (s *Server) readDocument() error {
	document.once.Do(func() {
		served := httptest.NewRecorder()
		s.Ulak.Handler().ServeHTTP(served, httptest.NewRequest(http.MethodGet, "/api/v1/openapi.json", nil))
		document.routes, document.err = parseRoutes(WithAnyKind(served.Body.String()))
		document.mux = http.NewServeMux()
		for pattern := range document.routes {
			document.mux.Handle(pattern, http.NotFoundHandler())
		}
	})
	return document.err
}

func parseRoutes(text string) (map[string]Route, error) {
	type body struct{ Content map[string]struct{} }
	var parsed struct {
		Paths map[string]map[string]struct {
			OperationID string
			Security    []map[string][]string
			RequestBody body
			Responses   map[string]body
		}
	}
	if err := json.Unmarshal([]byte(text), &parsed); err != nil {
		return nil, err
	}
	// Clients are told to expect new fields, but a field that is served today must be documented.
	whole, err := decode(strings.ReplaceAll(text, `"properties":{`, `"unevaluatedProperties":false,"properties":{`))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("urn:ulak:openapi", whole); err != nil {
		return nil, err
	}
	routes, escape := map[string]Route{}, strings.NewReplacer("/", "~1").Replace
	for path, operations := range parsed.Paths {
		for method, op := range operations {
			schema := func(place string, b body) *jsonschema.Schema {
				for mediaType := range b.Content {
					return compiler.MustCompile("urn:ulak:openapi#/paths/" + escape(path) + "/" + method + "/" + place + "/content/" +
						escape(mediaType) + "/schema")
				}
				return nil
			}
			route := Route{ID: op.OperationID, Method: strings.ToUpper(method), Path: path, request: schema("requestBody", op.RequestBody)}
			if len(op.Security) > 0 {
				route.Permission = strings.Join(op.Security[0]["bearer"], " ")
			}
			for key, response := range op.Responses {
				if _, accepts := op.Responses["202"]; accepts && key == "200" {
					route.dryRun = schema("responses/"+key, response)
				} else if status, err := strconv.Atoi(key); err == nil {
					route.Status, route.success = status, schema("responses/"+key, response)
				} else {
					route.failure = schema("responses/"+key, response)
				}
			}
			routes[route.Method+" "+path] = route
		}
	}
	return routes, nil
}

// checkDocumented lets the answer of a route that is not in the document pass.
func (s *Server) checkDocumented(request *http.Request, response *Response) error {
	if err := s.readDocument(); err != nil {
		return err
	}
	_, pattern := document.mux.Handler(request)
	route, documented := document.routes[pattern]
	switch contentType := response.Header.Get("Content-Type"); {
	case !documented:
		return nil
	case response.Status == route.Status && (route.success == nil || contentType == "application/json"):
		return validate(route.success, response.Body)
	case response.Status == http.StatusOK && route.dryRun != nil:
		return validate(route.dryRun, response.Body)
	case response.Status >= http.StatusBadRequest && contentType == "application/problem+json":
		return validate(route.failure, response.Body)
	default:
		return fmt.Errorf("the OpenAPI document has no answer %d of type %q", response.Status, contentType)
	}
}

func validate(schema *jsonschema.Schema, body string) error {
	if schema == nil {
		if body != "" {
			return fmt.Errorf("the OpenAPI document has no body here, but there is %.500s", body)
		}
		return nil
	}
	value, err := decode(body)
	if err != nil {
		return err
	}
	return schema.Validate(value)
}
