package bench

import (
	"bytes"
	"encoding/json"
	"testing"
)

func TestTallyCountsEachKindOfFault(t *testing.T) {
	tally := newTally(load{events: 2, endpoints: 2})
	tally.receive(0, 0, true)
	tally.receive(0, 1, true)
	tally.receive(0, 1, true)
	tally.receive(1, 0, false)
	tally.receive(7, 0, true)

	var got Faults
	tally.finish(&got)
	if want := (Faults{Deliveries: 4, Lost: 2, Duplicate: 1, WronglySigned: 2}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestRatioIsTheMedianOfEachRunsOwn(t *testing.T) {
	b := &bench{}
	b.compare("", rate, []sample{{perSecond: 10}, {perSecond: 20}, {perSecond: 90}}, "",
		[]sample{{perSecond: 100}, {perSecond: 25}, {perSecond: 100}})
	if f := b.report.Figures[0]; f.Value != 20 || f.Baseline != 100 || f.Ratio != 0.8 {
		t.Errorf("got %+v", f)
	}
}

func TestOrdersAreJSONOfTheirSizeAndDiffer(t *testing.T) {
	for _, size := range []int{400, 1000, 100 << 10} {
		first, second := appendOrder(nil, size, 7, 1), appendOrder(nil, size, 7, 1)
		if len(first) != size || !json.Valid(first) || bytes.Equal(first, second) || numberAfter(first, `"n":`) != 1 {
			t.Errorf("an order of %d bytes has %d: %.500s", size, len(first), first)
		}
	}
}
