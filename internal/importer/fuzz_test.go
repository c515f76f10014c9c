package importer

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
)

// FuzzFile reads the text as a file, and then as one value in each form that a file can give it.
func FuzzFile(f *testing.F) {
	for _, seed := range []string{
		clean,
		"sep=;\r\nTenant ID;Url;event_types;rateLimit;successStatuses\r\nacme;https://a.example;\"{a,\"\"b c\"\"}\";2,5;302 409\r\n",
		" tenantId | url | description\n----------+-----+-------------\n acme     | a|b | one        +\n          |     | 二\n(1 row)\n",
		"# saved\n" + `{"record":"tenant","id":"acme","createdAt":"2026-01-31"}` + "\n" + `{"tenantId":7,"email":"a@example.com"}`,
		`=1;"@a\`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		checkRows(t, text)
		if text != "" && utf8.ValidString(text) {
			checkExportedCell(t, text)
			checkListItem(t, text)
			checkTableCell(t, text)
		}
	})
}

// checkRows wants at most a row for each line, and every record to stay the same if it is imported again.
func checkRows(t *testing.T, text string) {
	rows, _ := Read([]byte(text), Options{})
	if lines := 1 + strings.Count(text, "\n") + strings.Count(text, "\r"); len(rows) > lines {
		t.Errorf("%d lines gave %d rows", lines, len(rows))
	}
	for _, row := range rows {
		if row.Err != nil {
			continue
		}
		again, err := Read(row.JSON, Options{})
		if err != nil || len(again) != 1 || again[0].Err != nil || again[0].Kind != row.Kind || again[0].TenantID != row.TenantID {
			t.Errorf("%s reads back as %+v, %v", row.JSON, again, err)
		}
	}
}

func checkExportedCell(t *testing.T, text string) {
	record, _ := json.Marshal(map[string]string{"record": Tenant, "id": "acme", "name": text})
	var file bytes.Buffer
	writer := NewCSVWriter(&file)
	if err := writer.Write(record); err != nil || writer.Flush() != nil {
		t.Fatal(err)
	}
	wantName(t, file.String(), text)
}

func wantName(t *testing.T, file, want string) {
	rows, err := Read([]byte(file), Options{Kind: Tenant})
	var got map[string]string
	if err != nil || len(rows) != 1 || json.Unmarshal(rows[0].JSON, &got) != nil || got["name"] != want {
		t.Errorf("%q gave %+v, %v, want the name %q", file, rows, err, want)
	}
}

// checkListItem quotes the text as PostgreSQL does in an array.
func checkListItem(t *testing.T, text string) {
	if strings.Contains(text, "\r\n") {
		return // Read leaves none
	}
	array := `{a,"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"}`
	if got, err := ParseList(array); err != nil || !slices.Equal(got, []string{"a", text}) {
		t.Errorf("%s gave %q, %v", array, got, err)
	}
}

// checkTableCell aligns the text as psql does.
func checkTableCell(t *testing.T, text string) {
	if strings.ContainsFunc(text, unicode.IsControl) || fromCell(text) != text {
		return
	}
	width := max(textWidth(text), len("name"))
	padding := strings.Repeat(" ", width-textWidth(text))
	wantName(t, fmt.Sprintf(" %-*s | id\n%s+------\n %s%s | acme\n", width, "name", strings.Repeat("-", width+2), text, padding), text)
}
