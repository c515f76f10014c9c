package apitest

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// Response is a server's answer. Its methods stop the test if the answer is not as they expect.
type Response struct {
	Status int
	Header http.Header
	Body   string

	tb    testing.TB
	call  string
	value any
}

func decode(text string) (any, error) { return jsonschema.UnmarshalJSON(strings.NewReader(text)) }

// Want expects a status and, unless want is empty, JSON that holds want: an object may have more fields than it
// names, a list must have as many items, and null also stands for a field that is absent.
func (r *Response) Want(status int, want string) *Response {
	r.tb.Helper()
	if r.Status != status || !r.holds(want) {
		r.tb.Fatalf("%s\n got: %d %.2000s\nwant: %d %.2000s", r.call, r.Status, strings.TrimSpace(r.Body), status, want)
	}
	return r
}

// Refused expects an error with this status and code, whose detail mentions each of the texts.
func (r *Response) Refused(status int, code string, mentions ...string) *Response {
	r.tb.Helper()
	detail := r.Want(status, fmt.Sprintf(`{"status":%d,"code":%q}`, status, code)).Text("detail")
	for _, text := range mentions {
		if !strings.Contains(detail, text) {
			r.tb.Fatalf("%s: the detail %q does not mention %q", r.call, detail, text)
		}
	}
	return r
}

func (r *Response) holds(want string) bool {
	r.tb.Helper()
	if want == "" {
		return true
	}
	wanted, err := decode(want)
	if err != nil {
		r.tb.Fatalf("the test's own JSON %s: %v", want, err)
	}
	return holds(r.value, wanted)
}

func holds(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		fields, isObject := got.(map[string]any)
		for name, value := range want {
			if !holds(fields[name], value) {
				return false
			}
		}
		return isObject
	case []any:
		items, isList := got.([]any)
		return isList && slices.EqualFunc(items, want, holds)
	}
	return got == want
}

// Text returns the value at a path such as "data.0.id".
func (r *Response) Text(path string) string {
	r.tb.Helper()
	found := r.Texts(path)
	if len(found) != 1 {
		r.tb.Fatalf("%s: there is no %s in %d %.2000s", r.call, path, r.Status, r.Body)
	}
	return found[0]
}

// Texts returns the values other than null at a path in which * stands for every item of a list, as in "data.*.id".
func (r *Response) Texts(path string) []string { return find(r.value, strings.Split(path, ".")) }

func find(value any, steps []string) (found []string) {
	if value != nil && len(steps) == 0 {
		return []string{fmt.Sprint(value)}
	}
	switch value := value.(type) {
	case map[string]any:
		return find(value[steps[0]], steps[1:])
	case []any:
		for i, item := range value {
			if steps[0] == "*" || steps[0] == strconv.Itoa(i) {
				found = append(found, find(item, steps[1:])...)
			}
		}
	}
	return found
}
