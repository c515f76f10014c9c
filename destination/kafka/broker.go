package kafka

import (
	"context"
	"crypto/tls"
	"net"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/kversion"

	"github.com/ulak-webhooks/ulak/destination"
)

const (
	// largestAnswer holds the metadata of about 5,000 partitions.
	largestAnswer = 256 << 10
	// longestWait is the library's own deadline for connecting, and for an answer that is overdue.
	longestWait = 30 * time.Second
)

// broker is the connections to one address. The library negotiates versions, logs in and frames the requests. It gets a
// client for each broker, so that it neither keeps nor dials the others that a stranger's cluster names.
type broker struct {
	address     string
	client      *kgo.Client
	hasAnswered atomic.Bool
	quietUntil  atomic.Pointer[time.Time] // the end of the pause that a quota imposes
	underWay    requests
}

func newBroker(address string, endpoint destination.Endpoint, s settings) (*broker, error) {
	b := &broker{address: address}
	options := []kgo.Opt{
		kgo.SeedBrokers(address),
		kgo.Dialer(func(ctx context.Context, _, _ string) (net.Conn, error) { return dial(ctx, address, endpoint, s.tls) }),
		kgo.ClientID("ulak"),
		kgo.DisableClientMetrics(),
		kgo.RequiredAcks(kgo.AllISRAcks()),
		kgo.MinVersions(kversion.V0_11_0()), // the first with record headers, and with lookups that create no topic
		kgo.MetadataMaxAge(time.Hour),       // the library's own lookups serve nothing here, and this is the rarest it allows
		kgo.RequestTimeoutOverhead(longestWait),
		kgo.BrokerMaxReadBytes(largestAnswer),
		kgo.FetchMaxBytes(largestAnswer), // unused, but must not exceed the above
	}
	if s.login != nil {
		options = append(options, kgo.SASL(s.login))
	}
	var err error
	b.client, err = kgo.NewClient(options...)
	return b, err
}

// handshakeError is a failure to set up TLS on a connection that was made.
type handshakeError struct{ cause error }

func (e *handshakeError) Error() string { return "TLS handshake: " + e.cause.Error() }

func dial(ctx context.Context, address string, endpoint destination.Endpoint, useTLS bool) (net.Conn, error) {
	conn, err := endpoint.Dial(ctx, "tcp", address)
	if err != nil || !useTLS {
		return conn, err
	}
	host, _, _ := net.SplitHostPort(address)
	secure := tls.Client(conn, &tls.Config{ServerName: host, RootCAs: endpoint.RootCAs, MinVersion: tls.VersionTLS12})
	if err := secure.HandshakeContext(ctx); err != nil {
		_ = conn.Close()
		return nil, &handshakeError{err}
	}
	return secure, nil
}

// request returns when ctx ends, and the library then drops a request that it has not written. It asks a second time only
// after a hang-up on what may be a connection from before the broker's restart.
func (b *broker) request(ctx context.Context, request kmsg.Request) (kmsg.Response, error) {
	mayBeStale := b.hasAnswered.Load()
	mine := b.underWay.begin(ctx)
	to := b.client.SeedBrokers()[0]
	response, err := to.Request(ctx, request)
	if mayBeStale && isHangUp(err) {
		response, err = to.Request(ctx, request)
	}
	sawTimeout := b.underWay.end(mine)
	if sawTimeout && kgo.IsRetryableBrokerErr(err) {
		return nil, context.DeadlineExceeded
	}
	if err == nil {
		b.hasAnswered.Store(true)
	}
	return response, err
}

// pause returns how much longer the broker's quota keeps it from reading.
func (b *broker) pause() time.Duration {
	if until := b.quietUntil.Load(); until != nil {
		return max(time.Until(*until), 0)
	}
	return 0
}

func (b *broker) notePause(response *kmsg.ProduceResponse) {
	if millis, stillToCome := response.Throttle(); stillToCome && millis > 0 {
		until := time.Now().Add(time.Duration(millis) * time.Millisecond)
		b.quietUntil.Store(&until)
	}
}
