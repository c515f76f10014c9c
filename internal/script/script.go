// Package script runs the JavaScript that transforms an endpoint's webhooks.
//
// The engine is C translated to Go, and some of its built-ins cannot be interrupted, so it never runs in the node. A
// [Pool] starts the running binary again, and this package's init function turns that process into a worker.
package script

import (
	"errors"
	"fmt"
	"time"
)

// The limits of a script. To pass one is the script's fault.
const (
	MaxCodeBytes   = 64 << 10
	MaxEnvBytes    = 64 << 10 // names and values together
	maxInputBytes  = 4 << 20  // the payload and its parameters
	maxOutputBytes = 4 << 20  // the body, URL and headers together
	maxMemoryBytes = 64 << 20
	maxCPUTime     = time.Second

	// What a script says is cut to these.
	maxTextBytes = 1000 // an error's message, or a line of the log
	maxLogLines  = 100
)

// errClosed is returned by a pool that has been closed.
var errClosed = errors.New("the pool that runs scripts is closed")

// Script is code that declares handler(webhook), and whose it is.
type Script struct {
	// Tenant is who waits for a turn, and is charged for it.
	Tenant string
	// Endpoint is the endpoint's id. Without one the run is a trial: it gets a VM of its own, and its log is kept.
	Endpoint string
	Code     string
	Env      map[string]string
}

// Input is the webhook that a script is given.
type Input struct {
	Method    string
	URL       string
	EventType string
	// Payload is JSON.
	Payload []byte
	// Params is the JSON object that the script sees as transformationsParams, or nil.
	Params []byte
	// Now is what the script's clock shows. It should be the same for every attempt of a delivery.
	Now time.Time
	// Seed decides what Math.random returns.
	Seed string
}

// Output is the webhook that a script returned.
type Output struct {
	// Method is POST, PUT or PATCH.
	Method string
	// URL and Headers are as the script left them. The caller checks them.
	URL     string
	Headers map[string]string
	// Body is the payload as JSON or, if Raw, the text of rawPayload.
	Body []byte
	Raw  bool
	// Cancel says that nothing is to be sent. Only Logs is set with it.
	Cancel bool
	// Logs is what a trial wrote to the console.
	Logs []string
}

// Error is a failure that is the script's fault: it is not valid, threw, returned no webhook, or passed a limit.
type Error struct {
	// Line and Column count from 1, and are 0 where they are unknown.
	Line, Column int
	// Message may quote the event or the variables.
	Message string
	// Logs is what a trial wrote to the console before it failed.
	Logs []string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Message)
}

var (
	outOfTime   = fmt.Sprintf("the script ran past its limit of %v of CPU time", maxCPUTime)
	outOfMemory = fmt.Sprintf("the script needs more than its limit of %d MiB of memory", maxMemoryBytes>>20)
	tooMuchOut  = fmt.Sprintf("the script returned more than its limit of %d MiB", maxOutputBytes>>20)
)

// checkSizes refuses what is too large to be given to a child.
func checkSizes(s Script, in Input) error {
	env := 0
	for name, value := range s.Env {
		env += len(name) + len(value)
	}
	input := len(in.Payload) + len(in.Params)
	switch {
	case len(s.Code) > MaxCodeBytes:
		return &Error{Message: fmt.Sprintf("the code has %d bytes, and the limit is %d KiB", len(s.Code), MaxCodeBytes>>10)}
	case env > MaxEnvBytes:
		return &Error{Message: fmt.Sprintf("the variables have %d bytes, and the limit is %d KiB", env, MaxEnvBytes>>10)}
	case input > maxInputBytes:
		return &Error{Message: fmt.Sprintf("the payload has %d bytes, and a script takes at most %d MiB", input, maxInputBytes>>20)}
	}
	return nil
}
