package script

import (
	"bufio"
	"bytes"
	"net/http"
	"reflect"
	"slices"
	"testing"
	"time"
)

// FuzzProtocol reads the bytes as the answer of a child that a script has taken over, and sends them in a request.
func FuzzProtocol(f *testing.F) {
	f.Add(rowOf(reply{head: []byte(`{"method":"PUT","url":"https://a.example","headers":{"a":"b"}}`), body: []byte("{}")}))
	f.Add(rowOf(failedReply("no"), reply{report: []byte(`{"Logs":["a"]}`), head: []byte(`{"cancel":true}`)}))
	f.Add([]byte("\x01\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, data []byte) {
		const asked = 2
		replies, err := readReplies(bufio.NewReader(bytes.NewReader(data)), asked)
		if err == nil {
			written := rowOf(replies...)
			again, err := readReplies(bufio.NewReader(bytes.NewReader(written)), asked)
			if len(replies) > asked || len(written) > len(data) || err != nil || !reflect.DeepEqual(again, replies) {
				t.Errorf("%+v reads back as %+v, %v", replies, again, err)
			}
		}
		for _, r := range replies {
			output, _ := r.output()
			if !slices.Contains([]string{"", http.MethodPost, http.MethodPut, http.MethodPatch}, output.Method) {
				t.Errorf("a script chose the method %q", output.Method)
			}
		}

		first, rest, _ := bytes.Cut(data, []byte{0})
		sent := request{limit: time.Second, owner: string(first), code: string(rest), env: []byte("{}"), calls: len(data)%2 == 0}
		sent.Input = Input{Now: time.UnixMilli(int64(len(data))), URL: string(data), Params: []byte("{}"), Payload: append([]byte{1}, data...)}
		var pipe bytes.Buffer
		_ = writeRequests(bufio.NewWriter(&pipe), sent.limit, []request{sent, sent}) // a buffer takes everything
		if got, err := readRequests(bufio.NewReader(&pipe)); err != nil || !reflect.DeepEqual(got, []request{sent, sent}) {
			t.Errorf("%+v arrived as %+v, %v", sent, got, err)
		}
	})
}

func rowOf(replies ...reply) []byte {
	var row bytes.Buffer
	_ = writeReplies(bufio.NewWriter(&row), replies) // a buffer takes everything
	return row.Bytes()
}
