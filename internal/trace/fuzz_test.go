package trace

import (
	"encoding/hex"
	"slices"
	"strings"
	"testing"
)

// FuzzTraceparent compares the parser with a field-by-field reading of the standard.
func FuzzTraceparent(f *testing.F) {
	ids := "-" + strings.Repeat("a1", 16) + "-" + strings.Repeat("0b", 8) + "-"
	f.Add("00" + ids + "01")
	f.Add("01" + ids + "fe-more")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "\n") {
			return // no header can hold it
		}
		var want parent
		fields := strings.SplitN(text, "-", 5)
		valid := len(fields) == 4 || len(fields) == 5 && fields[0] != "00"
		for i, length := range []int{1, 16, 8, 1} {
			if !valid {
				break
			}
			value, err := hex.DecodeString(fields[i])
			isSet := slices.ContainsFunc(value, func(b byte) bool { return b != 0 })
			valid = err == nil && len(value) == length && fields[i] == strings.ToLower(fields[i]) && (length == 1 || isSet) && fields[0] != "ff"
			if valid && i == 3 {
				want = parent{traceID: fields[1], spanID: fields[2], sampled: value[0]&1 == 1}
			}
		}
		if got, ok := parseParent(text); ok != valid || got != want {
			t.Errorf("got %+v, %t, want %+v, %t", got, ok, want, valid)
		}
	})
}
