package filter

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// FuzzFilterData wants a filter to see the data that encoding/json sees.
func FuzzFilterData(f *testing.F) {
	f.Add([]byte(`{"a":[1,-2.5e3,18446744073709551615,1e999],"b":{"c":null,"c":"\ud800é"},"":true}`))
	f.Add([]byte(`{"":}`)) // a raw payload need not be JSON
	f.Fuzz(func(t *testing.T, data []byte) {
		resolved, _ := (&Input{Event: &webhook.Event{Data: data}}).ResolveName("data")
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		var want any
		if !json.Valid(data) || decoder.Decode(&want) != nil {
			return
		}
		if got, _ := resolved.(ref.Val); !isSame(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func isSame(got ref.Val, want any) bool {
	switch want := want.(type) {
	case nil:
		return got == types.NullValue
	case json.Number:
		if whole, err := want.Int64(); err == nil {
			return got == types.Int(whole)
		}
		fraction, _ := want.Float64()
		return types.IsError(got) || got.ConvertToType(types.DoubleType) == types.Double(fraction)
	case []any:
		items, _ := got.Value().([]ref.Val)
		for i := range want {
			if len(items) != len(want) || !isSame(items[i], want[i]) {
				return false
			}
		}
		return got.Type() == types.ListType && len(items) == len(want)
	case map[string]any:
		fields, _ := got.Value().(map[ref.Val]ref.Val)
		for name, value := range want {
			if field, found := fields[types.String(name)]; !found || !isSame(field, value) {
				return false
			}
		}
		return got.Type() == types.MapType && len(fields) == len(want)
	}
	return reflect.DeepEqual(got.Value(), want)
}
