package portal

import (
	"net/url"
	"strings"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// An input of a kind's form is named by one of these and the field's name, as the API's errors name it.
const (
	configField     = "config."
	credentialField = "credentials."
)

// destinationFields is what has been typed into the fields that a kind describes, by their names.
type destinationFields struct {
	config           map[string]string // has every field of the kind
	credentials      map[string]string // has those that were filled in
	ClearCredentials bool
}

func destinationFieldsOf(kind destination.Description, e *webhook.Endpoint) destinationFields {
	fields := destinationFields{config: map[string]string{}}
	for _, field := range kind.Config {
		fields.config[field.Name] = tidyText(e.Config[field.Name])
	}
	return fields
}

func readDestinationFields(kind destination.Description, values url.Values) destinationFields {
	fields := destinationFields{
		config: map[string]string{}, credentials: map[string]string{}, ClearCredentials: values.Has("clearCredentials"),
	}
	for _, field := range kind.Config {
		// A form that was shown while the kind was turned off has none of them, and must not empty them.
		if values.Has(configField + field.Name) {
			fields.config[field.Name] = tidyText(values.Get(configField + field.Name))
		}
	}
	for _, field := range kind.Credentials {
		if typed := tidyText(values.Get(credentialField + field.Name)); typed != "" {
			fields.credentials[field.Name] = typed
		}
	}
	return fields
}

// addTexts spells the fields for an edit. It does not spell credentials: a digest would let them be guessed.
func (f destinationFields) addTexts(texts fieldTexts) {
	for name, value := range f.config {
		texts[configField+name] = value
	}
	if len(f.credentials) > 0 {
		texts[credentialField] = "new values"
	}
}

// addChanges leaves the stored credentials alone, unless some were typed or they are to be removed.
func (f destinationFields) addChanges(patch *webhook.EndpointPatch) {
	if len(f.config) > 0 {
		patch.Config = given(patchOf(f.config))
	}
	if len(f.credentials) > 0 || f.ClearCredentials {
		patch.Credentials = given(patchOf(f.credentials))
	}
}

func patchOf(values map[string]string) map[string]*string {
	patch := map[string]*string{}
	for name, value := range values {
		patch[name] = &value
	}
	return patch
}

// onlyEditedConfig leaves out the fields that are as the form showed them.
func onlyEditedConfig(c service.Change[map[string]*string], e *edit) service.Change[map[string]*string] {
	edited := map[string]*string{}
	for name, value := range c.Value {
		if e.changes(configField + name) {
			edited[name] = value
		}
	}
	return service.Change[map[string]*string]{Given: len(edited) > 0, Value: edited}
}

// isAddressField reports whether a field of an edit may say where credentials go.
func isAddressField(field string) bool {
	return field == "url" || strings.HasPrefix(field, configField)
}
