package clientgen

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"

	"github.com/pelletier/go-toml/v2"

	"github.com/ulak-webhooks/ulak/internal/profile"
)

// pythonEnvelopeKey finds the keys of a body template that hold one value and nothing else.
var pythonEnvelopeKey = regexp.MustCompile(`"(\w+)":"?\{\{([\w-]+)(?:\.rfc3339[\w-]*)?\}\}"?[,}]`)

// PythonProfiles writes how to verify and read the requests of each built-in profile.
func PythonProfiles() ([]byte, error) {
	profiles, err := profile.Load(nil)
	if err != nil {
		return nil, err
	}
	all := pythonCode{open: "PROFILES = {", close: "}"}
	for _, name := range profiles.Names() {
		format, _ := profiles.Get(name)
		envelope, err := pythonEnvelope(format)
		if err != nil {
			return nil, fmt.Errorf("profile %s: %w", name, err)
		}
		all.items = append(all.items, pythonCode{strconv.Quote(name) + ": Recipe(", append(pythonRecipe(format.Recipe()), envelope), ")"})
	}
	return []byte("# " + pythonNotice + "\n\nfrom ._recipe import Header, Recipe\n\n" + all.lines("", "")), nil
}

func pythonRecipe(recipe profile.Recipe) []pythonCode {
	headers := pythonCode{open: "headers=[", close: "]"}
	for _, header := range recipe.Headers {
		arguments := pythonStrings([]string{header.Name, cmp.Or(header.Pattern, "(.+)")})
		headers.items = append(headers.items, pythonCode{"Header(", append(arguments, pythonTuple("", header.Values)), ")"})
	}
	content := []string{""}
	for _, part := range recipe.Content {
		if part.Value == "" {
			content[len(content)-1] += part.Literal
		} else {
			content = append(content, part.Value, "")
		}
	}
	text := func(keyword, value string) pythonCode { return pythonPlain(keyword + "=" + strconv.Quote(value)) }
	return []pythonCode{
		headers, pythonTuple("content=", content),
		text("algorithm", recipe.Algorithm), text("encoding", recipe.Encoding),
		text("prefix", recipe.Prefix), text("separator", recipe.Separator),
		text("key_prefix", recipe.KeyPrefix), text("key_encoding", recipe.KeyEncoding),
	}
}

func pythonEnvelope(format *profile.Profile) (pythonCode, error) {
	written, err := format.TOML()
	if err != nil {
		return pythonCode{}, err
	}
	var tables struct {
		Profiles map[string]struct{ Body string }
	}
	if err := toml.Unmarshal([]byte(written), &tables); err != nil {
		return pythonCode{}, err
	}
	envelope := pythonCode{open: "envelope={", close: "}"}
	for _, table := range tables.Profiles {
		for _, match := range pythonEnvelopeKey.FindAllStringSubmatch(table.Body, -1) {
			envelope.items = append(envelope.items, pythonPlain(fmt.Sprintf("%q: %q", match[2], match[1])))
		}
	}
	return envelope, nil
}
