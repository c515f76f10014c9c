//go:build unix

package brokers

import "testing"

// sourceAdaptors are the brokers that the suite for sources runs against. Each adds its own in an init function.
var sourceAdaptors []sourceAdaptor

type sourceAdaptor struct {
	// name is the source's, as in metrics and set-aside rows.
	name string
	// open makes an empty queue that is one line: one partition, or one FIFO group. What a killed node held comes again
	// within a few seconds.
	open func(tb testing.TB, needs sourceNeeds) *sourceQueue

	// Every source keeps the order on one node. These say whether it does through kills and outages, and on several nodes.
	ordersThroughFaults, ordersAcrossNodes bool
	// isSlow says that the server takes only some dozens of messages a second.
	isSlow bool
}

// sourceNeeds says what a test will do to a queue. With the zero value, a server that other tests use will do.
type sourceNeeds struct {
	outages  bool // stop and start are called
	lostAcks bool // loseAcks is called
	speed    bool // the order does not matter, so the queue may be of the broker's fastest usual sort
}

// sourceQueue is a queue, topic or stream. Its functions are called from the test's goroutine, and fail the test on an error.
type sourceQueue struct {
	// flags make a node read it.
	flags []string
	// publish returns once the broker has the messages safely, in this order. It gives each whatever the broker's source
	// needs for a stable id, which differs even between equal bodies.
	publish func(bodies ...string)
	// waiting counts the messages that are not acknowledged. It is polled, and only while no node runs.
	waiting func() int

	// stop puts the broker out of the nodes' reach, and start brings it back with its data. Nothing is published in between.
	stop, start func()
	// loseAcks, while it is on, keeps a node's acknowledgements from taking effect, and lets it fetch.
	loseAcks func(on bool)
}
