package history

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/ulak-webhooks/ulak/internal/fold"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// Term is what somebody looks for, in the forms that they may have meant. It reuses buffers, so it serves one goroutine.
type Term struct {
	spellings []string // for the indexes, which compare byte by byte
	folded    [][]byte // for the scan

	hasBackslash        bool
	foldedText, decoded []byte
}

var (
	spacedColon  = regexp.MustCompile(`\s*:\s*#?`)
	nameAndValue = regexp.MustCompile(`^([^\s:#]+)(?:\s+#?|#)([^\s#]+)$`)
	quoted       = regexp.MustCompile("^[\"'`“‘«]([^\"“”]+)[\"'`”’»]$")
)

// withoutPunctuation drops the quotation marks around a text, and the punctuation of the sentence that it was copied from.
func withoutPunctuation(text string) string {
	const sentenceMarks = ".,;?!"
	text = quoted.ReplaceAllString(strings.TrimRight(text, sentenceMarks), "$1")
	return strings.TrimSpace(strings.TrimRight(text, sentenceMarks))
}

// NewTerm reads a text that is not blank, as people quote it: “#1042.” is also 1042, and "Order: 1042" and
// "Order #1042" also order:1042.
func NewTerm(text string) *Term {
	text = strings.TrimSpace(text)
	bare := strings.TrimSpace(strings.TrimPrefix(withoutPunctuation(text), "#"))
	// A plus that is pasted into a query string arrives as a space.
	forms := []string{
		text, strings.TrimSpace(strings.TrimPrefix(text, "#")), bare, strings.ReplaceAll(bare, " ", "+"),
		spacedColon.ReplaceAllString(bare, ":"), nameAndValue.ReplaceAllString(bare, "$1:$2"),
	}
	t := &Term{hasBackslash: strings.Contains(text, `\`)}
	for _, form := range forms {
		t.spellings = append(t.spellings, form, strings.ToLower(form), strings.ToUpper(form))
		if name, value, isTag := strings.Cut(form, ":"); isTag {
			name = strings.ToLower(name)
			t.spellings = append(t.spellings, name+":"+value, name+":"+strings.ToUpper(value))
		}
		folded := fold.Append(nil, []byte(form))
		if len(folded) > 0 && !t.isFolded(folded) {
			t.folded = append(t.folded, folded)
		}
	}
	slices.Sort(t.spellings)
	t.spellings = slices.DeleteFunc(slices.Compact(t.spellings), func(spelling string) bool { return spelling == "" })
	return t
}

func (t *Term) isFolded(text []byte) bool {
	return slices.ContainsFunc(t.folded, func(form []byte) bool { return bytes.Equal(form, text) })
}

// Is reports whether a name, such as an id, is the term in any letter case.
func (t *Term) Is(name string) bool {
	t.foldedText = fold.Append(t.foldedText[:0], []byte(name))
	return t.isFolded(t.foldedText)
}

// IsTag reports whether one of the tags, or its part after a colon, is the term in any letter case.
func (t *Term) IsTag(tags []string) bool {
	for _, rest := range tags {
		for more := true; more; _, rest, more = strings.Cut(rest, ":") {
			if t.Is(strings.TrimPrefix(strings.TrimSpace(rest), "#")) {
				return true
			}
		}
	}
	return false
}

// inData reports whether JSON holds the term, in any letter case and however its strings are escaped.
func (t *Term) inData(data []byte) bool {
	isEscaped := bytes.IndexByte(data, '\\') >= 0
	if (!isEscaped || t.hasBackslash) && t.inText(data) {
		return true
	}
	if !isEscaped {
		return false
	}
	t.decoded = appendUnescaped(t.decoded[:0], data)
	if t.inText(t.decoded) {
		return true
	}
	// A string may hold JSON in turn, as the body of a raw event does.
	return bytes.IndexByte(t.decoded, '\\') >= 0 && t.inText(appendUnescaped(t.decoded[:0], t.decoded))
}

func (t *Term) inText(text []byte) bool {
	t.foldedText = fold.Append(t.foldedText[:0], text)
	return slices.ContainsFunc(t.folded, func(form []byte) bool { return bytes.Contains(t.foldedText, form) })
}

// InSetAside says in what a row has the term, or returns "". Its content counts only if it has been read.
func (t *Term) InSetAside(row webhook.SetAsideRow) webhook.Match {
	switch {
	case t.Is(row.EventID) || t.Is(row.ID.String()):
		return webhook.MatchID
	case t.IsTag(row.Tags):
		return webhook.MatchTag
	case t.inData(row.Content):
		return webhook.MatchData
	}
	return ""
}

// appendUnescaped replaces JSON's escapes wherever they stand, and leaves other backslashes. The result is never longer
// than the text, so dst may be the text's own start.
func appendUnescaped(dst, text []byte) []byte {
	const escapes, meanings = `"\/bfnrt`, "\"\\/\b\f\n\r\t"
	for {
		at := bytes.IndexByte(text, '\\')
		if at < 0 || at == len(text)-1 {
			return append(dst, text...)
		}
		dst = append(dst, text[:at]...)
		text = text[at:]
		if which := strings.IndexByte(escapes, text[1]); which >= 0 {
			dst, text = append(dst, meanings[which]), text[2:]
		} else if r, size := escapedRune(text); size > 0 {
			dst, text = utf8.AppendRune(dst, r), text[size:]
		} else {
			dst, text = append(dst, '\\'), text[1:]
		}
	}
}

// escapedRune reads \uXXXX, or a surrogate pair of those. The size is zero if the text starts with neither.
func escapedRune(text []byte) (r rune, size int) {
	const unitSize = len(`\u0000`)
	unit := func(text []byte) (rune, bool) {
		if len(text) < unitSize || text[0] != '\\' || text[1] != 'u' {
			return 0, false
		}
		code, err := strconv.ParseUint(string(text[2:unitSize]), 16, 16)
		return rune(code), err == nil
	}
	first, isUnit := unit(text)
	if !isUnit {
		return 0, 0
	}
	if utf16.IsSurrogate(first) {
		second, _ := unit(text[unitSize:])
		if pair := utf16.DecodeRune(first, second); pair != utf8.RuneError {
			return pair, 2 * unitSize
		}
	}
	return first, unitSize
}
