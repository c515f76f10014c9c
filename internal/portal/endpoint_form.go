package portal

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

type endpointForm struct {
	endpointFields
	Edit editView

	ID             string // empty for a new endpoint
	Pull           bool
	NoBatches      bool // only push endpoints have them
	StoredHeaders  []string
	HasCredentials bool // tls or oauth2, which only the API sets

	kind              webhook.EndpointKind // empty for a new push endpoint
	storedCredentials []string
	Kinds             []kindChoice
	Destination       *destinationForm // nil unless the kind is a registered one

	Tried  bool
	Trials []service.Trial

	BatchDefaults batchFields
	Picker        picker
	FilterFault   string            // in the compiler's words, which have no translation
	Errors        map[string]string // by field
}

var formFields = []string{
	"url", "description", "events", "headers", "rateLimit", "successStatuses", "channels", "filter",
	"batch.maxEvents", "batch.maxWait", "batch.maxBytes",
}

func editFormOf(e *webhook.Endpoint, fields endpointFields) endpointForm {
	return endpointForm{
		endpointFields: fields, ID: e.ID, Pull: e.IsPull(), NoBatches: e.Kind != webhook.PushEndpoint, StoredHeaders: headerNames(e),
		HasCredentials: e.Credentials.TLS != nil || e.Credentials.OAuth2 != nil, kind: e.Kind, storedCredentials: credentialNames(e),
	}
}

func showNewEndpointForm(v *visit, _ service.Manager) error {
	kind, err := v.chosenKind()
	if err != nil {
		return err
	}
	return showForm(v, endpointForm{kind: kind}, nil)
}

func showEditForm(v *visit, m service.Manager) error {
	endpoint, err := m.Endpoint(v.ctx, v.r.PathValue("id"))
	if err != nil {
		return err
	}
	v.speakOf(endpoint.Kind)
	form := editFormOf(endpoint, v.fieldsOfEndpoint(endpoint))
	form.Edit.Was = v.storedTexts(endpoint).digests().Encode()
	return showForm(v, form, nil)
}

func createEndpoint(v *visit, m service.Manager) error {
	kind, err := v.chosenKind()
	if err != nil {
		return err
	}
	form := endpointForm{endpointFields: v.readEndpointFields(kind), kind: kind}
	if v.asksForPreview() {
		return showPreview(v, form)
	}
	fields, err := form.change(v.locale)
	if err != nil {
		return showForm(v, form, err)
	}
	fields.Kind = given(string(kind))
	var endpoint *webhook.Endpoint
	repeat, err := v.once(func(ctx context.Context) (err error) {
		endpoint, err = m.CreateEndpoint(ctx, "", fields)
		return err
	})
	if err != nil {
		return showForm(v, form, err)
	}
	if repeat {
		return v.redirect("", "addedAlready")
	}
	return showEndpoint(v, endpoint.ID, v.revealSecrets(endpoint, false))
}

func updateEndpoint(v *visit, m service.Manager) error {
	endpoint, err := m.Endpoint(v.ctx, v.r.PathValue("id"))
	if err != nil {
		return v.turnAway(err, "")
	}
	v.speakOf(endpoint.Kind)
	form := editFormOf(endpoint, v.readEndpointFields(endpoint.Kind))
	edit := readEdit(v.r.PostForm, form.texts(v.locale), v.storedTexts(endpoint))
	if v.asksForPreview() {
		form.Edit = edit.view(v.locale)
		return showPreview(v, form)
	}
	patch, err := form.change(v.locale)
	if err == nil {
		_, err = m.UpdateEndpointIf(v.ctx, endpoint.ID, onlyEdited(patch, edit), func(stored *webhook.Endpoint) error {
			form.StoredHeaders = headerNames(stored)
			return edit.check(v.storedTexts(stored))
		})
	}
	if err != nil {
		form.Edit = edit.view(v.locale)
		return showForm(v, form, err)
	}
	return v.redirect(endpointPath(endpoint.ID), "saved")
}

// asksForPreview reports whether the form was sent by a button that saves nothing: to try the filter, or update the permissions.
func (v *visit) asksForPreview() bool { return v.r.PostForm.Has("try") || v.r.PostForm.Has("advise") }

func showPreview(v *visit, form endpointForm) (err error) {
	if v.r.PostForm.Has("try") {
		form.Trials, err = v.reader.TryFilter(v.ctx, form.Filter, "", nil)
		form.Tried = err == nil
	}
	return showForm(v, form, err)
}

func showForm(v *visit, form endpointForm, refused error) error {
	catalog, err := v.eventTypes()
	if err != nil {
		return err
	}
	if form.ID == "" {
		form.Kinds = v.kindChoices(form.kind)
	}
	if form.kind.IsDestination() {
		form.NoBatches = true
		form.Destination, err = v.destinationForm(&form)
		if err != nil {
			return err
		}
	}
	form.BatchDefaults = v.fieldsOfBatching(webhook.DefaultBatching)
	form.Picker = newPicker(catalog, form.events)
	if refused == nil {
		form.AllEvents = form.AllEvents || len(catalog) == 0 && len(form.events) == 0
		return render(v.exchange, "endpoints", "endpoint_form", form)
	}
	explained := v.explain(refused)
	if fault, is := errors.AsType[*webhook.Error](refused); is {
		switch fault.Code {
		case "invalid_filter":
			form.FilterFault = fault.Detail
		case "headers_required":
			explained.Text = v.text("form.headersRequired", "Names", strings.Join(form.untouchedHeaders(v.locale), ", "))
		}
	}
	form.Errors = map[string]string{explained.Field: explained.Text}
	isPlaced := slices.Contains(formFields, explained.Field)
	if !isPlaced && form.Destination != nil {
		isPlaced = v.placeRefusal(form.Destination, refused, explained)
	}
	if !isPlaced && len(form.Edit.Clashes) == 0 {
		v.frame.Problem = explained.Text
	}
	return renderStatus(v.exchange, explained.Status, "endpoints", "endpoint_form", form)
}

// untouchedHeaders are the stored ones that the form neither gives again nor removes.
func (f endpointForm) untouchedHeaders(l *locale) []string {
	texts := f.texts(l)
	return slices.DeleteFunc(slices.Clone(f.StoredHeaders), func(name string) bool {
		_, touched := texts[headerField+strings.ToLower(name)]
		return touched
	})
}
