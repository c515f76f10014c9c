package filter

import (
	"bytes"
	"strconv"
	"strings"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/interpreter"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// Input is an event as filters see it. Its data is parsed once, and only if a filter reads it.
type Input struct {
	Event *webhook.Event
	data  ref.Val
}

// ResolveName implements interpreter.Activation.
func (in *Input) ResolveName(name string) (any, bool) {
	switch name {
	case "type":
		return types.String(in.Event.Type), true
	case "channels":
		return types.NewStringList(types.DefaultTypeAdapter, in.Event.Channels), true
	case "data":
		if in.data == nil {
			var err error
			decoder := jsontext.NewDecoder(bytes.NewBuffer(in.Event.Data), jsontext.AllowDuplicateNames(true),
				jsontext.AllowInvalidUTF8(true))
			in.data, err = readValue(decoder)
			if err != nil {
				in.data = types.NewErr("the event's data cannot be read")
			}
		}
		return in.data, true
	}
	return nil, false
}

// Parent implements interpreter.Activation.
func (*Input) Parent() interpreter.Activation { return nil }

func readValue(decoder *jsontext.Decoder) (ref.Val, error) {
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case '"':
		return types.String(token.String()), nil
	case '0':
		return number(token.String()), nil
	case 't', 'f':
		return types.Bool(token.Bool()), nil
	case '[':
		items, err := readUntil(decoder, ']')
		return types.NewRefValList(types.DefaultTypeAdapter, items), err
	case '{':
		namesAndValues, err := readUntil(decoder, '}')
		if err != nil {
			return nil, err
		}
		fields := make(map[ref.Val]ref.Val, len(namesAndValues)/2)
		for i := 0; i < len(namesAndValues); i += 2 {
			fields[namesAndValues[i]] = namesAndValues[i+1]
		}
		return types.NewRefValMap(types.DefaultTypeAdapter, fields), nil
	}
	return types.NullValue, nil
}

func readUntil(decoder *jsontext.Decoder, end jsontext.Kind) (values []ref.Val, err error) {
	for decoder.PeekKind() != end {
		value, err := readValue(decoder)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	_, err = decoder.ReadToken()
	return values, err
}

// number never rounds an integer: a rounded id would equal its neighbours.
func number(text string) ref.Val {
	if strings.ContainsAny(text, ".eE") {
		if fraction, err := strconv.ParseFloat(text, 64); err == nil {
			return types.Double(fraction)
		}
	} else if signed, err := strconv.ParseInt(text, 10, 64); err == nil {
		return types.Int(signed)
	} else if unsigned, err := strconv.ParseUint(text, 10, 64); err == nil {
		return types.Uint(unsigned)
	}
	return types.NewErr("the number %.40s does not fit in 64 bits", text)
}
