package portal

import (
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"sync"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// The first language is the one for browsers that ask for none of them.
var (
	languages = []language.Tag{language.English, language.Turkish}
	matcher   = language.NewMatcher(languages)
	locales   = sync.OnceValue(loadLocales)
)

// locale is one language's messages, and the templates that speak it.
type locale struct {
	tag       language.Tag
	localizer *i18n.Localizer
	ids       map[string]bool
	printer   *message.Printer

	// forDestinations is the same language for pages about an endpoint of a registered kind, which has no URL, statuses or
	// server. It prefers the messages whose ids start with destinationWording.
	forDestinations *locale

	parsing   sync.Mutex
	templates map[string]*template.Template
}

const destinationWording = "forDestination."

func (l *locale) isForDestinations() bool { return l == l.forDestinations }

func localeFor(r *http.Request) *locale {
	_, index := language.MatchStrings(matcher, r.Header.Get("Accept-Language"))
	return locales()[index]
}

// loadLocales reads locales/*.LANGUAGE.toml. The files are embedded, so a fault in one fails every test.
func loadLocales() (all []*locale) {
	for _, tag := range languages {
		bundle := i18n.NewBundle(tag)
		bundle.RegisterUnmarshalFunc("toml", toml.Unmarshal)
		l := &locale{
			tag: tag, localizer: i18n.NewLocalizer(bundle), ids: map[string]bool{}, printer: message.NewPrinter(tag),
			templates: map[string]*template.Template{},
		}
		for _, name := range must(fs.Glob(files, "locales/*."+tag.String()+".toml")) {
			for _, m := range must(bundle.LoadMessageFileFS(files, name)).Messages {
				l.ids[m.ID] = true
			}
		}
		l.forDestinations = &locale{
			tag: tag, localizer: l.localizer, ids: l.ids, printer: l.printer, templates: map[string]*template.Template{},
		}
		l.forDestinations.forDestinations = l.forDestinations
		all = append(all, l)
	}
	return all
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (l *locale) has(id string) bool { return l.ids[id] }

// translate fills in a message from pairs of a name and a value. A value named Count also picks the plural form.
func (l *locale) translate(id string, pairs ...any) (string, error) {
	if l.isForDestinations() && l.has(destinationWording+id) {
		id = destinationWording + id
	}
	values := map[string]any{}
	config := &i18n.LocalizeConfig{MessageID: id, TemplateData: values}
	for i := 0; i+1 < len(pairs); i += 2 {
		name, value := fmt.Sprint(pairs[i]), pairs[i+1]
		if name == "Count" {
			config.PluralCount = value
			value = l.number(value)
		}
		values[name] = value
	}
	return l.localizer.Localize(config)
}

// text is translate for Go code: a missing message shows as its id.
func (l *locale) text(id string, pairs ...any) string {
	if translated, err := l.translate(id, pairs...); err == nil {
		return translated
	}
	return id
}
