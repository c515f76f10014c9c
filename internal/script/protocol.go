package script

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

// A node and its child take turns: the child greets, then answers each row of requests with a row of replies. A row
// is a byte that counts its messages, and is flushed whole so that the other side wakes once. A message is its length
// and some fields, each with its own length.
const (
	// childName is a child's whole command line.
	childName = "ulak-script"
	// greeting changes with the messages: outside Linux a child may be a newer binary than its node.
	greeting = "ulak-script 2 is ready\n"
	// exitOutOfTime is the status of a child that ended itself because the engine could not be interrupted.
	exitOutOfTime = 75

	// maxReplyBytes leaves room for a log in which every byte is escaped.
	maxReplyBytes = maxOutputBytes + 8*maxTextBytes*(maxLogLines+2)
	// maxRequestBytes leaves the same room for the variables.
	maxRequestBytes = maxInputBytes + MaxCodeBytes + 16*MaxEnvBytes
	lengthBytes     = 4
	pipeBufferBytes = 64 << 10
)

var errBadMessage = errors.New("a message is malformed or too long")

type request struct {
	Input
	limit time.Duration // of CPU time; the node gives it to writeRequests
	owner string        // for whom the VM may be kept; empty in a trial
	code  string
	env   []byte // JSON; empty if there are no variables
	calls bool   // false if the code is only to be loaded
}

// verdict says how much CPU time a run took.
type verdict byte

const (
	brief   verdict = iota // no more than a quick turn
	lengthy                // more than that
	expired                // it was stopped at the request's limit
)

type reply struct {
	verdict verdict
	report  []byte // JSON of a report; empty if there is nothing to say
	head    []byte // JSON of a head
	body    []byte
}

// report is what a child has to say of a run.
type report struct {
	Failure *Error
	Logs    []string
}

// head is the webhook that a script returned, without its body. runtime.js writes it.
type head struct {
	Method  string            `json:"method"`
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers"`
	Raw     bool              `json:"raw"`
	Cancel  bool              `json:"cancel"`
}

// size is about how many bytes it takes to send.
func (r request) size() int {
	return len(r.code) + len(r.env) + len(r.URL) + len(r.Params) + len(r.Payload)
}

func writeRequests(w *bufio.Writer, limit time.Duration, requests []request) error {
	_ = w.WriteByte(byte(len(requests))) // Flush reports it
	for _, r := range requests {
		fixed := binary.BigEndian.AppendUint64(make([]byte, 0, 17), uint64(limit))
		fixed = binary.BigEndian.AppendUint64(fixed, uint64(r.Now.UnixMilli()))
		if r.calls {
			fixed = append(fixed, 1)
		}
		writeFields(w, fixed, []byte(r.owner), []byte(r.code), r.env,
			[]byte(r.Seed), []byte(r.Method), []byte(r.URL), []byte(r.EventType), r.Params, r.Payload)
	}
	return w.Flush()
}

func writeReplies(w *bufio.Writer, replies []reply) error {
	_ = w.WriteByte(byte(len(replies))) // Flush reports it
	for _, r := range replies {
		writeFields(w, []byte{byte(r.verdict)}, r.report, r.head, r.body)
	}
	return w.Flush()
}

func readRequests(r *bufio.Reader) ([]request, error) { return readRow(r, 1+maxRiders, readRequest) }

func readReplies(r *bufio.Reader, asked int) ([]reply, error) { return readRow(r, asked, readReply) }

// readRow reads at least one message, and no more than most.
func readRow[T request | reply](r *bufio.Reader, most int, read func(io.Reader) (T, error)) ([]T, error) {
	count, err := r.ReadByte()
	if err != nil {
		return nil, err
	}
	if count == 0 || int(count) > most {
		return nil, errBadMessage
	}
	row := make([]T, count)
	for i := range row {
		row[i], err = read(r)
		if err != nil {
			return nil, err
		}
	}
	return row, nil
}

