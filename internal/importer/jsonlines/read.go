package jsonlines

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"iter"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const longestLine = 64 << 20

// anyData lets an event's data through as the server does, with repeated names or half of a surrogate pair.
var anyData = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// line is an event of a batch.
type line struct {
	number    int
	event     []byte
	bytesRead int64
}

// unreadable is a fault of the input that needed no server to find.
type unreadable struct{ error }

// IsUnreadable reports whether Publish stopped at input that is not JSON Lines of events.
func IsUnreadable(err error) bool {
	_, is := errors.AsType[unreadable](err)
	return is
}

type countingReader struct {
	io.Reader
	count int64
}

func (c *countingReader) Read(into []byte) (int, error) {
	n, err := c.Reader.Read(into)
	c.count += int64(n)
	return n, err
}

// readLines ends after its first error.
func readLines(input io.Reader, o Options) iter.Seq2[line, error] {
	return func(yield func(line, error) bool) {
		counter := &countingReader{Reader: input}
		scanner := bufio.NewScanner(transform.NewReader(counter, unicode.BOMOverride(transform.Nop)))
		scanner.Buffer(nil, longestLine)
		c, number := completer{o, sha256.New()}, 1
		fmt.Fprintf(c.soFar, "%q\n", o.Scope)
		for ; scanner.Scan(); number++ {
			// Files that were joined end to end have a byte-order mark each.
			text := bytes.TrimSpace(bytes.TrimPrefix(scanner.Bytes(), []byte("\uFEFF")))
			if len(text) == 0 {
				continue
			}
			event, err := c.complete(text)
			if err != nil {
				err = fmt.Errorf("line %d: %w", number, err)
			}
			if !yield(line{number, event, counter.count}, err) || err != nil {
				return
			}
		}
		if err := scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
			yield(line{}, unreadable{fmt.Errorf("line %d: it is longer than %d MiB; write one event a line", number, longestLine>>20)})
		} else if err != nil {
			yield(line{}, unreadable{err})
		}
	}
}

// completer gives lines the tenant and the idempotency key that they lack.
type completer struct {
	Options
	// soFar digests the lines up to this one. Keys made of it repeat in a rerun, but not for a like line in another file.
	soFar hash.Hash
}

func (c completer) complete(text []byte) (event []byte, err error) {
	type identity struct {
		TenantID       string `json:"tenantId,omitzero"`
		ID             string `json:"id,omitzero"`
		IdempotencyKey string `json:"idempotencyKey,omitzero"`
	}
	var given struct {
		identity
		Type jsontext.Value `json:"type"`
	}
	if !utf8.Valid(text) {
		return nil, unreadable{errors.New("it is not valid UTF-8; save the file as UTF-8")}
	}
	err = json.Unmarshal(text, &given, anyData)
	mistyped, isMistyped := errors.AsType[*json.SemanticError](err)
	switch {
	case text[0] != '{' || err == nil && given.Type == nil:
		return nil, unreadable{errors.New(`it is not an event; write one object a line, as in {"type":"order.paid","data":{}}`)}
	case isMistyped:
		return nil, unreadable{fmt.Errorf("%s must be a string; put it in quotes", mistyped.JSONPointer.LastToken())}
	case err != nil:
		return nil, unreadable{fmt.Errorf("it is %w; write one whole event a line", ExplainSyntax(err))}
	}

	var added identity
	added.TenantID = given.TenantID
	if added.TenantID == "" {
		added.TenantID, err = c.Tenant()
		if err != nil {
			return nil, err
		}
	}
	fmt.Fprintf(c.soFar, "%s\n", text)
	if given.ID == "" && given.IdempotencyKey == "" {
		added.IdempotencyKey = fmt.Sprintf("line-%x", c.soFar.Sum(nil)[:16])
	}
	fields, err := json.Marshal(added, anyData)
	if err != nil {
		return nil, err
	}
	// The line is not encoded again, which would change its data. Of a repeated name the server takes the last.
	return slices.Concat(text[:len(text)-1], []byte(","), fields[1:]), nil
}

// ExplainSyntax words a decoder's error to follow "it is".
func ExplainSyntax(err error) error {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("not valid JSON: %w at byte %d", syntax.Err, syntax.ByteOffset+1)
	}
	return fmt.Errorf("not valid JSON: %w", err)
}
