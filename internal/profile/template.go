package profile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// template is text with placeholders, split up when the profile is loaded.
type template []part

// part is a placeholder, or else literal text.
type part struct {
	literal     string
	placeholder *placeholder
}

func parseTemplate(source string, allowed []*placeholder) (template, error) {
	var t template
	for source != "" {
		literal, rest, found := strings.Cut(source, "{{")
		if literal != "" {
			t = append(t, part{literal: literal})
		}
		if !found {
			break
		}
		name, rest, closed := strings.Cut(rest, "}}")
		if !closed {
			return nil, errors.New("a {{ is never closed; end the placeholder with }}")
		}
		name = strings.TrimSpace(name)
		i := slices.IndexFunc(allowed, func(p *placeholder) bool { return p.name == name })
		if i < 0 {
			return nil, unknownPlaceholder(name, allowed)
		}
		t, source = append(t, part{placeholder: allowed[i]}), rest
	}
	return t, nil
}

func unknownPlaceholder(name string, allowed []*placeholder) error {
	names := make([]string, len(allowed))
	for i, p := range allowed {
		names[i] = p.name
	}
	return fmt.Errorf("%s is not a placeholder here; use one of %s", webhook.Quote("{{"+name+"}}"), strings.Join(names, ", "))
}

func (t template) placeholders() []*placeholder {
	var placeholders []*placeholder
	for _, part := range t {
		if part.placeholder != nil {
			placeholders = append(placeholders, part.placeholder)
		}
	}
	return placeholders
}

func (t template) holds(p *placeholder) bool { return slices.Contains(t, part{placeholder: p}) }

func (t template) String() string {
	var source strings.Builder
	for _, part := range t {
		if part.placeholder != nil {
			source.WriteString(part.placeholder.String())
		}
		source.WriteString(part.literal)
	}
	return source.String()
}
