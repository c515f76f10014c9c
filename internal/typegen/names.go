package typegen

import (
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// longestName keeps the names of nested types, which hold their parents' names, from growing without end.
const longestName = 60

// words splits a name at punctuation and where a capital follows a small letter. Letters lose their accents, and
// what is still not ASCII is left out, since the languages differ on what else a name may hold.
func words(name string) []string {
	var spaced strings.Builder
	var last rune
	for _, c := range norm.NFD.String(plainLetters.Replace(name)) {
		switch {
		case unicode.Is(unicode.Mn, c):
			continue
		case c > unicode.MaxASCII || !unicode.IsLetter(c) && !unicode.IsDigit(c):
			c = ' '
		case unicode.IsUpper(c) && !unicode.IsUpper(last):
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(c)
		last = c
	}
	return strings.Fields(spaced.String())
}

var plainLetters = strings.NewReplacer("ı", "i", "ß", "ss", "ø", "o", "Ø", "O", "ł", "l", "Ł", "L", "æ", "ae", "Æ", "Ae",
	"đ", "d", "Đ", "D")

var initialisms = map[string]string{
	"api": "API", "ca": "CA", "dns": "DNS", "html": "HTML", "http": "HTTP", "https": "HTTPS", "id": "ID", "ids": "IDs", "ip": "IP",
	"json": "JSON", "jwt": "JWT", "oauth2": "OAuth2", "sql": "SQL", "tls": "TLS", "ttl": "TTL", "uri": "URI", "url": "URL",
	"urls": "URLs", "uuid": "UUID",
}

// capitalized joins a name's words, each with a capital. The result may be empty or start with a digit.
func capitalized(name string, language Language) string {
	var joined strings.Builder
	for _, word := range words(name) {
		if initialism := initialisms[strings.ToLower(word)]; language == Go && initialism != "" {
			word = initialism
		}
		joined.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return joined.String()
}

func identifier(name string) string {
	if name == "" || unicode.IsDigit(rune(name[0])) {
		name = "X" + name
	}
	return name[:min(len(name), longestName)]
}

// GoName returns the exported Go name for a name in JSON, such as TenantID for tenantId.
func GoName(name string) string { return identifier(capitalized(name, Go)) }

// scope hands out names, each once. It counts how often each was asked for.
type scope map[string]int

func newScope(reserved ...string) scope {
	s := scope{}
	for _, name := range reserved {
		s[name] = 1
	}
	return s
}

// take numbers a name that is taken. Only such a number follows an underscore, so the result is free.
func (s scope) take(name string) string {
	name = identifier(strings.ReplaceAll(name, "_", ""))
	s[name]++
	if s[name] > 1 {
		return name + "_" + strconv.Itoa(s[name])
	}
	return name
}
