package egress

import (
	"context"
	"errors"
	"io"
	"net"
	"testing"
	"testing/synctest"

	"github.com/ulak-webhooks/ulak/internal/fakenet"
)

func TestALibrarysConnectionsMakeRoomOnlyBetweenItsCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fake := &fakenet.Network{Answer: func(context.Context, string) (net.Conn, error) {
			near, _ := net.Pipe()
			return near, nil
		}}
		network := NewNetwork(Options{Resolver: fake, Dial: fake.Dial, Descriptors: 2 * dialSockets})
		broker := network.Connections("broker")
		release := broker.Use()
		kept, err := broker.Dialer(Protocol{})(t.Context(), "tcp", "11.0.0.1:443")
		if err != nil {
			t.Fatal(err)
		}
		other := network.Dialer(Protocol{})
		if _, err := other(t.Context(), "tcp", "11.0.0.2:443"); !errors.Is(err, errNoDescriptor) {
			t.Fatalf("during the call, another dial gave %v", err)
		}

		release()
		if _, err := other(t.Context(), "tcp", "11.0.0.2:443"); err != nil {
			t.Fatalf("after the call, another dial gave %v", err)
		}
		if _, err := kept.Read(nil); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("the kept connection gave %v", err)
		}
		if len(network.sockets.holders) > 0 {
			t.Errorf("still known: %v", network.sockets.holders)
		}
	})
}
