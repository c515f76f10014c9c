package cli

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/internal/importer"
	"github.com/ulak-webhooks/ulak/internal/settings"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

type fieldKind int

const (
	textField fieldKind = iota
	listField
	statusesField
	numberField
	toggleField
	groupField // a toggle for an object: on with its defaults, or null
)

// endpointFlag sets one field of an endpoint. A field inside another is written retry.schedule.
type endpointFlag struct {
	name, field string
	kind        fieldKind
	usage       string
}

var (
	creationFlags = []endpointFlag{
		{"kind", "kind", textField, "`kind` of endpoint: push, pull for a receiver that polls, or one that 'endpoints kinds' lists"},
		{"id", "id", textField, "an `id` that receivers already know"},
	}
	endpointFlags = []endpointFlag{
		{"url", "url", textField, "`URL` to which requests go"},
		{"events", "events", listField, "event `types`, families such as 'order.*', or '*', which a new endpoint gets"},
		{"channels", "channels", listField, "get only events that have one of these `channels`"},
		{"filter", "filter", textField, "CEL `expression` that an event must pass, such as 'data.total > 100'"},
		{"transformation", "transformation.code", textField, "`file` of JavaScript that reshapes each request; - is standard input"},
		{"transformation-enabled", "transformation.enabled", toggleField, "run the script, as a new one does unless this is =false"},
		{"description", "description", textField, "`text` for people"},
		{"secret", "secret", textField, "an existing `secret` to sign with; - reads it from standard input"},
		{"rate-limit", "rateLimit", numberField, "the most `requests` a second"},
		{"ordered", "ordered", toggleField, "send events that share an ordering key one at a time, in order"},
		{"batch", "batch", groupField, "send several events in a request; --batch=false ends that"},
		{"batch-max-events", "batch.maxEvents", numberField, "the most `events` in a batch (100)"},
		{"batch-max-wait", "batch.maxWait", textField, "`duration` for which an event waits for others (1s)"},
		{"batch-max-bytes", "batch.maxBytes", numberField, "the most `bytes` in a batch (1048576)"},
		{"profile", "profile", textField, "`name` of the request format"},
		{"also-sign-with", "alsoSignWith", textField, "`name` of a second profile, whose headers are sent too"},
		{"also-secret", "alsoSecret", textField, "an existing `secret` for the second profile; - reads it from standard input"},
		{"timeout", "timeout", textField, "`duration` after which a request fails"},
		{"concurrency", "concurrency", numberField, "the most `requests` under way at once"},
		{"success-statuses", "successStatuses", statusesField, "further HTTP `statuses` that count as success, such as 302,409"},
		{"retry-schedule", "retry.schedule", listField, "`waits` after each attempt, such as 5s,5m,1h; the last repeats"},
		{"max-attempts", "retry.maxAttempts", numberField, "`attempts` after which a delivery is a dead letter"},
	}
)

// endpointForm turns the flags that were given into fields.
type endpointForm struct {
	command                         *cobra.Command
	flags                           []endpointFlag
	headers, removedHeaders, resets []string
	metadata                        metadataFlags
	variables                       variableFlags
	destination                     destinationFlags
}

func addEndpointForm(command *cobra.Command, creating bool) *endpointForm {
	form, flags := &endpointForm{command: command, flags: endpointFlags}, command.Flags()
	if creating {
		form.flags = slices.Concat(endpointFlags, creationFlags)
	}
	for _, flag := range form.flags {
		switch flag.kind {
		case listField, statusesField:
			flags.StringArray(flag.name, nil, flag.usage)
		case toggleField, groupField:
			flags.Bool(flag.name, false, flag.usage)
		default:
			flags.String(flag.name, "", flag.usage)
		}
	}
	flags.StringArrayVarP(&form.headers, "header", "H", nil, "`header` to send, as 'Name: value'; repeatable")
	form.metadata.add(command, creating)
	form.variables.add(command, creating)
	form.destination.add(command, creating)
	if creating {
		suggest(command, "kind", "push", "pull")
		return form
	}
	flags.StringArrayVar(&form.removedHeaders, "remove-header", nil, "`names` of headers to stop sending")
	flags.StringArrayVar(&form.resets, "reset", nil, "`flags` whose fields go back to their defaults, such as rate-limit,timeout")
	return form
}

func (f *endpointForm) fields() (formFields, error) {
	fields := formFields{}
	for _, name := range words(f.resets...) {
		at := slices.IndexFunc(f.flags, func(flag endpointFlag) bool {
			return strings.EqualFold(flag.name, strings.TrimLeft(name, "-")) || flag.field == name
		})
		if at < 0 || f.command.Flags().Changed(f.flags[at].name) {
			return nil, badInput("--reset %s must name a field's flag, such as rate-limit, that is not also given", webhook.Quote(name))
		}
		setField(fields, f.flags[at].field, nil)
	}
	for _, flag := range f.flags {
		if !f.command.Flags().Changed(flag.name) {
			continue
		}
		value, err := f.value(flag)
		if err != nil {
			return nil, err
		}
		setField(fields, flag.field, value)
	}
	for _, name := range words(f.removedHeaders...) {
		setField(fields, "headers."+name, nil)
	}
	for _, header := range f.headers {
		name, value, found := strings.Cut(header, ":")
		if !found {
			return nil, badInput("a --header has no colon; write it as 'Name: value'")
		}
		setField(fields, "headers."+strings.TrimSpace(name), strings.TrimSpace(value))
	}
	return fields, cmp.Or(f.metadata.setIn(fields), f.variables.setIn(fields), f.destination.setIn(f.command.Context(), fields))
}

func (f *endpointForm) value(flag endpointFlag) (any, error) {
	flags := f.command.Flags()
	switch {
	case flag.kind == toggleField:
		return flags.GetBool(flag.name)
	case flag.kind == groupField:
		return f.group(flag)
	case flag.kind == listField:
		return listFlag(f.command, flag.name, importer.ParseList)
	case flag.kind == statusesField:
		return listFlag(f.command, flag.name, importer.ParseStatuses)
	case flag.name == "description":
		return flags.GetString(flag.name)
	case flag.name == "transformation":
		return readScript(f.command.Context(), flags.Lookup(flag.name).Value.String())
	case strings.HasSuffix(flag.name, "secret"):
		return secretIn(f.command, flag.name, "")
	}
	text, err := flagOrVariable(f.command, flag.name, "")
	if err != nil || flag.kind == textField {
		return text, err
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return nil, badInput("--%s: %w", flag.name, settings.NotA(text, "number", "digits alone, with a point before any fraction"))
	}
	return number, nil
}

func (f *endpointForm) group(group endpointFlag) (any, error) {
	flags := f.command.Flags()
	on, err := flags.GetBool(group.name)
	if on {
		return formFields{}, nil
	}
	for _, flag := range f.flags {
		if strings.HasPrefix(flag.field, group.field+".") && flags.Changed(flag.name) {
			return nil, badInput("--%s=false leaves no use for --%s; give one of them", group.name, flag.name)
		}
	}
	return nil, err
}

func setField(fields formFields, path string, value any) {
	outer, inner, nested := strings.Cut(path, ".")
	if !nested {
		fields[path] = value
		return
	}
	group, exists := fields[outer].(formFields)
	if !exists {
		group = formFields{}
	}
	fields[outer] = group
	group[inner] = value
}
