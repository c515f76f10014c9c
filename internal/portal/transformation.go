package portal

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const (
	codeField      = "transformation.code"
	variablesField = "transformation.variables"
)

func (s *server) addTransformationPages() {
	s.page("/endpoints/{id}/transformation", showTransformation)
	s.action("/endpoints/{id}/transformation", postTransformation)
}

// scriptFields is what can be typed into the editor, as it was typed, so that a refusal loses none of it.
type scriptFields struct {
	Code             string
	Enabled          bool
	NewVariables     string
	RemovedVariables map[string]bool
	Sample           string
	Edit             editView // Was is the scriptVersion that the editor started from
}

type scriptPage struct {
	scriptFields
	Endpoint        *webhook.Endpoint
	Path            string // of the endpoint
	StoredVariables []string
	MayEdit         bool
	Templates       []scriptTemplate
	Samples         samples
	Preview         preview
	Errors          map[string]string // by field
}

func (v *visit) mayTransform(endpoint *webhook.Endpoint) bool {
	return v.server.Service.MayTransform(v.principal, endpoint) == nil
}

func variableNames(endpoint *webhook.Endpoint) []string {
	return slices.Sorted(maps.Keys(endpoint.Credentials.Variables))
}

// scriptVersion changes with any part of the script. The time stands for the variables' values, whose digest would let them be guessed.
func scriptVersion(e *webhook.Endpoint) string {
	t := e.Transformation
	return digestOf(fmt.Sprint(t.Enabled, t.ChangedAt.UnixMicro(), variableNames(e), t.Code))
}

func showTransformation(v *visit) error {
	endpoint, err := v.reader.Endpoint(v.ctx, v.r.PathValue("id"))
	if err != nil {
		return err
	}
	fields := scriptFields{Code: endpoint.Transformation.Code, Enabled: endpoint.Transformation.Enabled}
	if !v.mayTransform(endpoint) {
		return render(v.exchange, "endpoints", "transformation", v.scriptPage(endpoint, fields))
	}
	if fields.Code == "" {
		fields.Code = blankScript
		fields.Enabled = true
	}
	fields.Sample = v.query.Get("sample")
	fields.Edit.Was = scriptVersion(endpoint)
	m, err := v.server.Service.Manager(v.principal, v.principal.TenantID)
	if err != nil {
		return err
	}
	return showEditor(v, m, endpoint, fields, nil)
}

func readScriptFields(values url.Values) scriptFields {
	fields := scriptFields{
		Code:    lineEnds.Replace(values.Get("code")), // not trimmed, since errors name lines
		Enabled: values.Has("enabled"), NewVariables: tidyText(values.Get("variables")), RemovedVariables: map[string]bool{},
		Sample: values.Get("sample"), Edit: editView{Was: values.Get("was")},
	}
	for _, name := range values["removeVariable"] {
		fields.RemovedVariables[name] = true
	}
	return fields
}

// variableChanges reads lines of "NAME=value". A nil value removes a variable.
func (f scriptFields) variableChanges() (map[string]*string, error) {
	changes := map[string]*string{}
	for name := range f.RemovedVariables {
		changes[name] = nil
	}
	for _, line := range splitList(f.NewVariables, "") {
		name, value, found := strings.Cut(line, "=")
		name = strings.TrimSpace(name)
		// A colon or a space gives away "NAME: a=b" and "export NAME=a", whose names would be stored wrong, and shown.
		if !found || name == "" || strings.ContainsAny(name, ": \t") || changes[name] != nil {
			return nil, webhook.Invalid("invalid_variable", variablesField, "a line is not a variable, or repeats one")
		}
		changes[name] = new(unquoted(strings.TrimSpace(value)))
	}
	return changes, nil
}

// unquoted drops the quotation marks that a value has in a .env file. Nobody could find them later, as it is never shown.
func unquoted(value string) string {
	for _, mark := range []string{`"`, `'`} {
		if strings.Count(value, mark) == 2 && strings.HasPrefix(value, mark) && strings.HasSuffix(value, mark) {
			return value[1 : len(value)-1]
		}
	}
	return value
}

