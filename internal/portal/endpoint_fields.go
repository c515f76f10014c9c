package portal

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// headerField, with a header's name in lower case after it, names that header among the fields of an edit.
const headerField = "header:"

// endpointFields is what can be typed into the endpoint's form, as it was typed, so that a refusal loses none of it.
type endpointFields struct {
	URL             string
	Description     string
	AllEvents       bool
	events          []string
	RemovedHeaders  map[string]bool
	NewHeaders      string
	RateLimit       string
	SuccessStatuses string
	Ordered         bool
	Channels        string // one on each line, since a channel may hold a comma
	Filter          string
	DropCredentials bool
	Batch           batchFields

	destinationFields
}

func (v *visit) fieldsOfEndpoint(e *webhook.Endpoint) endpointFields {
	kind, _ := v.server.Service.DestinationKind(e.Kind)
	fields := endpointFields{
		URL: e.URL, Description: tidyText(e.Description), AllEvents: slices.Contains(e.Events, "*"), Ordered: e.Ordered,
		Channels: strings.Join(e.Channels, "\n"), Filter: tidyText(e.Filter), SuccessStatuses: statusesText(e.SuccessStatuses),
		Batch: v.fieldsOfBatching(e.Batch), destinationFields: destinationFieldsOf(kind, e),
	}
	if !fields.AllEvents {
		fields.events = e.Events
	}
	if e.RateLimit > 0 {
		fields.RateLimit = v.decimal(e.RateLimit)
	}
	return fields
}

func (v *visit) readEndpointFields(kindName webhook.EndpointKind) endpointFields {
	kind, _ := v.server.Service.DestinationKind(kindName)
	values := v.r.PostForm
	get := func(name string) string { return tidyText(values.Get(name)) }
	fields := endpointFields{
		URL: get("url"), Description: get("description"), Channels: get("channels"), Filter: get("filter"),
		// A space does not separate types: "Order Created" is a slip, not two of them.
		AllEvents: get("scope") == "all", events: slices.Concat(values["events"], splitList(get("otherEvents"), ",;")),
		RemovedHeaders: map[string]bool{}, NewHeaders: get("headers"), DropCredentials: values.Has("dropCredentials"),
		RateLimit: get("rateLimit"), SuccessStatuses: get("successStatuses"), Ordered: values.Has("ordered"),
		Batch: readBatchFields(values), destinationFields: readDestinationFields(kind, values),
	}
	for _, name := range values["removeHeader"] {
		fields.RemovedHeaders[name] = true
	}
	return fields
}

// texts spells the fields for an edit. One that cannot be read stays as it was typed.
func (f endpointFields) texts(l *locale) fieldTexts {
	texts := fieldTexts{
		"url": f.URL, "description": f.Description, "events": setText(f.events), "channels": setText(splitList(f.Channels, "")),
		"filter": f.Filter, "rateLimit": f.RateLimit, "successStatuses": f.SuccessStatuses, "ordered": ticked(f.Ordered),
		"batch": f.Batch.text(l),
	}
	f.addTexts(texts)
	if f.AllEvents {
		texts["events"] = "*"
	}
	if rate, err := l.readDecimal("rateLimit", f.RateLimit); err == nil {
		texts["rateLimit"] = decimalText(rate)
	}
	if statuses, err := readStatuses(f.SuccessStatuses); err == nil {
		texts["successStatuses"] = statusesText(slices.Sorted(slices.Values(statuses)))
	}
	for name := range f.RemovedHeaders {
		texts[headerField+strings.ToLower(name)] = ""
	}
	for _, line := range splitList(f.NewHeaders, "") {
		name, _, _ := strings.Cut(line, ":")
		texts[headerField+strings.ToLower(strings.TrimSpace(name))] = "a new value"
	}
	return texts
}

// storedTexts gives only the names of the headers: a digest would let their values be guessed.
func (v *visit) storedTexts(e *webhook.Endpoint) fieldTexts {
	texts := v.fieldsOfEndpoint(e).texts(v.locale)
	for name := range e.Credentials.Headers {
		texts[headerField+strings.ToLower(name)] = "••••••••"
	}
	return texts
}

// change gives every field. It reads what it can, and returns the first fault.
func (f endpointFields) change(l *locale) (webhook.EndpointPatch, error) {
	change := webhook.EndpointPatch{
		URL: given(f.URL), Description: given(f.Description), Events: given(f.events), Ordered: given(f.Ordered),
		Channels: given(splitList(f.Channels, "")), Filter: given(f.Filter), RateLimit: service.Change[float64]{Given: true, Null: true},
	}
	f.addChanges(&change)
	var eventsFault, rateFault, batchFault error
	if f.AllEvents {
		change.Events.Value = []string{"*"}
	} else if len(f.events) == 0 {
		eventsFault = webhook.Invalid("none_chosen", "events", "no event is chosen")
	}
	if f.RateLimit != "" {
		change.RateLimit.Null = false
		change.RateLimit.Value, rateFault = l.readDecimal("rateLimit", f.RateLimit)
	}
	statuses, statusFault := readStatuses(f.SuccessStatuses)
	change.SuccessStatuses = service.Change[[]int]{Given: true, Null: statuses == nil, Value: statuses}
	if f.DropCredentials {
		change.TLS.Given, change.TLS.Null, change.OAuth2.Given, change.OAuth2.Null = true, true, true, true
	}
	headers, headerFault := f.headerChanges()
	if len(headers) > 0 {
		change.Headers = given(headers)
	}
	change.Batch, batchFault = f.Batch.change(l)
	return change, cmp.Or(eventsFault, headerFault, rateFault, statusFault, batchFault)
}

// onlyEdited leaves out of a change what the form showed already. Headers and credentials are changes as they are.
func onlyEdited(c webhook.EndpointPatch, e *edit) webhook.EndpointPatch {
	c.URL = ifEdited(e, "url", c.URL)
	c.Config = onlyEditedConfig(c.Config, e)
	c.Description = ifEdited(e, "description", c.Description)
	c.Events = ifEdited(e, "events", c.Events)
	c.Channels = ifEdited(e, "channels", c.Channels)
	c.Filter = ifEdited(e, "filter", c.Filter)
	c.RateLimit = ifEdited(e, "rateLimit", c.RateLimit)
	c.SuccessStatuses = ifEdited(e, "successStatuses", c.SuccessStatuses)
	c.Ordered = ifEdited(e, "ordered", c.Ordered)
	c.Batch = ifEdited(e, "batch", c.Batch)
	return c
}

// headerChanges reads lines of "Name: value".
func (f endpointFields) headerChanges() (map[string]*string, error) {
	changes := map[string]*string{}
	for name := range f.RemovedHeaders {
		changes[name] = nil
	}
	for _, line := range splitList(f.NewHeaders, "") {
		name, value, found := strings.Cut(line, ":")
		name = strings.TrimSpace(name)
		if !found || changes[name] != nil {
			return nil, webhook.Invalid("invalid_header", "headers", "a line is not a header, or repeats one")
		}
		changes[name] = new(strings.TrimSpace(value))
	}
	return changes, nil
}
