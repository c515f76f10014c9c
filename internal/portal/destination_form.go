package portal

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// destinationForm is the part of the endpoint's form that a kind describes.
type destinationForm struct {
	Kind, Title string
	IsOn        bool

	Config, Credentials           []destinationInput
	ConfigError, CredentialsError string // of no one field
	Stored                        string // the labels of the credentials that are stored
	MayClear                      bool   // the kind may do without credentials
	Grants                        grantsView
	Advised                       bool // the page answers the button that updates Grants
}

type destinationInput struct {
	ID                          string // and its name in the form
	Label, Help, Example, Value string
	Choices                     []destinationChoice
	Required, Optional          bool
	Secret                      bool
	Retype                      bool // a secret was typed, which the page does not repeat
	Error                       string
}

type destinationChoice struct{ Value, Label string }

// HasLines reports whether the value needs a text area, since an input would drop its line ends.
func (i destinationInput) HasLines() bool { return strings.Contains(i.Value, "\n") }

// kindChoice is one of the links at the top of a new endpoint's form.
type kindChoice struct {
	Kind, Title string // Kind is empty for push
	Current     bool
}

// kindChoices returns none if no kind is turned on.
func (v *visit) kindChoices(current webhook.EndpointKind) (choices []kindChoice) {
	for _, kind := range v.server.Service.DestinationKinds() {
		choices = append(choices, kindChoice{kind.Name, v.kindText(kind, kind.Title), kind.Name == string(current)})
	}
	if choices == nil {
		return nil
	}
	slices.SortFunc(choices, func(a, b kindChoice) int { return strings.Compare(a.Title, b.Title) })
	return slices.Insert(choices, 0, kindChoice{Title: v.text("destination.webhook"), Current: current == ""})
}

// chosenKind returns the kind that a new endpoint's form is for, or "" for push.
func (v *visit) chosenKind() (webhook.EndpointKind, error) {
	kind := webhook.EndpointKind(v.query.Get("kind"))
	if _, isOn := v.server.Service.DestinationKind(kind); kind != "" && !isOn {
		return "", webhook.Errorf(webhook.KindNotFound, "kind_off", "that kind of endpoint is not turned on")
	}
	v.speakOf(kind)
	return kind, nil
}

// kindText returns a kind's own words in the viewer's language, if the kind has them.
func (l *locale) kindText(kind destination.Description, english string) string {
	return cmp.Or(kind.Translations[l.tag.String()][english], english)
}

func (v *visit) destinationForm(form *endpointForm) (*destinationForm, error) {
	kind, isOn := v.server.Service.DestinationKind(form.kind)
	shown := &destinationForm{
		Kind: kind.Name, Title: v.kindText(kind, kind.Title), IsOn: isOn, Advised: v.r.PostForm.Has("advise"),
		Stored: strings.Join(v.credentialLabels(kind, form.storedCredentials), ", "),
	}
	if !isOn {
		return shown, nil
	}
	for _, field := range kind.Config {
		input := v.destinationInput(kind, configField, field, form.config[field.Name])
		input.Required = field.Required
		input.Optional = !field.Required
		shown.Config = append(shown.Config, input)
	}
	for _, field := range kind.Credentials {
		input := v.destinationInput(kind, credentialField, field, form.credentials[field.Name])
		input.Required = field.Required && shown.Stored == ""
		if !field.Plain && len(field.Choices) == 0 {
			input.Secret = true
			input.Retype = input.Value != ""
			input.Value = ""
		}
		shown.Credentials = append(shown.Credentials, input)
	}
	shown.MayClear = shown.Stored != "" && !slices.ContainsFunc(kind.Credentials, func(f destination.Field) bool { return f.Required })
	var err error
	shown.Grants, err = v.grantsFor(kind, form.config)
	return shown, err
}

func (l *locale) destinationInput(kind destination.Description, group string, field destination.Field, value string) destinationInput {
	input := destinationInput{
		ID: group + field.Name, Label: l.kindText(kind, field.Label), Help: l.kindText(kind, field.Help),
		Example: field.Example, Value: value,
	}
	for _, choice := range field.Choices {
		input.Choices = append(input.Choices, destinationChoice{choice, l.kindText(kind, choice)})
	}
	return input
}

// placeRefusal shows a refusal at the kind's field or group that it is about, and reports whether there is one.
func (v *visit) placeRefusal(form *destinationForm, refused error, explained refusal) bool {
	fault, isFault := errors.AsType[*webhook.Error](refused)
	if !isFault || !form.IsOn {
		return false
	}
	text := explained.Text
	if fault.Code == "invalid_value" {
		text = fault.Detail // the kind's own words say more than ours could
	}
	kind, _ := v.server.Service.DestinationKind(webhook.EndpointKind(form.Kind))
	for _, inputs := range [][]destinationInput{form.Config, form.Credentials} {
		for i := range inputs {
			if inputs[i].ID == fault.Field {
				inputs[i].Error = v.inputError(kind, inputs[i], text)
				return true
			}
		}
	}
	switch fault.Field {
	case "config":
		form.ConfigError = v.kindText(kind, text)
	case "credentials":
		form.CredentialsError = v.inputError(kind, destinationInput{ID: fault.Field, Label: v.text("destination.credentials")}, text)
	default:
		return false
	}
	return true
}

// inputError puts an input's label in the place of its name in the API.
func (l *locale) inputError(kind destination.Description, input destinationInput, text string) string {
	problem, isNamed := strings.CutPrefix(text, input.ID+" ")
	switch {
	case !isNamed:
		return text
	case strings.HasPrefix(problem, "is missing."):
		return l.text("destination.missing")
	}
	return l.text("destination.problem", "Label", input.Label, "Problem", l.kindText(kind, problem))
}
