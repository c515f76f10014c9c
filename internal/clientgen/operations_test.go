package clientgen

import (
	"fmt"
	"testing"
)

func TestOperationsAreReadFromTheDocument(t *testing.T) {
	operations, err := Operations(servedDocument(t))
	if err != nil {
		t.Fatal(err)
	}
	read := map[string]string{}
	for _, o := range operations {
		read[o.ID] = fmt.Sprintf("%s path:%d body:%s answer:%s dry:%s row:%s again:%t",
			o.Method, len(o.PathParameters), o.Body.Name(), o.Answer.Name(), o.DryRun.Name(), o.Row.Name(), o.Repeatable())
	}
	for id, want := range map[string]string{
		"listEvents":     "GET path:1 body: answer:EventList dry: row:Event again:true",
		"publishEvent":   "POST path:1 body:EventInput answer:Receipt dry: row: again:true",
		"createReplay":   "POST path:1 body:TenantReplayInput answer:Replay dry:ReplayCount row: again:false",
		"pollEndpoint":   "GET path:2 body: answer:PulledDeliveries dry: row: again:false",
		"deleteEndpoint": "DELETE path:2 body: answer: dry: row: again:false",
	} {
		if read[id] != want {
			t.Errorf("%s is %q, want %q", id, read[id], want)
		}
	}
}
