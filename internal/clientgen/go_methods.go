package clientgen

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/format"
	"regexp"
	"slices"
	"strings"

	"github.com/ulak-webhooks/ulak/internal/typegen"
)

var (
	// goMethodsByHand are the methods of the operations that publish.
	goMethodsByHand = map[string]string{"publishEvent": "Publish", "publishBatch": "PublishBatch"}

	// goParameterTypes are those that the document gives as text. Leaving out a tenantId or a user reaches everybody, so
	// an empty one is sent, for the server to refuse.
	goParameterTypes = map[string]string{
		"wait": "time.Duration", "visibility": "time.Duration", "secrets": "*bool", "tenantId": "*string", "user": "*string",
	}

	goSetters = map[string]string{
		"string": "setString", "*string": "setStringPointer", "*bool": "setBoolPointer", "int": "setInt", "time.Time": "setTime",
		"time.Duration": "setDuration",
	}

	goPathParameter = regexp.MustCompile(`\{\w+\}`)
)

// GoMethodName returns the name of an operation's method in the Go client.
func GoMethodName(o Operation) string { return cmp.Or(goMethodsByHand[o.ID], typegen.GoName(o.ID)) }

func goLink(o Operation) string {
	if o.OfTenant() {
		return "[TenantClient." + GoMethodName(o) + "]"
	}
	return "[Client." + GoMethodName(o) + "]"
}

// GoMethods returns the file of the Go client's methods.
func GoMethods(document []byte) ([]byte, error) {
	operations, err := Operations(document)
	if err != nil {
		return nil, err
	}
	var source strings.Builder
	fmt.Fprintf(&source, "// %s\n\npackage client\n\nimport (\n\"context\"\n\"encoding/json\"\n\"iter\"\n\"time\"\n)\n", goHeader)
	for _, o := range operations {
		if goMethodsByHand[o.ID] == "" {
			newGoMethod(&source, o).write()
		}
	}
	return format.Source([]byte(source.String()))
}

// goMethod writes the methods of one operation.
type goMethod struct {
	Operation
	source *strings.Builder

	name             string
	receiver, client string
	signature        string   // the parameters
	arguments        string   // the same without their types
	ids              []string // for the path
}

func newGoMethod(source *strings.Builder, o Operation) goMethod {
	m := goMethod{
		Operation: o, source: source, name: GoMethodName(o), receiver: "c *Client", client: "c",
		signature: "ctx context.Context", arguments: "ctx",
	}
	for i, parameter := range o.PathParameters {
		if i == 0 && o.OfTenant() {
			m.receiver = "t *TenantClient"
			m.client = "t.client"
			m.ids = append(m.ids, "t.id")
			continue
		}
		m.ids = append(m.ids, parameter.Name)
		m.signature += ", " + parameter.Name + " string"
		m.arguments += ", " + parameter.Name
	}
	if o.Body != nil {
		m.signature += ", input " + goType(o.Body)
	}
	if m.hasParams() {
		m.signature += ", params *" + m.name + "Params"
	}
	return m
}

func (m goMethod) linef(format string, args ...any) { fmt.Fprintf(m.source, format+"\n", args...) }

func (m goMethod) hasParams() bool { return len(m.Query)+len(m.Headers) > 0 }

func (m goMethod) write() {
	if m.hasParams() {
		m.writeParams()
	}
	about := fmt.Sprintf("%s calls %s %s.\n//\n// %s. %s", m.name, m.Method, m.Path, m.Summary, m.Description)
	switch {
	case m.Row != nil:
		m.writeList(about)
		m.writeCall(m.name+"Page", m.name+"Page returns one page of "+goLink(m.Operation)+".", m.Answer, "input")
	case m.DryRun != nil:
		m.writeCall(m.name, about, m.Answer, "input")
		body := fmt.Sprintf("struct {\n%s\nDryRun bool `json:\"dryRun\"`\n}{input, true}", goType(m.Body))
		m.writeCall(m.name+"DryRun", m.name+"DryRun says what "+goLink(m.Operation)+" would do, and changes nothing.", m.DryRun, body)
	default:
		m.writeCall(m.name, about, m.Answer, "input")
	}
}

