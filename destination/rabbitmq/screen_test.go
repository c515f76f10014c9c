package rabbitmq

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"math"
	"net"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ulak-webhooks/ulak/destination"
)

func frame(frameType byte, channel uint16, payload []byte) []byte {
	start := binary.BigEndian.AppendUint16([]byte{frameType}, channel)
	start = binary.BigEndian.AppendUint32(start, uint32(len(payload)))
	return slices.Concat(start, payload, []byte{0xce})
}

func method(channel uint16, id uint32, arguments string) []byte {
	return frame(methodFrame, channel, append(binary.BigEndian.AppendUint32(nil, id), arguments...))
}

func number(n uint64) string { return string(binary.BigEndian.AppendUint64(nil, n)) }

// playBroker lets a client log in, and gives one answer to whatever it publishes.
func playBroker(conn net.Conn, answer []byte) {
	const startOK, open, channelOpen, confirmSelect = 10<<16 | 11, 10<<16 | 40, 20<<16 | 10, 85<<16 | 10
	answers := map[uint32][]byte{
		startOK:         method(0, connectionTune, number(0)),
		open:            method(0, connectionOpenOK, "\x00"),
		channelOpen:     method(1, channelOpenOK, "\x00\x00\x00\x00"),
		confirmSelect:   method(1, confirmSelectOK, ""),
		connectionClose: method(0, connectionCloseOK, ""),
	}
	defer func() { _ = conn.Close() }()
	_, _ = io.CopyN(io.Discard, conn, 8)
	_, _ = conn.Write(method(0, connectionStart, "\x00\x09\x00\x00\x00\x00\x00\x00\x00\x05PLAIN\x00\x00\x00\x00"))
	for {
		start := make([]byte, 7)
		if _, err := io.ReadFull(conn, start); err != nil {
			return
		}
		payload := make([]byte, binary.BigEndian.Uint32(start[3:])+1)
		_, _ = io.ReadFull(conn, payload)
		switch start[0] {
		case bodyFrame:
			_, _ = conn.Write(answer)
		case methodFrame:
			if known := answers[binary.BigEndian.Uint32(payload)]; known != nil {
				_, _ = conn.Write(known)
			}
		}
	}
}

// likeSocket fails as a closed socket does. The library's heartbeat ends at any other error.
type likeSocket struct{ net.Conn }

func (s likeSocket) SetReadDeadline(at time.Time) error {
	if err := s.Conn.SetReadDeadline(at); err != nil {
		return &net.OpError{Op: "set", Err: err}
	}
	return nil
}

// sendTo sends one message to a broker at the other end of a pipe.
func sendTo(t *testing.T, play func(net.Conn)) destination.Result {
	kind := New()
	defer func() { _ = kind.Close() }()
	to, err := kind.Destination(destination.Endpoint{
		Settings: destination.Settings{Config: map[string]string{"url": "amqp://rabbit.example", "exchange": "events"}},
		Dial: func(context.Context, string, string) (net.Conn, error) {
			ours, theirs := net.Pipe()
			go play(theirs)
			return likeSocket{ours}, nil
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	return to.Send(ctx, []destination.Message{{EventType: "order.paid", Body: []byte("{}")}})[0]
}

func TestABrokerThatBreaksTheProtocolIsDropped(t *testing.T) {
	const broken = "broke the rules of AMQP"
	endless := method(1, basicAck, number(math.MaxUint64)+"\x01")
	returned := method(1, basicReturn, "\x01\x38\x00\x00\x00")
	content := func(size uint64) []byte {
		return frame(headerFrame, 1, []byte("\x00\x3c\x00\x00"+number(size)+"\x00\x00"))
	}
	ack := method(1, basicAck, number(1)+"\x00")
	for _, c := range []struct {
		name   string
		answer []byte
		detail string
	}{
		{"a proper confirmation", ack, ""},
		{"a proper return", slices.Concat(returned, content(2), frame(bodyFrame, 1, []byte("{}")), ack), "unroutable"},
		{"a confirmation of 2^64 messages", endless, broken},
		{"the same inside another frame", method(0, connectionUnblocked, "\xce"+string(endless)), broken},
		{"a confirmation of another message", method(1, basicAck, number(2)+"\x00"), broken},
		{"a return of more than was sent", slices.Concat(returned, content(1<<40)), broken},
		{"a field that is longer than its frame", method(1, channelOpenOK, "\x7f\xff\xff\xff"), broken},
		{"a method on the wrong channel", slices.Concat(method(1, connectionBlocked, "\x01a"), ack), broken},
		{"a huge frame", []byte("\x03\x00\x01\x7f\xff\xff\xff"), broken},
		{"a delivery", method(1, 60<<16|60, "\x00"+number(1)+"\x00\x00\x00"), broken},
		{"a flood", bytes.Repeat(frame(heartbeatFrame, 0, nil), 20_000), broken},
	} {
		t.Run(c.name, func(t *testing.T) {
			result := sendTo(t, func(conn net.Conn) { playBroker(conn, c.answer) })
			if !strings.Contains(result.Detail, c.detail) || (result.Outcome == destination.Delivered) != (c.detail == "") {
				t.Errorf("got %+v, want %q", result, c.detail)
			}
		})
	}
}

func TestAFailedLoginLeavesNoGoroutine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		result := sendTo(t, func(conn net.Conn) {
			_, _ = io.CopyN(io.Discard, conn, 8)
			noKnownLogin := method(0, connectionStart, "\x00\x09\x00\x00\x00\x00\x00\x00\x00\x05OTHER\x00\x00\x00\x00")
			_, _ = conn.Write(slices.Concat(noKnownLogin, method(0, connectionTune, number(0))))
		})
		if result.Outcome == destination.Delivered {
			t.Errorf("got %+v", result)
		}
	})
}
