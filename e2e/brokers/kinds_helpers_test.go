package brokers

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak/destination"
)

func dialLoopback(ctx context.Context, network, address string) (net.Conn, error) {
	if parsed, err := netip.ParseAddrPort(address); err != nil || !parsed.Addr().IsLoopback() {
		return nil, fmt.Errorf("%s is not a loopback address", address)
	}
	return new(net.Dialer).DialContext(ctx, network, address)
}

func destinationOf(t *testing.T, kind destination.Kind, endpoint destination.Endpoint) destination.Destination {
	t.Helper()
	to, err := kind.Destination(endpoint)
	if err != nil {
		t.Fatal(err)
	}
	return to
}

func wantResult(t *testing.T, got destination.Result, outcome destination.Outcome, words string) {
	t.Helper()
	if got.Outcome != outcome || !strings.Contains(got.Detail, words) {
		t.Errorf("got %s: %s (%s)\nwant %s: …%s…", got.Outcome, got.Detail, got.Response, outcome, words)
	}
}
