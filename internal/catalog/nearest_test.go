package catalog

import (
	"fmt"
	"slices"
	"testing"
)

func TestNearest(t *testing.T) {
	names := []string{"invoice.paid", "order.paid", "order.placed", "user.created"}
	large := slices.Clone(names)
	for i := range 100_000 {
		large = append(large, fmt.Sprintf("machine.%06d", i))
	}
	slices.Sort(large)
	for wanted, want := range map[string]string{
		"order.piad": "order.paid", "order.apid": "order.paid", "order_paid": "order.paid", "user.create": "user.created",
	} {
		for _, list := range [][]string{names, large} {
			if got := Nearest(wanted, list); got != want {
				t.Errorf("among %d, the nearest to %s is %q, want %s", len(list), wanted, got, want)
			}
		}
	}
	if got := Nearest("USER.CREATED", names); got != "user.created" {
		t.Errorf("in capitals: %q", got)
	}
	if got := Nearest("a", nil); got != "" {
		t.Errorf("in an empty catalog: %q", got)
	}
	if got := Nearest("aser.created", large); got == "user.created" || got == "" {
		t.Errorf("a bounded search does not reach the far end, but found %q", got)
	}
}
