package portal

import (
	"errors"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// endpointForm holds what was typed, so that a refusal loses none of it.
type endpointForm struct {
	ID             string // empty for a new endpoint
	Pull           bool
	URL            string
	Description    string
	AllEvents      bool
	events         []string
	StoredHeaders  []string
	RemovedHeaders map[string]bool
	NewHeaders     string
	RateLimit      string
	Ordered        bool
	Channels       string // one on each line
	Filter         string

	HasCredentials  bool // tls or oauth2, which only the API sets
	DropCredentials bool

	Tried  bool
	Trials []service.Trial

	Picker      picker
	FilterFault string            // in the compiler's words, which have no translation
	Errors      map[string]string // by field
}

var formFields = []string{"url", "description", "events", "headers", "rateLimit", "channels", "filter"}

func showNewEndpointForm(v *visit, _ service.Manager) error {
	return showForm(v, endpointForm{}, nil)
}

func showEditForm(v *visit, m service.Manager) error {
	endpoint, err := m.Endpoint(v.ctx, v.r.PathValue("id"))
	if err != nil {
		return err
	}
	form := endpointForm{
		ID: endpoint.ID, Pull: endpoint.Pull, URL: endpoint.URL, Description: endpoint.Description, StoredHeaders: headerNames(endpoint), Ordered: endpoint.Ordered,
		Channels: strings.Join(endpoint.Channels, "\n"), Filter: endpoint.Filter, HasCredentials: hasCredentials(endpoint),
	}
	if form.AllEvents = slices.Contains(endpoint.Events, "*"); !form.AllEvents {
		form.events = endpoint.Events
	}
	if endpoint.RateLimit > 0 {
		form.RateLimit = strconv.FormatFloat(endpoint.RateLimit, 'f', -1, 64)
	}
	return showForm(v, form, nil)
}

func createEndpoint(v *visit, m service.Manager) error {
	form := readEndpointForm(v.r.PostForm)
	if v.r.PostForm.Has("try") {
		return tryFilter(v, form)
	}
	fields, err := form.change()
	if err != nil {
		return showForm(v, form, err)
	}
	endpoint, err := m.CreateEndpoint(v.ctx, "", fields)
	if err != nil {
		return showForm(v, form, err)
	}
	return showEndpoint(v, endpoint.ID, v.revealSecret(endpoint))
}

func updateEndpoint(v *visit, m service.Manager) error {
	endpoint, err := m.Endpoint(v.ctx, v.r.PathValue("id"))
	if err != nil {
		return err
	}
	form := readEndpointForm(v.r.PostForm)
	form.ID, form.Pull, form.StoredHeaders = endpoint.ID, endpoint.Pull, headerNames(endpoint)
	form.HasCredentials = hasCredentials(endpoint)
	if v.r.PostForm.Has("try") {
		return tryFilter(v, form)
	}
	patch, err := form.change()
	// A channel that was saved through the API may hold a comma.
	patch.Channels.Given = form.Channels != strings.Join(endpoint.Channels, "\n")
	if err == nil {
		_, err = m.UpdateEndpoint(v.ctx, endpoint.ID, patch)
	}
	if err != nil {
		return showForm(v, form, err)
	}
	return v.redirect(endpointPath(endpoint.ID), "saved")
}

func hasCredentials(e *webhook.Endpoint) bool {
	return e.Credentials.TLS != nil || e.Credentials.OAuth2 != nil
}

func tryFilter(v *visit, form endpointForm) (err error) {
	form.Trials, err = v.reader.TryFilter(v.ctx, form.Filter, "", nil)
	form.Tried = err == nil
	return showForm(v, form, err)
}

func showForm(v *visit, form endpointForm, refused error) error {
	catalog, err := v.eventTypes()
	if err != nil {
		return err
	}
	form.Picker = newPicker(catalog, form.events)
	if refused == nil {
		form.AllEvents = form.AllEvents || len(catalog) == 0 && len(form.events) == 0
		return render(v.exchange, "endpoints", "endpoint_form", form)
	}
	explained := v.explain(refused)
	if fault, is := errors.AsType[*webhook.Error](refused); is && fault.Code == "invalid_filter" {
		form.FilterFault = fault.Detail
	}
	if form.Errors = map[string]string{explained.Field: explained.Text}; !slices.Contains(formFields, explained.Field) {
		v.frame.Problem = explained.Text
	}
	return renderStatus(v.exchange, explained.Status, "endpoints", "endpoint_form", form)
}

func readEndpointForm(values url.Values) endpointForm {
	form := endpointForm{
		URL: values.Get("url"), Description: strings.TrimSpace(strings.ReplaceAll(values.Get("description"), "\r\n", "\n")),
		AllEvents: values.Get("scope") == "all", events: slices.Concat(values["events"], splitTypes(values.Get("otherEvents"))),
		RemovedHeaders: map[string]bool{}, NewHeaders: values.Get("headers"),
		RateLimit: strings.TrimSpace(values.Get("rateLimit")), Ordered: values.Has("ordered"),
		Channels: strings.TrimSpace(strings.ReplaceAll(values.Get("channels"), "\r\n", "\n")), Filter: values.Get("filter"),
		DropCredentials: values.Has("dropCredentials"),
	}
	for _, name := range values["removeHeader"] {
		form.RemovedHeaders[name] = true
	}
	return form
}

func given[T any](value T) service.Change[T] { return service.Change[T]{Given: true, Value: value} }

func (f endpointForm) change() (change service.EndpointChange, err error) {
	change = service.EndpointChange{URL: given(f.URL), Description: given(f.Description), Events: given(f.events), Ordered: given(f.Ordered)}
	change.Channels, change.Filter = given(splitChannels(f.Channels)), given(f.Filter)
	if f.AllEvents {
		change.Events.Value = []string{"*"}
	} else if len(f.events) == 0 {
		return change, webhook.Invalid("none_chosen", "events", "no event is chosen")
	}
	if change.RateLimit = (service.Change[float64]{Given: true, Null: true}); f.RateLimit != "" {
		rate, err := strconv.ParseFloat(f.RateLimit, 64)
		if err != nil || math.IsNaN(rate) {
			return change, webhook.Invalid("invalid_value", "rateLimit", "the rate limit is not a number")
		}
		change.RateLimit = given(rate)
	}
	if f.DropCredentials {
		change.TLS.Given, change.TLS.Null, change.OAuth2.Given, change.OAuth2.Null = true, true, true, true
	}
	headers, err := f.headerChanges()
	if len(headers) > 0 {
		change.Headers = given(headers)
	}
	return change, err
}

func splitChannels(text string) []string {
	channels := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ';' || r == '\n' })
	return slices.DeleteFunc(channels, func(channel string) bool { return strings.TrimSpace(channel) == "" })
}

// headerChanges reads lines of "Name: value".
func (f endpointForm) headerChanges() (map[string]*string, error) {
	changes := map[string]*string{}
	for name := range f.RemovedHeaders {
		changes[name] = nil
	}
	for line := range strings.Lines(f.NewHeaders) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		name, value, found := strings.Cut(line, ":")
		if name = strings.TrimSpace(name); !found || changes[name] != nil {
			return nil, webhook.Invalid("invalid_header", "headers", "a line is not a header, or repeats one")
		}
		changes[name] = new(strings.TrimSpace(value))
	}
	return changes, nil
}
