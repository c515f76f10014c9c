package wire

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// DestinationKind is a kind of endpoint that the operator has turned on.
type DestinationKind struct {
	Kind        string             `json:"kind"`
	Title       string             `json:"title"`
	Config      []DestinationField `json:"config" nullable:"false"`
	Credentials []DestinationField `json:"credentials" nullable:"false"`
}

// DestinationField is one setting of such a kind.
type DestinationField struct {
	Name     string   `json:"name"`
	Label    string   `json:"label"`
	Help     string   `json:"help"`
	Example  string   `json:"example"`
	Choices  []string `json:"choices" nullable:"false" doc:"If there are any, they are the only values."`
	Required bool     `json:"required"`
	Address  bool     `json:"address" doc:"A change of it needs the credentials again."`
	Plain    bool     `json:"plain" doc:"A credential that a form need not hide as it is typed."`
}

// ShowDestinationKind leaves out what concerns only the node.
func ShowDestinationKind(d destination.Description) DestinationKind {
	show := func(fields []destination.Field) (shown []DestinationField) {
		for _, f := range fields {
			shown = append(shown, DestinationField{
				Name: f.Name, Label: f.Label, Help: f.Help, Example: f.Example, Choices: f.Choices,
				Required: f.Required, Address: f.Address, Plain: f.Plain,
			})
		}
		return shown
	}
	return DestinationKind{Kind: d.Name, Title: d.Title, Config: show(d.Config), Credentials: show(d.Credentials)}
}

// DestinationPermissionsInput is what is known so far of an endpoint.
type DestinationPermissionsInput struct {
	Config map[string]*Setting `json:"config,omitzero" doc:"It may be partial. A placeholder stands for what is missing."`
}

// DestinationPermissions is what a tenant sets up on the other side.
type DestinationPermissions struct {
	ExternalID  string                  `json:"externalId" doc:"The tenant's own, for a role's trust policy. It does not change."`
	Permissions []DestinationPermission `json:"permissions" nullable:"false"`
}

// DestinationPermission is one thing to set up.
type DestinationPermission struct {
	Help string `json:"help" doc:"Where the text goes."`
	Text string `json:"text" doc:"A policy or a command."`
}

// Setting is a value in an endpoint's config or credentials.
type Setting string

const longestSettingList = 1000

var errSettingTooLong = webhook.Invalid("limit_exceeded", "",
	"a list in config or credentials has over %d items; shorten it", longestSettingList)

// UnmarshalJSONFrom takes a number or a boolean as it is spelled, and a list of texts as those with commas between.
func (s *Setting) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	switch decoder.PeekKind() {
	case '0', 't', 'f':
		spelled, err := decoder.ReadValue()
		*s = Setting(spelled)
		return err
	case '[':
		var items []string
		err := readAtMost(decoder, &items, longestSettingList, errSettingTooLong)
		*s = Setting(strings.Join(items, ","))
		return err
	}
	return json.UnmarshalDecode(decoder, (*string)(s))
}

// SettingTexts returns settings as the use cases take them.
func SettingTexts(settings map[string]*Setting) map[string]*string {
	if settings == nil {
		return nil
	}
	texts := make(map[string]*string, len(settings))
	for name, value := range settings {
		texts[name] = (*string)(value)
	}
	return texts
}

func settingsOf(texts map[string]string) map[string]Setting {
	if texts == nil {
		return nil
	}
	settings := make(map[string]Setting, len(texts))
	for name, text := range texts {
		settings[name] = Setting(text)
	}
	return settings
}
