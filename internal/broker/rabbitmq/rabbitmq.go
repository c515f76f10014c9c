// Package rabbitmq holds what the RabbitMQ destination and source share: reading a URL, and logging in.
package rabbitmq

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"
)

// The protocol's own ports.
const (
	PlainPort = 5672
	TLSPort   = 5671
)

const (
	// LongestName is the limit, in bytes, of the name of a vhost, exchange, queue or header, and of a routing key.
	LongestName = 255

	heartbeat = 20 * time.Second
)

// URL is an amqp:// or amqps:// URL.
type URL struct {
	Host    string
	Address string // host:port
	Vhost   string
	TLS     bool
	User    *url.Userinfo // nil if there is none
}

// ParseURL reads a URL. Its error completes a sentence that starts with the setting, and repeats none of the text, which
// may hold a password. The library's parser does repeat it, and has a default host, user and password.
func ParseURL(text string) (URL, error) {
	parsed, err := url.Parse(strings.TrimSpace(text))
	switch {
	case err != nil || strings.Contains(parsed.EscapedPath()+parsed.RawQuery+parsed.Fragment, "@"):
		return URL{}, errors.New("must be a URL such as amqps://rabbit.example.com/vhost, with special characters percent-encoded")
	case parsed.Scheme != "amqp" && parsed.Scheme != "amqps":
		return URL{}, errors.New("must start with amqps:// or amqp://")
	case parsed.Hostname() == "":
		return URL{}, errors.New("must name a host")
	case parsed.RawQuery != "" || parsed.Fragment != "":
		return URL{}, errors.New("must end with the vhost, and have no ? or # part")
	}
	u := URL{
		Host:  parsed.Hostname(),
		Vhost: cmp.Or(strings.TrimPrefix(parsed.Path, "/"), "/"),
		TLS:   parsed.Scheme == "amqps",
		User:  parsed.User,
	}
	if len(u.Vhost) > LongestName {
		return URL{}, errors.New("must have a vhost of at most 255 bytes")
	}
	usualPort := PlainPort
	if u.TLS {
		usualPort = TLSPort
	}
	port, err := strconv.ParseUint(cmp.Or(parsed.Port(), strconv.Itoa(usualPort)), 10, 16)
	if err != nil || port == 0 {
		return URL{}, errors.New("must have a port from 1 to 65535")
	}
	u.Address = net.JoinHostPort(u.Host, strconv.FormatUint(port, 10))
	return u, nil
}

// Secure returns socket inside TLS if the URL asks for that. It sets config.ServerName, and closes socket if it fails.
func (u URL) Secure(ctx context.Context, socket net.Conn, config *tls.Config) (net.Conn, error) {
	if !u.TLS {
		return socket, nil
	}
	config.ServerName = u.Host
	secured := tls.Client(socket, config)
	if err := secured.HandshakeContext(ctx); err != nil {
		_ = socket.Close()
		return nil, err
	}
	return abruptTLS{secured, socket}, nil
}

// abruptTLS closes without the closing alert, which waits five seconds for a broker that has stopped reading.
type abruptTLS struct {
	net.Conn
	socket net.Conn
}

func (c abruptTLS) Close() error { return c.socket.Close() }

// Open logs in to a vhost. It closes socket if it fails, or if ctx ends meanwhile. The library heeds no context while it
// waits, so closing the socket is also the only way to interrupt any later call. With a largestFrame of zero the
// broker chooses.
func Open(ctx context.Context, socket net.Conn, vhost string, login amqp.Authentication, largestFrame int) (*amqp.Connection, error) {
	stop := context.AfterFunc(ctx, func() { _ = socket.Close() })
	properties := amqp.NewConnectionProperties()
	properties.SetClientConnectionName("ulak")
	conn, err := amqp.Open(socket, amqp.Config{
		SASL:       []amqp.Authentication{askingWhy{login, properties}},
		Vhost:      vhost,
		FrameSize:  largestFrame,
		Heartbeat:  heartbeat,
		Properties: properties,
		Locale:     "en_US",
	})
	if !stop() {
		err = ctx.Err()
	}
	if err != nil {
		_ = socket.Close()
		_ = conn.Close() // frees the library's reader, if it holds a reply that nobody will ask for
		return nil, err
	}
	return conn, nil
}

// askingWhy asks the broker to say that it refuses a login. RabbitMQ otherwise stays silent for three seconds and hangs up,
// which looks like an outage. The library overwrites the capabilities just before it calls Response.
type askingWhy struct {
	amqp.Authentication
	properties amqp.Table
}

func (a askingWhy) Response() string {
	if capabilities, ok := a.properties["capabilities"].(amqp.Table); ok {
		capabilities["authentication_failure_close"] = true
	}
	return a.Authentication.Response()
}
