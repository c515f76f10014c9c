package rabbitmq

import (
	"bytes"
	"math"
	"net"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ulak-webhooks/ulak/destination"
)

// hangingUp closes once it has written its last words. It goes on reading meanwhile, as a socket with a buffer would.
type hangingUp struct {
	net.Conn
	lastWords []byte
}

func (c hangingUp) Write(data []byte) (int, error) {
	if len(data) > 0 && (len(c.lastWords) == 0 || &data[0] != &c.lastWords[0]) {
		return c.Conn.Write(data)
	}
	go func() {
		_, _ = c.Conn.Write(data)
		_ = c.Close()
	}()
	return len(data), nil
}

// FuzzBrokerAnswer puts the library behind the screen. Whatever a broker answers to a message, Send must end and leave no
// goroutine, and only a confirmation of that message may count as its delivery.
func FuzzBrokerAnswer(f *testing.F) {
	ack := method(1, basicAck, number(1)+"\x00")
	header := frame(headerFrame, 1, []byte("\x00\x3c\x00\x00"+number(2)+"\x20\x00\x00\x00\x00\x07\x01aI\x00\x00\x00\x01"))
	f.Add(ack)
	f.Add(slices.Concat(method(1, basicReturn, "\x01\x38\x00\x00\x00"), header, frame(bodyFrame, 1, []byte("{}")), ack))
	f.Add(slices.Concat(method(0, connectionBlocked, "\x01a"), method(1, channelFlow, "\x00"), method(1, basicNack, number(1)+"\x00")))
	f.Add(slices.Concat(method(1, channelClose, "\x01\x94\x01a\x00\x3c\x00\x28"), method(0, connectionClose, "\x01\x40\x00\x00\x00\x00\x00")))
	f.Add(method(1, basicAck, number(math.MaxUint64)+"\x01"))
	f.Add(slices.Concat(method(1, confirmSelectOK, ""), method(0, connectionOpenOK, "\x00"), ack)) // replies that nobody asked for
	f.Fuzz(func(t *testing.T, answer []byte) {
		synctest.Test(t, func(t *testing.T) {
			result := sendTo(t, func(conn net.Conn) { playBroker(hangingUp{conn, answer}, answer) })
			const flagAndEndMark = 2
			if result.Outcome == destination.Delivered && !bytes.Contains(answer, ack[:len(ack)-flagAndEndMark]) {
				t.Error("the message counts as delivered")
			}
			time.Sleep(time.Minute) // the library learns of a closed socket at its next heartbeat
		})
	})
}
