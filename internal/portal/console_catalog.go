package portal

import (
	"bytes"
	"encoding/json"

	"github.com/ulak-webhooks/ulak/internal/service"
)

type eventTypeForm struct {
	IsNew, Enforce, Deprecated         bool
	Name, Description, Example, Schema string
	Fault                              fieldFault
}

func listEventTypes(c *session) error {
	catalog, err := c.wholeCatalog(c.principal)
	if err != nil {
		return err
	}
	return render(c.exchange, "catalog", "console_catalog", listOf(c, searchCatalog(catalog, c.search()), ""))
}

func editEventType(c *session) error {
	name := c.query.Get("name")
	if name == "" {
		return showEventTypeForm(c, eventTypeForm{IsNew: true}, nil)
	}
	catalog, err := c.server.Service.Catalog(c.principal)
	if err != nil {
		return err
	}
	entry, err := catalog.EventType(c.ctx, name)
	if err != nil {
		return err
	}
	return showEventTypeForm(c, eventTypeForm{
		Name: name, Description: entry.Description, Example: indentJSON(entry.Example), Schema: indentJSON(entry.Schema),
		Enforce: entry.Enforce, Deprecated: entry.Deprecated,
	}, nil)
}

func showEventTypeForm(c *session, form eventTypeForm, refused error) error {
	var status int
	form.Fault, status = c.fault(refused)
	return renderStatus(c.exchange, status, "catalog", "console_event_type", form)
}

func saveEventType(c *session) error {
	form := eventTypeForm{Name: c.query.Get("name"), Description: c.typed("description"), Example: c.typed("example"), Schema: c.typed("schema")}
	form.Enforce, form.Deprecated = c.r.PostForm.Has("enforce"), c.r.PostForm.Has("deprecated")
	save := c.operator.UpdateEventType
	if form.Name == "" {
		form.IsNew, form.Name, save = true, c.typed("name"), c.operator.CreateEventType
	}
	change := service.EventTypeChange{Description: given(form.Description), Example: givenJSON(form.Example), Schema: givenJSON(form.Schema)}
	change.Enforce, change.Deprecated = given(form.Enforce), given(form.Deprecated)
	if _, err := save(c.ctx, form.Name, change); err != nil {
		return showEventTypeForm(c, form, err)
	}
	return c.redirect("/catalog", "typeSaved")
}

// givenJSON takes back the indentation that the form added, so that it counts toward no limit.
func givenJSON(text string) service.Change[[]byte] {
	var compact bytes.Buffer
	if text != "" && json.Compact(&compact, []byte(text)) != nil {
		return given([]byte(text)) // for the service to refuse
	}
	return given(compact.Bytes())
}

func deleteEventType(c *session) error {
	if err := c.operator.DeleteEventType(c.ctx, c.query.Get("name")); err != nil {
		return err
	}
	return c.redirect("/catalog", "typeDeleted")
}
