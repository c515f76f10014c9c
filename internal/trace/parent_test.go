package trace

import "testing"

func TestParseParent(t *testing.T) {
	const traceID, spanID = "0123456789abcdef0123456789abcdef", "fedcba9876543210"
	const ids = "-" + traceID + "-" + spanID + "-"
	for text, want := range map[string]parent{
		"00" + ids + "01":                        {traceID, spanID, true},
		"00" + ids + "03":                        {traceID, spanID, true},
		"00" + ids + "02":                        {traceID, spanID, false},
		"01" + ids + "01-more":                   {traceID, spanID, true},
		"00" + ids + "01-more":                   {},
		"ff" + ids + "01":                        {},
		"00-" + traceID + "-0000000000000000-01": {},
		"00-" + traceID + "-FEDCBA9876543210-01": {},
		"":                                       {},
	} {
		if got, valid := parseParent(text); got != want || valid != (want != parent{}) {
			t.Errorf("parseParent(%q) = %v, %v; want %v", text, got, valid, want)
		}
	}
}
