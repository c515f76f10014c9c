package api_test

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

type documentedSchema struct {
	Ref        string `json:"$ref"`
	Enum       []any
	AnyOf      []documentedSchema
	Required   []string
	Items      *documentedSchema
	Properties map[string]documentedSchema
}

func (s documentedSchema) values() (values []string) {
	if s.Items != nil {
		return s.Items.values()
	}
	if s.AnyOf != nil {
		return s.AnyOf[0].values()
	}
	for _, value := range s.Enum {
		if text, isText := value.(string); isText {
			values = append(values, text)
		}
	}
	return values
}

type documentedOperation struct {
	OperationID string
	Parameters  []struct {
		Name   string
		Schema documentedSchema
	}
	Responses map[string]struct {
		Content map[string]struct{ Schema documentedSchema }
	}
}

type servedDocument struct {
	Paths      map[string]map[string]documentedOperation
	Components struct{ Schemas map[string]documentedSchema }
}

func (d servedDocument) answer(op documentedOperation, status string) documentedSchema {
	return d.Components.Schemas[filepath.Base(op.Responses[status].Content["application/json"].Schema.Ref)]
}

// sourceFacts is what the source says, outside the portal and the Svix API, which have codes of their own.
type sourceFacts struct {
	codes     []string
	constants map[string][]string // by package and type
}

func readSource(t *testing.T) sourceFacts {
	facts := sourceFacts{constants: map[string][]string{}}
	err := filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "portal" || entry.Name() == "svix"):
			return filepath.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err == nil {
			facts.read(t, path, file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	facts.codes = append(facts.codes, facts.constants["egress.reason"]...)
	return facts
}

func (f *sourceFacts) read(t *testing.T, path string, file *ast.File) {
	nameOf := func(e ast.Expr) string {
		switch e := e.(type) {
		case *ast.Ident:
			return file.Name.Name + "." + e.Name
		case *ast.SelectorExpr:
			if owner, isName := e.X.(*ast.Ident); isName {
				return owner.Name + "." + e.Sel.Name
			}
		}
		return ""
	}
	named := map[string]string{}
	var codes []ast.Expr
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.ValueSpec:
			if len(node.Values) == 1 && literal(node.Values[0]) != "" {
				named[node.Names[0].Name] = literal(node.Values[0])
				f.constants[nameOf(node.Type)] = append(f.constants[nameOf(node.Type)], literal(node.Values[0]))
			}
		case *ast.CallExpr:
			if place, makesError := map[string]int{"webhook.Invalid": 0, "webhook.Errorf": 1}[nameOf(node.Fun)]; makesError {
				codes = append(codes, node.Args[place])
			}
		case *ast.CompositeLit:
			for _, element := range node.Elts {
				pair, isPair := element.(*ast.KeyValueExpr)
				if isPair && slices.Contains([]string{"webhook.Error", "wire.Problem"}, nameOf(node.Type)) &&
					nameOf(pair.Key) == file.Name.Name+".Code" {
					codes = append(codes, pair.Value)
				}
			}
		}
	}
	for _, code := range codes {
		name, isName := code.(*ast.Ident)
		switch {
		case literal(code) != "":
			f.codes = append(f.codes, literal(code))
		case isName && named[name.Name] != "":
			f.codes = append(f.codes, named[name.Name])
		case isName && filepath.Base(path) != "errors.go":
			t.Errorf("%s makes an error with the code %s, which is no constant of that file", path, name.Name)
		}
	}
}

func literal(e ast.Expr) string {
	if basic, isBasic := e.(*ast.BasicLit); isBasic {
		text, _ := strconv.Unquote(basic.Value)
		return text
	}
	return ""
}

func sameValues(t *testing.T, what string, documented, inSource []string) {
	t.Helper()
	if len(inSource) == 0 {
		t.Errorf("%s: the source has no values", what)
	}
	for _, value := range inSource {
		if !slices.Contains(documented, value) {
			t.Errorf("%s: the OpenAPI document lacks %q", what, value)
		}
	}
	for _, value := range documented {
		if !slices.Contains(inSource, value) {
			t.Errorf("%s: the source lacks %q", what, value)
		}
	}
}

