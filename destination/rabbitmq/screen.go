package rabbitmq

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"sync/atomic"
)

var errNotAMQP = errors.New("the broker's answer breaks the protocol")

// screen lets through only the frames that a broker has reason to send to a publisher. The library trusts its broker: it
// reads a field past the end of its frame, collects a returned message of any size, keeps every stray confirmation, and
// counts up to the number in one, be that 2^64.
type screen struct {
	net.Conn

	// blocked is kept here since the library's NotifyBlocked can panic, if the connection closes at that moment.
	blocked     atomic.Bool
	broken      atomic.Bool
	allowance   atomic.Int64 // bytes that may still be read
	unconfirmed atomic.Int64
	largestBody atomic.Int64

	// Only Read uses these.
	in        *bufio.Reader
	passed    bytes.Buffer
	confirmed map[uint16]uint64 // by open channel
}

// The types of frame.
const (
	methodFrame    = 1
	headerFrame    = 2
	bodyFrame      = 3
	heartbeatFrame = 8
)

// The methods that a publisher receives: the class, then the method's number in it.
const (
	connectionStart     = 10<<16 | 10
	connectionTune      = 10<<16 | 30
	connectionOpenOK    = 10<<16 | 41
	connectionClose     = 10<<16 | 50
	connectionCloseOK   = 10<<16 | 51
	connectionBlocked   = 10<<16 | 60
	connectionUnblocked = 10<<16 | 61
	channelOpenOK       = 20<<16 | 11
	channelFlow         = 20<<16 | 20
	channelClose        = 20<<16 | 40
	basicReturn         = 60<<16 | 50
	basicAck            = 60<<16 | 80
	basicNack           = 60<<16 | 120
	confirmSelectOK     = 85<<16 | 11
)

// A field is a number of bytes, or one of these, which start with their length. A table is laid out as a long string.
const (
	shortString = -1
	longString  = -4
)

var fieldsOf = map[uint32][]int{
	connectionStart:     {2, longString, longString, longString},
	connectionTune:      {8},
	connectionOpenOK:    {shortString},
	connectionClose:     {2, shortString, 4},
	connectionCloseOK:   {},
	connectionBlocked:   {shortString},
	connectionUnblocked: {},
	channelOpenOK:       {longString},
	channelFlow:         {1},
	channelClose:        {2, shortString, 4},
	basicReturn:         {2, shortString, shortString, shortString},
	basicAck:            {9},
	basicNack:           {9},
	confirmSelectOK:     {},
}

func newScreen(socket net.Conn) *screen {
	s := &screen{Conn: socket, in: bufio.NewReader(socket), confirmed: map[uint16]uint64{}}
	s.allowance.Store(largestFrame)
	return s
}

// expect announces a message that is about to be published.
func (s *screen) expect(bodySize int) {
	s.unconfirmed.Add(1)
	for largest := s.largestBody.Load(); int64(bodySize) > largest; largest = s.largestBody.Load() {
		s.largestBody.CompareAndSwap(largest, int64(bodySize))
	}
}

// blame returns errNotAMQP in place of an error that came of a refused frame.
func (s *screen) blame(err error) error {
	if err != nil && s.broken.Load() {
		return errNotAMQP
	}
	return err
}

func (s *screen) Write(data []byte) (int, error) {
	s.allowance.Add(4 * int64(len(data))) // no answer is that much longer than its question
	n, err := s.Conn.Write(data)
	if err != nil {
		_ = s.Close()
	}
	return n, err
}

func (s *screen) Read(into []byte) (int, error) {
	if s.passed.Len() == 0 {
		if err := s.readFrame(); err != nil {
			s.passed.Reset()
			s.broken.Store(errors.Is(err, errNotAMQP))
			_ = s.Close() // the library would first wait for its writers, who may be stuck
			return 0, err
		}
	}
	return s.passed.Read(into)
}

func (s *screen) readFrame() error {
	const before, after = 7, 1 // the type, channel and size; the end mark
	first, err := s.in.Peek(1)
	if err != nil {
		return err
	}
	frameType := first[0]
	if frameType != methodFrame && frameType != headerFrame && frameType != bodyFrame && frameType != heartbeatFrame {
		return errNotAMQP
	}
	start, err := s.in.Peek(before)
	if err != nil {
		return err
	}
	channel := binary.BigEndian.Uint16(start[1:])
	size := before + int64(binary.BigEndian.Uint32(start[3:])) + after
	if size > largestFrame || s.allowance.Add(-size) < 0 {
		return errNotAMQP
	}
	if _, err := io.CopyN(&s.passed, s.in, size); err != nil {
		return err
	}
	payload := s.passed.Bytes()[before : size-after]
	if frameType == methodFrame && !s.admitMethod(channel, payload) || frameType == headerFrame && !s.admitHeader(payload) {
		return errNotAMQP
	}
	return nil
}

// admitHeader checks the size of a returned message.
func (s *screen) admitHeader(payload []byte) bool {
	const sizeAt, sizeEnd = 4, 12
	return len(payload) >= sizeEnd && binary.BigEndian.Uint64(payload[sizeAt:]) <= uint64(s.largestBody.Load())
}

func (s *screen) admitMethod(channel uint16, payload []byte) bool {
	if len(payload) < 4 {
		return false
	}
	method, arguments := binary.BigEndian.Uint32(payload), payload[4:]
	fields, known := fieldsOf[method]
	// On another channel than its own, the library would take a method for a reply, and wait for someone to ask.
	isOfConnection := method>>16 == connectionStart>>16
	if !known || isOfConnection != (channel == 0) || !fillExactly(fields, arguments) {
		return false
	}
	switch method {
	case connectionBlocked, connectionUnblocked:
		s.blocked.Store(method == connectionBlocked)
	case channelOpenOK:
		delete(s.confirmed, channel)
	case basicAck, basicNack:
		// A channel has one message in flight, so they are confirmed in turn.
		s.confirmed[channel]++
		return s.unconfirmed.Add(-1) >= 0 && binary.BigEndian.Uint64(arguments) == s.confirmed[channel]
	}
	return true
}

// fillExactly reports whether the fields end where the frame does. If not, the library would see other frames than these.
func fillExactly(fields []int, data []byte) bool {
	for _, field := range fields {
		size := int64(field)
		switch {
		case field == shortString && len(data) >= 1:
			size = 1 + int64(data[0])
		case field == longString && len(data) >= 4:
			size = 4 + int64(binary.BigEndian.Uint32(data))
		}
		if size < 0 || size > int64(len(data)) {
			return false
		}
		data = data[size:]
	}
	return len(data) == 0
}