// postTransformation saves, unless the form was sent by one of its other buttons.
func postTransformation(v *visit, m service.Manager) error {
	endpoint, err := m.Endpoint(v.ctx, v.r.PathValue("id"))
	if err != nil {
		return v.turnAway(err, "")
	}
	form := v.r.PostForm
	fields := readScriptFields(form)
	if err := v.server.Service.MayTransform(v.principal, endpoint); err != nil {
		return v.turnAway(err, "")
	}
	if form.Has("preview") || form.Has("template") {
		for _, template := range scriptTemplates {
			if template.Name == form.Get("template") {
				fields.Code = template.Code
			}
		}
		return showEditor(v, m, endpoint, fields, nil)
	}

	change := service.Change[webhook.TransformationPatch]{Given: true, Null: true}
	notice := "scriptRemoved"
	if !form.Has("remove") {
		variables, err := fields.variableChanges()
		if err != nil {
			return showEditor(v, m, endpoint, fields, err)
		}
		change = given(webhook.TransformationPatch{Code: given(fields.Code), Enabled: given(fields.Enabled), Variables: given(variables)})
		notice = "scriptSaved"
	}
	_, err = m.UpdateEndpointIf(v.ctx, endpoint.ID, webhook.EndpointPatch{Transformation: change}, func(stored *webhook.Endpoint) error {
		// As in readEdit, a form that does not say what it showed has shown what is stored.
		if fields.Edit.Was == "" || fields.Edit.Was == scriptVersion(stored) {
			return nil
		}
		endpoint = new(*stored)
		return errClash
	})
	if errors.Is(err, errClash) {
		fields.Edit = v.scriptClash(endpoint)
	}
	if err != nil {
		return showEditor(v, m, endpoint, fields, err)
	}
	return v.redirect(endpointPath(endpoint.ID), notice)
}

// scriptClash shows what someone else has saved. The editor has then shown it, so saving again replaces it.
func (l *locale) scriptClash(stored *webhook.Endpoint) editView {
	view := editView{Was: scriptVersion(stored)}
	if !stored.HasTransformation() {
		view.Clashes = []clash{{l.text("script.title"), l.text("script.removed")}}
		return view
	}
	state := l.text("script.off")
	if stored.Transformation.Enabled {
		state = l.text("script.on")
	}
	view.Clashes = []clash{{l.text("script.title"), state}, {l.text("script.code"), stored.Transformation.Code}}
	if names := variableNames(stored); len(names) > 0 {
		view.Clashes = append(view.Clashes, clash{l.text("script.variables"), strings.Join(names, ", ")})
	}
	return view
}

func (v *visit) scriptPage(endpoint *webhook.Endpoint, fields scriptFields) scriptPage {
	v.speakOf(endpoint.Kind)
	return scriptPage{
		scriptFields: fields, Endpoint: endpoint, Path: v.frame.Base + endpointPath(endpoint.ID), StoredVariables: variableNames(endpoint),
	}
}

// showEditor never gives up for want of a preview, since the page holds what was typed.
func showEditor(v *visit, m service.Manager, endpoint *webhook.Endpoint, fields scriptFields, refused error) error {
	page := v.scriptPage(endpoint, fields)
	page.MayEdit = true
	if !v.isRefresh() {
		page.Templates = scriptTemplates
		page.Samples = v.samplesFor(endpoint, fields.Sample)
		page.Sample = page.Samples.keep(fields.Sample)
	}
	page.Preview = v.preview(m, endpoint, page.scriptFields)

	status := http.StatusOK
	if refused != nil {
		explained := v.explain(refused)
		status = explained.Status
		field := explained.Field
		if strings.HasPrefix(field, variablesField) {
			field = variablesField
		}
		switch {
		case field == codeField || field == variablesField:
			page.Errors = map[string]string{strings.TrimPrefix(field, "transformation."): explained.Text}
		case len(fields.Edit.Clashes) == 0:
			v.frame.Problem = explained.Text
		}
	}
	return renderStatus(v.exchange, status, "endpoints", "transformation", page)
}