func (m goMethod) writeParams() {
	m.linef("\n// %[1]sParams are the parameters of %[2]s.\ntype %[1]sParams struct {", m.name, goLink(m.Operation))
	for _, parameter := range slices.Concat(m.Query, m.Headers) {
		m.linef("// %s\n%s %s", parameter.Description, typegen.GoName(parameter.Name), goParameterType(parameter))
	}
	m.linef("}")
}

func (m goMethod) writeList(about string) {
	m.linef(`
// %[1]s
func (%[2]s) %[3]s(%[4]s) iter.Seq2[%[5]s, error] {
	given := orZero(params)
	return paged(given.Cursor, func(cursor string) ([]%[5]s, *string, error) {
		next := given
		next.Cursor = cursor
		page, err := %[6]s.%[3]sPage(%[7]s, &next)
		return page.Data, page.NextCursor, err
	})
}`, about, m.receiver, m.name, m.signature, goType(m.Row), m.receiver[:1], m.arguments)
}

func (m goMethod) writeCall(name, about string, answer Schema, body string) {
	results, call := "error", "send"
	if answer != nil {
		results = "(" + goType(answer) + ", error)"
		call = "call[" + goType(answer) + "]"
	}
	m.linef("\n// %s\nfunc (%s) %s(%s) %s {", about, m.receiver, name, m.signature, results)
	if m.hasParams() {
		m.linef("given := orZero(params)")
	}
	path := goPathParameter.ReplaceAllLiteralString(strings.TrimPrefix(m.Path, "/api/v1"), "%s")
	fields := []string{fmt.Sprintf("method: %q, path: %q", m.Method, path)}
	if len(m.ids) > 0 {
		fields = append(fields, "ids: []string{"+strings.Join(m.ids, ", ")+"}")
	}
	fields = append(fields, m.writeParameters("query", m.Query)...)
	fields = append(fields, m.writeParameters("header", m.Headers)...)
	if m.Body != nil {
		fields = append(fields, "body: "+body)
	}
	if m.Repeatable() {
		fields = append(fields, "repeatable: true")
	}
	if m.Slow() || m.ID == "pollEndpoint" {
		fields = append(fields, "slow: true")
	}
	m.linef("return %s(ctx, %s, request{\n%s,\n})\n}", call, m.client, strings.Join(fields, ", "))
}

// writeParameters fills a variable, and returns the request's field for it, if there is need of one.
func (m goMethod) writeParameters(variable string, parameters []Parameter) []string {
	if len(parameters) == 0 {
		return nil
	}
	m.linef("%s := parameters{}", variable)
	for _, parameter := range parameters {
		m.linef("%s.%s(%q, given.%s)", variable, goSetters[goParameterType(parameter)], parameter.Name, typegen.GoName(parameter.Name))
	}
	return []string{variable + ": " + variable}
}

// goOutline is what decides the Go type of a schema that is written in place.
type goOutline struct {
	Type, Format string
	Items        Schema
}

func outlineOf(s Schema) (outline goOutline) {
	_ = json.Unmarshal(s, &outline) // what has no such outline is raw JSON, or text
	return outline
}

func goParameterType(parameter Parameter) string {
	switch outline := outlineOf(parameter.Schema); {
	case outline.Type == "integer":
		return "int"
	case outline.Type == "boolean":
		return "*bool"
	case outline.Format == "date-time":
		return "time.Time"
	}
	return cmp.Or(goParameterTypes[parameter.Name], "string")
}

func goType(s Schema) string {
	if s.Name() != "" {
		return typegen.GoName(s.Name())
	}
	if outline := outlineOf(s); outline.Type == "array" {
		return "[]" + goType(outline.Items)
	}
	return "json.RawMessage"
}
