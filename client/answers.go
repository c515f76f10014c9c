package client

import (
	"encoding/json"
	"iter"
)

// verbatim is part of each answer and each row of a list.
type verbatim struct{ text string }

// JSON returns the value as the server wrote it, with any fields that a newer server has added.
func (v verbatim) JSON() []byte { return []byte(v.text) }

// decode fills the fields of the value that v is part of, and keeps the text.
func (v *verbatim) decode(text []byte, fields any) error {
	v.text = string(text)
	return json.Unmarshal(text, fields)
}

// paged yields the rows of each page from the cursor first on. It ends after an error.
func paged[Row any](first string, page func(cursor string) (rows []Row, next *string, err error)) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for cursor := first; ; {
			rows, next, err := page(cursor)
			if err != nil {
				yield(*new(Row), err)
				return
			}
			for _, row := range rows {
				if !yield(row, nil) {
					return
				}
			}
			// A search's page can be empty and still have another after it.
			cursor = orZero(next)
			if cursor == "" {
				return
			}
		}
	}
}

// Collect gathers all the rows of a list.
func Collect[Row any](rows iter.Seq2[Row, error]) ([]Row, error) {
	var all []Row
	for row, err := range rows {
		if err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, nil
}
