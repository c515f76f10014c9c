package script

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // for runtime.js
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	_ "time/tzdata" // a child cannot read the system's zones

	"modernc.org/quickjs"
	"modernc.org/quickjs/intl"
)

// maxKeptBytes is the most memory that a VM may hold between runs. One that holds more is made anew.
const maxKeptBytes = 2 << 20

//go:embed runtime.js
var runtimeSource string

// vm is an engine that belongs to one version of one endpoint's code.
type vm struct {
	engine *quickjs.VM
	code   string
	// The functions that runtime.js returns.
	load, call, settle, allocate quickjs.Value

	loaded    bool
	exhausted bool       // it has run out of memory
	numbers   *spellings // of the payload of this run
	logs      []string
}

func compileRuntime() ([]byte, error) {
	engine, err := quickjs.NewVM()
	if err != nil {
		return nil, err
	}
	defer engine.Close()
	return engine.Compile(runtimeSource, quickjs.EvalGlobal)
}

// newVM prepares an engine for the code, and runs none of it.
func newVM(compiledRuntime []byte, code string, logging bool) (*vm, error) {
	engine, err := quickjs.NewVM()
	if err != nil {
		return nil, err
	}
	v := &vm{engine: engine, code: code}
	if err := engine.RegisterHostFunc("host", v.host); err != nil {
		return nil, err
	}
	install, err := engine.EvalBytecodeValue(compiledRuntime)
	if err != nil {
		return nil, err
	}
	defer install.Free()
	exports, err := install.CallValue(quickjs.UndefinedValue, logging, maxOutputBytes, tooMuchOut, maxTextBytes)
	if err != nil {
		return nil, err
	}
	defer exports.Free()
	functions := map[string]*quickjs.Value{"load": &v.load, "call": &v.call, "settle": &v.settle, "allocate": &v.allocate}
	for name, function := range functions {
		atom, err := engine.NewAtom(name)
		if err != nil {
			return nil, err
		}
		*function, err = exports.GetPropertyValue(atom)
		if err != nil {
			return nil, err
		}
	}
	// Intl takes several times as long to set up as all the rest.
	if strings.Contains(code, "Intl") || strings.Contains(code, "toLocale") {
		if err := intl.Register(engine, intl.TimeZone("UTC")); err != nil {
			return nil, err
		}
	}
	engine.SetMemoryLimit(maxMemoryBytes)
	return v, nil
}

func (v *vm) close() {
	v.load.Free()
	v.call.Free()
	v.settle.Free()
	v.allocate.Free()
	_ = v.engine.Close() // never fails
}

// host is all that runtime.js can ask of Go. The script cannot reach it.
func (v *vm) host(args []any) (any, error) {
	text, _ := args[1].(string)
	switch args[0] {
	case "hide":
		return string(v.numbers.hide([]byte(text))), nil
	case "restore":
		return string(v.numbers.restore([]byte(text))), nil
	}
	if len(v.logs) < maxLogLines {
		v.logs = append(v.logs, shorten(text))
	} else if len(v.logs) == maxLogLines {
		v.logs = append(v.logs, fmt.Sprintf("(only the first %d lines are kept)", maxLogLines))
	}
	return len(v.logs) <= maxLogLines, nil
}

// run loads the code if it is new, and calls its handler if the request asks for that.
func (v *vm) run(req request) (reply, *Error) {
	now := float64(req.Now.UnixMilli())
	sum := sha256.Sum256([]byte(req.Seed))
	seed := float64(binary.BigEndian.Uint64(sum[:]) >> 11) // as many bits as a number holds
	if !v.loaded {
		if _, err := v.load.Call(quickjs.UndefinedValue, now, seed, v.code); err != nil {
			return reply{}, v.explain(err)
		}
		v.loaded = true
	}
	if !req.calls {
		return reply{}, nil
	}

	v.numbers = findSpellings(req.Payload)
	defer func() { v.numbers = nil }()
	payload := string(v.numbers.hide(req.Payload))
	result, err := v.call.Call(quickjs.UndefinedValue, now, seed,
		req.Method, req.URL, req.EventType, string(req.env), string(req.Params), payload, v.numbers != nil)
	// Also after a throw, so that no job is left for the next webhook.
	if _, jobErr := v.engine.ExecutePendingJobs(); err == nil {
		err = jobErr
	}
	if _, done := result.(string); err == nil && !done {
		result, err = v.settle.Call(quickjs.UndefinedValue)
	}
	if err != nil {
		return reply{}, v.explain(err)
	}

	text, _ := result.(string)
	head, body, _ := bytes.Cut([]byte(text), []byte("\n"))
	if !bytes.HasPrefix(head, []byte(`{"raw":true`)) {
		body = v.numbers.restore(body)
	}
	if len(head)+len(body) > maxOutputBytes {
		return reply{}, &Error{Message: tooMuchOut}
	}
	return reply{head: head, body: body}, nil
}

// reusable reports whether the VM is sound and small. The engine does not tell what it holds, but it refuses to
// allocate past a limit.
func (v *vm) reusable() bool {
	if !v.loaded || v.exhausted {
		return false
	}
	v.engine.SetMemoryLimit(maxKeptBytes)
	_, err := v.allocate.Call(quickjs.UndefinedValue)
	v.engine.SetMemoryLimit(maxMemoryBytes)
	return err == nil
}

// The engine calls the script "<input>". A place outside brackets is that of a syntax error, which may be in some
// text that the script parses, so a call's place comes first.
var (
	placeOfCall   = regexp.MustCompile(`\(<input>:(\d+):(\d+)\)`)
	placeOfSyntax = regexp.MustCompile(`at <input>:(\d+):(\d+)`)
)

// explain turns what was thrown into a message and a place in the code.
func (v *vm) explain(err error) *Error {
	failure := &Error{Message: shorten(err.Error())}
	thrown, ok := errors.AsType[*quickjs.Error](err)
	if !ok {
		return failure
	}
	switch failure.Message {
	case "InternalError: out of memory":
		failure.Message = outOfMemory
		v.exhausted = true
	case "null", "": // what the engine throws when it has no memory left for an error
		failure.Message = outOfMemory + ", or threw an empty value"
		v.exhausted = true
	case "InternalError: stack overflow":
		failure.Message = "the script's calls or data are nested too deeply (stack overflow)"
	case "InternalError: string too long", "RangeError: invalid string length":
		failure.Message = outOfMemory + ": a string is too long"
	}
	place := placeOfCall.FindStringSubmatch(thrown.Stack)
	if place == nil {
		place = placeOfSyntax.FindStringSubmatch(thrown.Stack)
	}
	if place == nil {
		return failure
	}
	failure.Line, _ = strconv.Atoi(place[1])
	failure.Column, _ = strconv.Atoi(place[2])
	// Code that ends too early fails in the line that runtime.js adds to it.
	if last := strings.Count(strings.TrimRight(v.code, "\r\n"), "\n") + 1; failure.Line > last {
		failure.Line = last
		failure.Column = 0
		if thrown.Name == "SyntaxError" {
			failure.Message = "SyntaxError: the code ends too early; a closing bracket or quote may be missing"
		}
	}
	return failure
}

// shorten makes a script's text fit to be stored. PostgreSQL takes no NUL.
func shorten(text string) string {
	if len(text) > maxTextBytes {
		text = text[:maxTextBytes-len("…")] + "…"
	}
	return strings.ReplaceAll(strings.ToValidUTF8(text, ""), "\x00", " ")
}