func TestOpenAPIDocument(t *testing.T) {
	var document servedDocument
	if err := json.Unmarshal([]byte(apitest.Start(t, ulak.Config{}).Client(t).Get("/api/v1/openapi.json").Body), &document); err != nil {
		t.Fatal(err)
	}
	schemas, source := document.Components.Schemas, readSource(t)
	operations := map[string]documentedOperation{}
	for path, methods := range document.Paths {
		for _, op := range methods {
			if _, taken := operations[op.OperationID]; taken || !regexp.MustCompile(`^[a-z][A-Za-z]+$`).MatchString(op.OperationID) {
				t.Errorf("%s has the operationId %q", path, op.OperationID)
			}
			operations[op.OperationID] = op
		}
	}
	parameter := func(id, name string) (schema documentedSchema, found bool) {
		for _, p := range operations[id].Parameters {
			if p.Name == name {
				return p.Schema, true
			}
		}
		return schema, false
	}

	t.Run("error codes", func(t *testing.T) {
		sameValues(t, "errorCodes", schemas["Problem"].Properties["code"].values(), source.codes)
	})
	t.Run("enums", func(t *testing.T) {
		of := func(name string, except ...string) []string {
			return slices.DeleteFunc(slices.Clone(source.constants["webhook."+name]), func(v string) bool { return slices.Contains(except, v) })
		}
		statuses := of("DeliveryStatus", "scheduled") // that one only filters
		skips := of("SkipReason", "filter_failed")    // that one stays in the store
		for place, want := range map[string][]string{
			"APIKey.permissions": of("Permission"), "APIKeyInput.permissions": of("Permission"), "Attempt.failure": of("Failure"),
			"Delivery.status": statuses, "DeliveryDetail.statusReason": of("EndReason"), "Delivery.remedies": of("Remedy"),
			"Endpoint.status": of("EndpointStatus"), "Endpoint.statusReason": of("StatusReason"), "EventDetail.match": of("Match"),
			"Fate.reason": slices.Concat(skips, of("EndReason")), "Fate.status": slices.Concat(statuses, []string{"skipped"}),
			"Oauth2Summary.authMethod": of("AuthMethod"), "Replay.status": of("ReplayStatus"), "Replay.which": of("ReplayScope"),
			"Statistics.window": source.constants["service.Window"], "Wait.reason": of("WaitReason"),
		} {
			schema, property, _ := strings.Cut(place, ".")
			sameValues(t, place, schemas[schema].Properties[property].values(), want)
		}
		for place, want := range map[string][]string{
			"listDeliveries.status": of("DeliveryStatus"), "listAllDeliveries.status": of("DeliveryStatus"),
			"listEndpoints.status": of("EndpointStatus"), "listAllEndpoints.status": of("EndpointStatus"),
			"getEndpointStatistics.window": source.constants["service.Window"],
		} {
			id, name, _ := strings.Cut(place, ".")
			schema, _ := parameter(id, name)
			sameValues(t, place, schema.values(), want)
		}
	})
	t.Run("secrets", func(t *testing.T) {
		for id, want := range map[string][2]string{
			"createEndpoint": {"201", "secret"}, "createSubscription": {"201", "secret"}, "rotateSecret": {"200", "secret"},
			"createAPIKey": {"201", "key"},
		} {
			if !slices.Contains(document.answer(operations[id], want[0]).Required, want[1]) {
				t.Errorf("%s does not promise %s", id, want[1])
			}
		}
		if slices.Contains(document.answer(operations["getEndpoint"], "200").Required, "secret") {
			t.Error("getEndpoint promises a secret")
		}
	})
	t.Run("paging", func(t *testing.T) {
		for id, op := range operations {
			_, isPage := document.answer(op, "200").Properties["nextCursor"]
			isPage = isPage && id != "listDestinationKinds" // it is always whole
			_, hasCursor := parameter(id, "cursor")
			if _, hasLimit := parameter(id, "limit"); isPage != (hasCursor && hasLimit) {
				t.Errorf("%s: answers with a page %t, takes cursor %t, takes limit %t", id, isPage, hasCursor, hasLimit)
			}
		}
	})
}
