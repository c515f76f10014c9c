package importer

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/ulak-webhooks/ulak/internal/address"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// Options says how to read what a file leaves open.
type Options struct {
	Kind    string   // of rows that name none; endpoint unless set, or contact for a row with an email
	Tenant  string   // of endpoints and contacts that name none
	Profile string   // of endpoints that name none
	Ignore  []string // columns to pass over
}

// Row is a record as the API takes it, or the reason why there is none.
type Row struct {
	Place    string // such as "line 3"
	Kind     string
	TenantID string // empty for an event type
	JSON     jsontext.Value
	Err      error
}

// values are a record's fields, by their own names.
type values map[string]jsontext.Value

func (v values) text(name string) (text string) {
	_ = json.Unmarshal(v[name], &text) // the server names a field of the wrong type
	return strings.TrimSpace(text)
}

func (v values) setText(name, text string) {
	if text != "" {
		v[name], _ = json.Marshal(text, jsontext.AllowInvalidUTF8(true)) // a string always has a JSON form
	}
}

type identity struct{ kind, tenantID, name string }

// Builder completes records, and finds those that repeat another.
type Builder struct {
	options  Options
	rows     []Row
	places   map[identity]string
	unnamed  map[identity]int // endpoints without an id, by URL
	contacts map[string]int   // by tenant
}

// NewBuilder returns a Builder with no rows.
func NewBuilder(o Options) *Builder {
	return &Builder{options: o, places: map[identity]string{}, unnamed: map[identity]int{}, contacts: map[string]int{}}
}

// Rows returns the rows in the order in which they were added.
func (b *Builder) Rows() []Row { return b.rows }

// Refuse adds a bad row.
func (b *Builder) Refuse(place string, err error) {
	b.rows = append(b.rows, Row{Place: place, Err: err})
}

func (b *Builder) fromMembers(members map[string]jsontext.Value) (values, error) {
	v := values{}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		value := members[name]
		f, err := b.options.field(name)
		switch kind := value.Kind(); {
		case err != nil:
			return nil, err
		case kind == 'n' || f.shape == ignored:
			continue
		case v[f.name] != nil:
			return nil, fmt.Errorf("two fields give %s; keep one", f.name)
		case f.shape == document || f.shape == number && kind == '0' || kind == '[' || kind == '{':
		case kind == '"':
			var text string
			if err := json.Unmarshal(value, &text); err != nil {
				return nil, err
			}
			if text == "" {
				continue
			}
			value, err = f.parse(text)
		default:
			value, err = f.parse(string(value))
		}
		if err != nil {
			return nil, err
		}
		v[f.name] = value
	}
	return v, nil
}

func (b *Builder) add(place string, v values) {
	row := Row{Place: place}
	row.Err = b.complete(&row, v)
	if row.Err == nil {
		row.JSON, row.Err = json.Marshal(v, json.Deterministic(true))
	}
	b.rows = append(b.rows, row)
}

func (b *Builder) complete(row *Row, v values) (err error) {
	unnamedKind := Endpoint
	if v["email"] != nil && v["url"] == nil {
		unnamedKind = Contact
	}
	row.Kind, err = ParseKind(cmp.Or(v.text("record"), b.options.Kind, unnamedKind))
	if err != nil {
		return err
	}
	if row.Kind == Endpoint && v["record"] == nil && b.options.Kind == "" && v["name"] != nil && v["url"] == nil {
		return errors.New("it has a name and no url, so it is no endpoint; say what it is with a record field, or with --record")
	}
	v.setText("record", row.Kind)
	nameField := "id"
	switch row.Kind {
	case EventType:
		nameField = "name"
	case Tenant:
		if v["id"] == nil {
			v.setText("id", v.text("tenantId"))
			delete(v, "tenantId")
		}
		row.TenantID = v.text("id")
	case Contact:
		return b.completeContact(row, v)
	case Endpoint:
		if err := b.completeTenant(row, v); err != nil {
			return err
		}
		if v["profile"] == nil {
			v.setText("profile", b.options.Profile)
		}
		if v["id"] == nil {
			v.setText("id", b.deriveID(row.TenantID, addressOf(v)))
		}
	}
	return cmp.Or(b.claim(row, nameField, v.text(nameField)), b.claim(row, "uid", v.text("uid")))
}

func (b *Builder) completeTenant(row *Row, v values) error {
	row.TenantID = cmp.Or(v.text("tenantId"), b.options.Tenant)
	if row.TenantID == "" {
		return errors.New("it names no tenant; give tenantId, or --tenant for the whole file")
	}
	if v["tenantId"] == nil {
		v.setText("tenantId", row.TenantID)
	}
	return nil
}

func (b *Builder) completeContact(row *Row, v values) error {
	if err := b.completeTenant(row, v); err != nil {
		return err
	}
	email, err := address.ParseEmail(v.text("email"))
	if err != nil {
		return err
	}
	if err := b.claim(row, "email", email); err != nil {
		return err
	}
	// The server checks one batch at a time, so a dry run would miss a tenant's contacts in the others.
	b.contacts[row.TenantID]++
	if b.contacts[row.TenantID] > webhook.MostContacts {
		return fmt.Errorf("a tenant can have %d contacts, and earlier rows give that many; remove some", webhook.MostContacts)
	}
	return nil
}

// claim refuses a name that an earlier row has as its id or its uid.
func (b *Builder) claim(row *Row, field, name string) error {
	who := identity{kind: row.Kind, name: name}
	if row.Kind == Endpoint || row.Kind == Contact {
		who.tenantID = row.TenantID
	}
	if first, taken := b.places[who]; taken && name != "" && first != row.Place {
		return fmt.Errorf("its %s %s is also that of %s; keep one of them", field, webhook.Quote(name), first)
	}
	b.places[who] = row.Place
	return nil
}

// addressOf tells an endpoint from the tenant's others: by its URL, or by its kind and config, in any order and spacing.
func addressOf(v values) string {
	config := v["config"].Clone()
	if len(config) == 0 || config.Canonicalize() != nil || string(config) == "{}" {
		return v.text("url")
	}
	return strings.ToLower(strings.TrimSpace(v.text("kind"))) + " " + string(config)
}

// deriveID gives the same id on every run, however other rows and the row's other fields are mended in between.
// Installations hold these ids: the recipe must never change.
func (b *Builder) deriveID(tenantID, url string) string {
	who := identity{Endpoint, tenantID, url}
	b.unnamed[who]++
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\n%s\n%d", tenantID, url, b.unnamed[who]))
	return fmt.Sprintf("ep_%x", sum[:12])
}