func readRequest(r io.Reader) (request, error) {
	fields, err := readFields(r, 10, maxRequestBytes)
	if err != nil {
		return request{}, err
	}
	return request{
		limit: time.Duration(binary.BigEndian.Uint64(fields[0])),
		calls: len(fields[0]) > 16,
		owner: string(fields[1]),
		code:  string(fields[2]),
		env:   fields[3],
		Input: Input{
			Now:       time.UnixMilli(int64(binary.BigEndian.Uint64(fields[0][8:]))),
			Seed:      string(fields[4]),
			Method:    string(fields[5]),
			URL:       string(fields[6]),
			EventType: string(fields[7]),
			Params:    fields[8],
			Payload:   fields[9],
		},
	}, nil
}

func readReply(r io.Reader) (reply, error) {
	fields, err := readFields(r, 4, maxReplyBytes)
	if err != nil {
		return reply{}, err
	}
	if len(fields[0]) != 1 {
		return reply{}, errBadMessage
	}
	return reply{verdict: verdict(fields[0][0]), report: fields[1], head: fields[2], body: fields[3]}, nil
}

// writeFields leaves errors for Flush to report.
func writeFields(w *bufio.Writer, fields ...[]byte) {
	size := 0
	for _, field := range fields {
		size += lengthBytes + len(field)
	}
	_, _ = w.Write(binary.BigEndian.AppendUint32(w.AvailableBuffer(), uint32(size)))
	for _, field := range fields {
		_, _ = w.Write(binary.BigEndian.AppendUint32(w.AvailableBuffer(), uint32(len(field))))
		_, _ = w.Write(field)
	}
}

// readFields reads a message of count fields. Of one that is longer than limit it reads only the length.
func readFields(r io.Reader, count int, limit uint32) ([][]byte, error) {
	var length [lengthBytes]byte
	if _, err := io.ReadFull(r, length[:]); err != nil {
		return nil, err
	}
	size := binary.BigEndian.Uint32(length[:])
	if size > limit {
		return nil, errBadMessage
	}
	rest := make([]byte, size)
	if _, err := io.ReadFull(r, rest); err != nil {
		return nil, err
	}
	fields := make([][]byte, count)
	for i := range fields {
		if len(rest) < lengthBytes {
			return nil, errBadMessage
		}
		size = binary.BigEndian.Uint32(rest)
		rest = rest[lengthBytes:]
		if size > uint32(len(rest)) {
			return nil, errBadMessage
		}
		fields[i] = rest[:size:size]
		rest = rest[size:]
	}
	return fields, nil
}

// output decodes a reply.
func (r reply) output() (Output, error) {
	var said report
	if len(r.report) > 0 {
		if err := json.Unmarshal(r.report, &said); err != nil {
			return Output{}, fmt.Errorf("reading the report of a script's process: %w", err)
		}
	}
	if said.Failure != nil {
		said.Failure.Logs = said.Logs
		return Output{}, said.Failure
	}
	if len(r.head) == 0 {
		return Output{}, nil
	}
	var h head
	err := json.Unmarshal(r.head, &h)
	switch {
	case err == nil && h.Cancel:
		return Output{Cancel: true, Logs: said.Logs}, nil
	case err == nil && (h.Method == http.MethodPost || h.Method == http.MethodPut || h.Method == http.MethodPatch):
		return Output{Method: h.Method, URL: h.URL, Headers: h.Headers, Body: r.body, Raw: h.Raw, Logs: said.Logs}, nil
	}
	return Output{}, &Error{Message: "the script changed built-in objects so that its result cannot be read", Logs: said.Logs}
}

// failedReply stands for the reply of a child that a script brought to its end.
func failedReply(message string) reply {
	return reply{verdict: expired, report: report{Failure: &Error{Message: message}}.encode()}
}

func (r report) encode() []byte {
	if r.Failure == nil && r.Logs == nil {
		return nil
	}
	encoded, _ := json.Marshal(r) // strings and integers always encode
	return encoded
}
