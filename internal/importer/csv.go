package importer

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// headerWithin is how many lines may come before the header.
const headerWithin = 20

var errNoHeader = fmt.Errorf(
	"none of the first %d lines is a header; "+
		"name the columns, as in tenantId,url,events,secret (psql does so with CSV HEADER)", headerWithin)

// psqlFooter finds "(2 rows)" in any language.
var psqlFooter = regexp.MustCompile(`^\(\d+ ?[\pL ]+\)$`)

type header struct {
	line, end int // end is the offset of the line after it
	separator rune
	names     []string
}

func newReader(text []byte, separator rune) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

// findHeader takes the first line that names two fields, or else the first that is one field's name alone.
func findHeader(text []byte, o Options) (header, error) {
	var at, lone header
	for content := range bytes.Lines(text) {
		at.line++
		at.end += len(content)
		if at.line > headerWithin {
			break
		}
		for _, at.separator = range []rune{',', ';', '\t', '|'} {
			at.names, _ = newReader(content, at.separator).Read() // a title need not be CSV
			known := 0
			for _, name := range at.names {
				if _, err := o.field(name); err == nil && fold(name) != "" {
					known++
				}
			}
			if known >= 2 {
				return at, nil
			}
			if known == 1 && len(at.names) == 1 && lone.line == 0 {
				lone = at
			}
		}
	}
	if lone.line == 0 {
		return lone, errNoHeader
	}
	return lone, nil
}

// columns returns each column's field, which is the zero field where the header is blank.
func (h header) columns(o Options) ([]field, error) {
	columns := make([]field, len(h.names))
	for i, name := range h.names {
		if fold(name) == "" {
			continue
		}
		f, err := o.field(name)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", h.line, err)
		}
		if other := slices.IndexFunc(columns, func(c field) bool { return c.name == f.name }); other >= 0 && f.shape != ignored {
			return nil, fmt.Errorf("line %d: columns %d and %d both give %s; keep one", h.line, other+1, i+1, f.name)
		}
		columns[i] = f
	}
	return columns, nil
}

func readCSV(text []byte, rows *Builder) error {
	h, err := findHeader(text, rows.options)
	if err != nil {
		return err
	}
	columns, err := h.columns(rows.options)
	if err != nil {
		return err
	}
	if h.isAligned(text) {
		readAligned(text, h, columns, rows)
		return nil
	}
	for reader := newReader(text[h.end:], h.separator); ; {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if malformed, ok := errors.AsType[*csv.ParseError](err); ok {
			rows.Refuse(place(h.line+malformed.StartLine),
				errors.New("a quotation mark is out of place; put the whole cell in quotes, and double those inside it"))
			continue
		}
		if h.isFiller(cells) {
			continue
		}
		line, _ := reader.FieldPos(0)
		rows.addCells(place(h.line+line), columns, cells)
	}
}

func (b *Builder) addCells(place string, columns []field, cells []string) {
	if v, err := fromCells(columns, cells); err != nil {
		b.Refuse(place, err)
	} else {
		b.add(place, v)
	}
}

// isFiller finds an empty row, psql's count of rows, and the header of a file that was appended.
func (h header) isFiller(cells []string) bool {
	content := strings.TrimSpace(strings.Join(cells, ""))
	return content == "" || psqlFooter.MatchString(content) ||
		slices.EqualFunc(cells, h.names, func(a, b string) bool { return fold(a) == fold(b) })
}

func fromCells(columns []field, cells []string) (v values, err error) {
	if len(cells) < len(columns) && slices.ContainsFunc(columns[len(cells):], func(f field) bool { return f != field{} }) {
		return nil, fmt.Errorf("it has %d of the header's %d cells; give every cell, also those that are empty", len(cells), len(columns))
	}
	v = values{}
	for i, cell := range cells {
		switch text := fromCell(cell); {
		case text == "":
		case i >= len(columns) || columns[i] == field{}:
			return nil, fmt.Errorf("cell %d is under no header; name its column, or put quotes around a cell that holds the separator", i+1)
		case columns[i].shape != ignored:
			v[columns[i].name], err = columns[i].parse(text)
			if err != nil {
				return nil, err
			}
		}
	}
	return v, nil
}
