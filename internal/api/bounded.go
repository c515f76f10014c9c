package api

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// longestTextList is far past the limits that the use cases then apply and name.
const longestTextList = 10_000

// textList is an event's tags, channels or endpoint ids.
type textList []string

func (l *textList) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	return readAtMost(decoder, (*[]string)(l), longestTextList, errListTooLong)
}

var errListTooLong = webhook.Invalid("limit_exceeded", "", "an event has over %d tags, channels or endpointIds, far more than it can (max-tags); shorten the list", longestTextList)

type importRecords []anyRecord

func (r *importRecords) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	return readAtMost(decoder, (*[]anyRecord)(r), service.MostImportRecords, service.ErrImportTooLarge)
}

// readAtMost stops at the limit: millions of empty items fit in a body, and would take far more memory than it does.
func readAtMost[T any](decoder *jsontext.Decoder, items *[]T, most int, refusal error) error {
	if decoder.PeekKind() != '[' {
		return json.UnmarshalDecode(decoder, items)
	}
	*items = []T{}
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != ']' {
		if len(*items) == most {
			return refusal
		}
		var item T
		*items = append(*items, item)
		err = json.UnmarshalDecode(decoder, &(*items)[len(*items)-1])
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	return err
}
