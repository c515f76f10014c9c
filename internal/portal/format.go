package portal

import (
	"bytes"
	"encoding/json"
	"html/template"
	"strings"
	"time"

	"golang.org/x/text/number"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// functions are what templates can call.
func (l *locale) functions() template.FuncMap {
	return template.FuncMap{
		"t":         l.translate,
		"number":    l.number,
		"decimal":   l.decimal,
		"statuses":  statusesText,
		"percent":   l.percent,
		"duration":  l.duration,
		"json":      indentJSON,
		"chart":     newChart,
		"address":   l.address,
		"hasPortal": func(tenantID string) bool { return tenantID != webhook.OperatorTenant },
		"join":      strings.Join,
		"text":      validText,
	}
}

// address is what an endpoint is called on a page.
func (l *locale) address(endpoint *webhook.Endpoint) string {
	if endpoint.IsPull() {
		return l.text("pull.address", "ID", endpoint.ID)
	}
	if endpoint.IsDestination() {
		return destinationAddress(endpoint)
	}
	return endpoint.URL
}

func (l *locale) number(value any) string { return l.printer.Sprint(number.Decimal(value)) }

// percent shows a share between 0 and 1.
func (l *locale) percent(share float64) string {
	return l.printer.Sprint(number.Percent(share, number.MaxFractionDigits(1)))
}

// duration shows a length of time in the largest unit that suits it.
func (l *locale) duration(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d > 0 && d < time.Millisecond:
		return "<" + l.text("unit.milliseconds", "Count", 1)
	case d < time.Second:
		return l.text("unit.milliseconds", "Count", d.Milliseconds())
	case d < time.Minute:
		return l.text("unit.seconds", "Value", l.printer.Sprint(number.Decimal(d.Seconds(), number.MaxFractionDigits(1))))
	case d < 2*time.Hour:
		return l.text("unit.minutes", "Count", int(d/time.Minute))
	case d < 2*day:
		return l.text("unit.hours", "Count", int(d/time.Hour))
	}
	return l.text("unit.days", "Count", int(d/day))
}

// indentJSON lays out JSON for reading without changing a digit or an escape. Anything else stays as it is, and so
// does JSON whose nesting could make the result many times larger.
func indentJSON(data []byte) string {
	const mostIndentation = 4 << 20
	var indented bytes.Buffer
	if indentation(data) <= mostIndentation && json.Indent(&indented, data, "", "  ") == nil {
		data = indented.Bytes()
	}
	return validText(data)
}

func validText(data []byte) string { return strings.ToValidUTF8(string(data), "\uFFFD") }

// indentation returns about how many spaces json.Indent would add.
func indentation(data []byte) (spaces int) {
	depth, inString := 0, false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case inString && c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '{' || c == '[':
			depth++
			spaces += 4 * depth
		case c == '}' || c == ']':
			depth--
		case c == ',':
			spaces += 2 * depth
		}
	}
	return spaces
}
