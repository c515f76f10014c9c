package aws

import (
	"bytes"
	"context"
	"crypto/tls"
	"io"
	"net/http"
	"net/http/httptrace"
	"time"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/egress"
)

const (
	mostResponseBytes = 64 << 10 // for the header, and again for the body
	mostIdleConns     = 32
	idleTimeout       = 15 * time.Second
	handshakeTimeout  = 10 * time.Second
)

// transport is the SDK's HTTP client for one endpoint. It dials through the guard, follows no redirect, and bounds what it reads.
type transport struct{ pool *http.Transport }

func newTransport(endpoint destination.Endpoint) transport {
	return transport{&http.Transport{
		DialContext:            endpoint.Dial,
		TLSClientConfig:        &tls.Config{MinVersion: tls.VersionTLS12, RootCAs: endpoint.RootCAs},
		TLSHandshakeTimeout:    handshakeTimeout,
		DisableCompression:     true,
		MaxIdleConnsPerHost:    mostIdleConns,
		IdleConnTimeout:        idleTimeout,
		MaxResponseHeaderBytes: mostResponseBytes,
	}}
}

func (t transport) Do(request *http.Request) (*http.Response, error) {
	// This tells the guard when the connection is idle, so that it can be closed to make room for other endpoints'.
	progress := new(egress.Progress)
	defer progress.End()
	ctx := context.WithValue(request.Context(), egress.ProgressKey{}, progress)
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) { progress.Use(got.Conn) }})

	request = request.WithContext(ctx)
	if err := makeRepeatable(request); err != nil {
		return nil, err
	}
	response, err := t.pool.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	stream := response.Body
	defer func() { _ = stream.Close() }()
	if response.StatusCode < http.StatusOK {
		return nil, errForeignAnswer // after 101 the body is the bare connection, which no deadline bounds
	}
	body, err := io.ReadAll(io.LimitReader(stream, mostResponseBytes+1))
	if err != nil {
		return nil, err
	}
	if len(body) > mostResponseBytes && response.StatusCode < http.StatusMultipleChoices {
		return nil, errForeignAnswer
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

// makeRepeatable lets net/http take another connection if the kept one turns out closed before anything was written.
// It repeats no POST or PUT after that.
func makeRepeatable(request *http.Request) error {
	if request.Body == nil || request.ContentLength <= 0 {
		return nil
	}
	body := make([]byte, request.ContentLength)
	if _, err := io.ReadFull(request.Body, body); err != nil {
		return err
	}
	request.Body = io.NopCloser(bytes.NewReader(body))
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	return nil
}
