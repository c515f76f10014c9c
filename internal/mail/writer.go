package mail

import (
	"cmp"
	"embed"
	htmltemplate "html/template"
	"strconv"
	"strings"
	texttemplate "text/template"
	"time"
	"unicode"

	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

var (
	//go:embed templates
	files embed.FS

	asHTML = htmltemplate.Must(htmltemplate.ParseFS(files, "templates/mail.html"))
	asText = texttemplate.Must(texttemplate.ParseFS(files, "templates/mail.txt"))
)

// Words are one language's messages. They are the portal's, so that a mail and a page explain a failure alike.
type Words interface {
	// Text fills in a message from pairs of a name and a value.
	Text(id string, pairs ...any) string
	Explain(cause webhook.Cause, toDestination bool) (label, explanation, advice string)
}

// Writer puts mail in words.
type Writer struct {
	Words     func(language string) Words
	PublicURL string // without a final slash
	ReturnURL string // the application's own page; may be empty
	Name      string // the application's; may be empty
	Accent    string // a colour on which white can be read
}

// letter is what both forms of a mail show.
type letter struct {
	Language, Name, Accent string
	Subject, Title, Intro  string
	Items                  []item
	Unlisted               string
	Button                 link // zero if there is nowhere to go
	Footer                 string
	Unsubscribe            link
}

type link struct{ Label, URL string }

// item is one endpoint.
type item struct {
	Name, ID, State     string
	IsWell              bool
	Cause, Advice, Next string
}

// Write words a mail in its contact's language.
func (w *Writer) Write(mail *store.QueuedMail) (Message, error) {
	words := w.Words(mail.To.Language)
	l := letter{Language: mail.To.Language, Name: plain(w.Name), Accent: w.Accent}
	l.Unsubscribe = link{words.Text("letter.unsubscribe"), w.PublicURL + webhook.UnsubscribePath(mail.To.Token)}
	if mail.News == nil {
		w.writeConfirmation(&l, words, mail.To)
	} else {
		w.writeNews(&l, words, mail)
	}
	if l.Name != "" {
		l.Subject = "[" + l.Name + "] " + l.Subject
	}
	var text, html strings.Builder
	err := cmp.Or(asText.Execute(&text, l), asHTML.Execute(&html, l))
	return Message{
		ID: "ulak." + strconv.FormatUint(uint64(mail.Key), 36), Date: mail.QueuedAt, To: mail.To.Email, Language: l.Language,
		Subject: l.Subject, Text: text.String(), HTML: html.String(), UnsubscribeURL: l.Unsubscribe.URL,
	}, err
}

// writeConfirmation says nothing of the tenant, who could otherwise have its words sent to any address.
func (w *Writer) writeConfirmation(l *letter, words Words, contact webhook.Contact) {
	l.Title = words.Text("letter.confirmation.title")
	l.Subject = l.Title
	l.Intro = words.Text("letter.confirmation.intro")
	l.Button = link{words.Text("letter.confirmation.button"), w.PublicURL + webhook.ConfirmPath(contact.Token)}
	l.Footer = words.Text("letter.confirmation.footer")
}

func (w *Writer) writeNews(l *letter, words Words, mail *store.QueuedMail) {
	news := mail.News
	tenant := plain(news.Tenant)
	unlisted := -len(news.Endpoints)
	var counted []string
	for _, kind := range webhook.NewsKinds {
		if count := news.Counts[kind]; count > 0 {
			counted = append(counted, words.Text("letter.count."+string(kind), "Count", count))
			unlisted += count
		}
	}
	l.Title = strings.Join(counted, ", ")
	l.Subject = tenant + ": " + l.Title
	l.Intro = words.Text("letter.news.intro", "Tenant", tenant, "Time", timeText(words, mail.QueuedAt))
	for _, endpoint := range news.Endpoints {
		l.Items = append(l.Items, newItem(words, endpoint))
	}
	if unlisted > 0 {
		l.Unlisted = words.Text("letter.news.unlisted", "Count", unlisted)
	}
	if w.ReturnURL != "" {
		l.Button = link{words.Text("letter.news.button"), w.ReturnURL}
	}
	l.Footer = words.Text("letter.news.footer")
}

func newItem(words Words, e webhook.EndpointNews) item {
	shown := item{Name: plain(e.ID), IsWell: e.Kind == webhook.NewsRecovered || e.Kind == webhook.NewsResumed}
	if e.Host != "" {
		shown.ID = shown.Name
		shown.Name = plain(e.Host)
	}
	state := "letter.state." + string(e.Kind)
	if e.Kind == webhook.NewsPaused && e.Reason == webhook.ReasonManual {
		state = "letter.state.pausedByHand"
	}
	shown.State = words.Text(state, "Time", timeText(words, e.Since))
	if e.Failure != "" {
		label, explanation, advice := words.Explain(webhook.Cause{Failure: e.Failure, StatusCode: e.StatusCode}, e.IsDestination)
		shown.Cause = label + ". " + explanation
		shown.Advice = words.Text("letter.advice", "Advice", advice)
	}
	shown.Next = whatFollows(words, e)
	return shown
}

// whatFollows says what becomes of the endpoint's events.
func whatFollows(words Words, e webhook.EndpointNews) string {
	var sentences []string
	switch e.Kind {
	case webhook.NewsPaused:
		sentences = append(sentences, words.Text("letter.effect.paused"))
	case webhook.NewsDisabled:
		sentences = append(sentences, words.Text("stopped.disabled.effect"))
	}
	switch {
	case e.DeadLetters > webhook.MostCountedDeadLetters:
		sentences = append(sentences, words.Text("letter.deadLetters.moreThan", "Count", webhook.MostCountedDeadLetters))
	case e.DeadLetters > 0:
		sentences = append(sentences, words.Text("letter.deadLetters", "Count", e.DeadLetters))
	}
	return strings.Join(sentences, " ")
}

func timeText(words Words, t time.Time) string {
	return t.UTC().Format(words.Text("letter.timeLayout"))
}

// plain makes somebody's text one short line, with nothing in it that could start a header or turn the text around it.
func plain(text string) string {
	const longest = 100
	shown := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}), " "))
	if len(shown) > longest {
		return string(shown[:longest-1]) + "…"
	}
	return string(shown)
}
