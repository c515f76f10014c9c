package importer

import (
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// listSeparators are tried in this order. Spaces separate only where none of them does.
const listSeparators = ",;|\n"

// phrase finds "Order Created" and "New York", which read as one name, unlike "order.paid user.created" and "push ping".
var phrase = regexp.MustCompile(`^\p{Lu}\p{Ll}+(\s+[\pL\pN]+)+$`)

// ParseList reads a list of names: JSON, a PostgreSQL array, or items with one kind of separator between them.
// Its error follows the list's name in a sentence.
func ParseList(text string) (items []string, err error) {
	text = strings.TrimSpace(text)
	switch {
	case strings.HasPrefix(text, "["):
		err = json.Unmarshal([]byte(text), &items)
	case strings.HasPrefix(text, "{") && strings.HasSuffix(text, "}"):
		items, err = parsePostgresArray(strings.TrimSpace(text[1 : len(text)-1]))
	default:
		return splitList(text)
	}
	if err != nil {
		return nil, fmt.Errorf(`must be a list such as a,b or {a,b} or ["a","b"], not %s`, webhook.Quote(text))
	}
	return items, nil
}

func splitList(text string) (items []string, err error) {
	at := slices.IndexFunc([]rune(listSeparators), func(separator rune) bool { return strings.ContainsRune(text, separator) })
	if at < 0 {
		if phrase.MatchString(text) {
			return nil, fmt.Errorf(`%s has a space, so it may be one name or several; put commas between names, or write one as ["a b"]`,
				webhook.Quote(text))
		}
		return strings.Fields(text), nil
	}
	separator := listSeparators[at : at+1]
	for item := range strings.SplitSeq(text, separator) {
		item = strings.TrimSpace(item)
		if other := strings.IndexAny(item, listSeparators); other >= 0 {
			return nil, fmt.Errorf(`%s has both %q and %q; use one separator, or write it as ["a","b"]`,
				webhook.Quote(text), separator, item[other:other+1])
		}
		if item != "" {
			items = append(items, item)
		}
	}
	return items, nil
}

func parsePostgresArray(inner string) ([]string, error) {
	if inner == "" {
		return nil, nil
	}
	reader := csv.NewReader(strings.NewReader(strings.NewReplacer(`\\`, `\`, `\"`, `""`).Replace(inner)))
	reader.TrimLeadingSpace = true
	lines, err := reader.ReadAll()
	return slices.Concat(lines...), err
}

// ParseStatuses is ParseList for HTTP statuses. The server checks their range.
func ParseStatuses(text string) ([]int, error) {
	items, err := ParseList(strings.Trim(strings.TrimSpace(text), "[]"))
	if err != nil {
		return nil, err
	}
	codes := make([]int, len(items))
	for i, item := range items {
		codes[i], err = strconv.Atoi(strings.Trim(item, `"`))
		if err != nil {
			return nil, fmt.Errorf("must be HTTP statuses such as 302,409, not %s", webhook.Quote(text))
		}
	}
	return codes, nil
}

// listValue gives a field what one of the parsers above has read.
func listValue[T any](f field, text string, parse func(string) ([]T, error)) (jsontext.Value, error) {
	items, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s %w", f.name, err)
	}
	return json.Marshal(items)
}
