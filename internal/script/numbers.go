package script

import (
	"bytes"
	"encoding/json"
	"hash/maphash"
	"iter"
)

// maxNesting is deeper than the engine reads or writes.
const maxNesting = 10_000

var pathSeed = maphash.MakeSeed()

// number is a number in JSON text.
type number struct {
	text   []byte
	offset int
	// Hashes of the keys and indexes that lead to it, and of the last of those keys.
	path, key uint64
}

// container is an object or array that is being read.
type container struct {
	array     bool
	path, key uint64 // key is the current member's or, in an array, the array's own
	index     uint64
}

func (c container) memberPath() uint64 {
	return maphash.Comparable(pathSeed, [3]uint64{c.path, c.key, c.index})
}

// numbersOf yields the numbers of JSON text. It runs for every webhook, so it neither decodes nor validates the rest.
func numbersOf(text []byte) iter.Seq[number] {
	return func(yield func(number) bool) {
		var current container
		outer := make([]container, 0, 16)
		var lastString []byte
		for i := 0; i < len(text); i++ {
			switch c := text[i]; {
			case c == '"':
				end := endOfString(text, i)
				lastString = text[i:end]
				i = end - 1
			case c == ':':
				current.key = hashKey(lastString)
			case c == ',' && current.array:
				current.index++
			case c == '{' || c == '[':
				if len(outer) == maxNesting {
					return
				}
				outer = append(outer, current)
				current = container{array: c == '[', path: current.memberPath(), key: current.key}
			case (c == '}' || c == ']') && len(outer) > 0:
				current = outer[len(outer)-1]
				outer = outer[:len(outer)-1]
			case c == '-' || isDigit(c):
				end := endOfNumber(text, i)
				if !yield(number{text: text[i:end], offset: i, path: current.memberPath(), key: current.key}) {
					return
				}
				i = end - 1
			}
		}
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func endOfString(text []byte, start int) int {
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}

func endOfNumber(text []byte, start int) int {
	for i := start + 1; i < len(text); i++ {
		if c := text[i]; !isDigit(c) && c != '.' && c != 'e' && c != 'E' && c != '+' && c != '-' {
			return i
		}
	}
	return len(text)
}

// hashKey gives a quoted key the same hash however it is escaped.
func hashKey(quoted []byte) uint64 {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return maphash.Bytes(pathSeed, quoted)
	}
	var key string
	_ = json.Unmarshal(quoted, &key) // the engine refuses a bad one
	return maphash.String(pathSeed, `"`+key+`"`)
}

// replaceNumbers returns text with each number replaced, except where the replacement is "". It stops replacing
// once the result is too long to be sent.
func replaceNumbers(text []byte, replacement func(number) string) []byte {
	result := make([]byte, 0, len(text)+len(text)/8)
	copied := 0
	for n := range numbersOf(text) {
		if len(result) > 2*maxOutputBytes {
			break
		}
		if digits := replacement(n); digits != "" {
			result = append(result, text[copied:n.offset]...)
			result = append(result, digits...)
			copied = n.offset + len(n.text)
		}
	}
	return append(result, text[copied:]...)
}
