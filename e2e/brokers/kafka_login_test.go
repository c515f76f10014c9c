package brokers

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/e2e/servers"
	"github.com/ulak-webhooks/ulak/internal/apitest"
	kafkasource "github.com/ulak-webhooks/ulak/source/kafka"
)

const kafkaPassword = "şifre, with=signs"

// kafkaCertificate is self-signed, so it is its own authority.
type kafkaCertificate struct {
	pair              tls.Certificate
	pool              *x509.CertPool
	certFile, keyFile string
}

func kafkaNewCertificate(t *testing.T, ip string) kafkaCertificate {
	certificate, key := apitest.SelfSigned(t, "kafka.example", ip)
	folder := t.TempDir()
	made := kafkaCertificate{pool: x509.NewCertPool(), certFile: filepath.Join(folder, "cert"), keyFile: filepath.Join(folder, "key")}
	made.pool.AppendCertsFromPEM([]byte(certificate))
	for file, text := range map[string]string{made.certFile: certificate, made.keyFile: key} {
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var err error
	made.pair, err = tls.LoadX509KeyPair(made.certFile, made.keyFile)
	if err != nil {
		t.Fatal(err)
	}
	return made
}

func (c kafkaCertificate) serve(t *testing.T, options ...kfake.Opt) *servers.Kafka {
	secure := kfake.TLS(&tls.Config{Certificates: []tls.Certificate{c.pair}})
	return servers.StartKafka(t, append([]kfake.Opt{secure, kfake.NumBrokers(1), kfake.SeedTopics(1, kafkaTopic)}, options...)...)
}

// to leaves tls to its default. The login is a mechanism, a user name and a password, or nothing.
func (c kafkaCertificate) to(t *testing.T, server *servers.Kafka, login ...string) destination.Destination {
	settings := kafkaSettings(server)
	delete(settings.Config, "tls")
	if len(login) > 0 {
		settings.Credentials = map[string]string{"mechanism": login[0], "username": login[1], "password": login[2]}
	}
	return kafkaTo(t, destination.Endpoint{Settings: settings, RootCAs: c.pool})
}

// kafkaTrySource does what a node does first.
func kafkaTrySource(t *testing.T, options kafkasource.Options) (backlog int64, err error) {
	conn, err := kafkasource.New(options).Connect(t.Context(), slog.New(slog.DiscardHandler))
	if err != nil {
		return 0, err
	}
	defer conn.Close(t.Context(), nil)
	return conn.Backlog(t.Context())
}

func TestKafkaLogins(t *testing.T) {
	t.Parallel()
	certificate := kafkaNewCertificate(t, "127.0.0.1")
	allow := func(resource kmsg.ACLResourceType, name string, operation kmsg.ACLOperation) kfake.ACL {
		return kfake.ACL{Resource: resource, Name: name, Pattern: kmsg.ACLResourcePatternTypeLiteral, Operation: operation, Allow: true}
	}
	for _, mechanism := range []string{"PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"} {
		t.Run(mechanism, func(t *testing.T) {
			read := allow(kmsg.ACLResourceTypeTopic, kafkaTopic, kmsg.ACLOperationRead)
			server := certificate.serve(t, kfake.EnableSASL(), kfake.EnableACLs(),
				kfake.User(mechanism, "writer", kafkaPassword, allow(kmsg.ACLResourceTypeTopic, kafkaTopic, kmsg.ACLOperationWrite)),
				kfake.User(mechanism, "reader", kafkaPassword, read, allow(kmsg.ACLResourceTypeGroup, "ulak", kmsg.ACLOperationRead)),
				kfake.User(mechanism, "nobody", kafkaPassword))
			kafkaSend(t, certificate.to(t, server, mechanism, "writer", kafkaPassword), destination.Delivered, "")
			kafkaSend(t, certificate.to(t, server, mechanism, "reader", kafkaPassword), destination.Unavailable, "the operation Write")
			kafkaSend(t, certificate.to(t, server, mechanism, "nobody", kafkaPassword), destination.Unavailable, "the operation Write")
			kafkaSend(t, certificate.to(t, server, mechanism, "writer", "wrong"), destination.Unavailable, "user name and password")
			kafkaSend(t, certificate.to(t, server), destination.Unavailable, "expects a login")

			options := kafkasource.Options{
				Brokers: []string{server.Brokers()}, Topic: kafkaTopic, CAFile: certificate.certFile,
				Mechanism: mechanism, Username: "reader", Password: kafkaPassword,
			}
			if backlog, err := kafkaTrySource(t, options); backlog != 1 || err != nil {
				t.Errorf("the source finds %d messages: %v", backlog, err)
			}
			options.Group = "another"
			if _, err := kafkaTrySource(t, options); err == nil || !strings.Contains(err.Error(), "Read on the group another") {
				t.Errorf("without the group's permission, the source says %v", err)
			}
		})
	}
}

// kfake hangs up on a wrong password, where Kafka answers.
func TestKafkaReportsARefusedLoginAndTriesItOnce(t *testing.T) {
	t.Parallel()
	certificate := kafkaNewCertificate(t, "127.0.0.1")
	server := certificate.serve(t, kfake.NumBrokers(3), kfake.EnableSASL(), kfake.Superuser("PLAIN", "writer", kafkaPassword))
	server.ControlKey(kmsg.SASLAuthenticate.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
		response, _ := request.ResponseKind().(*kmsg.SASLAuthenticateResponse)
		response.ErrorCode = kerr.SaslAuthenticationFailed.Code
		return response, nil, true
	})
	// A second try would get in.
	kafkaSend(t, certificate.to(t, server, "PLAIN", "writer", kafkaPassword), destination.Unavailable, "refused the login")
}

func TestKafkaSourceExplainsABrokerThatHangsUpOnItsLogin(t *testing.T) {
	t.Parallel()
	server := servers.StartKafka(t, kfake.NumBrokers(1), kfake.EnableSASL(), kfake.Superuser("SCRAM-SHA-256", "reader", kafkaPassword))
	_, err := kafkaTrySource(t, kafkasource.Options{
		Brokers: []string{server.Brokers()}, Topic: kafkaTopic, Mechanism: "SCRAM-SHA-256", Username: "reader", Password: "wrong",
	})
	if err == nil || !strings.Contains(err.Error(), "kafka-username and kafka-password") {
		t.Errorf("the source says %v", err)
	}
}

func TestKafkaExplainsTroubleWithTLS(t *testing.T) {
	t.Parallel()
	certificate, another := kafkaNewCertificate(t, "127.0.0.1"), kafkaNewCertificate(t, "127.0.0.2")
	server := certificate.serve(t)
	kafkaSend(t, certificate.to(t, server), destination.Delivered, "")
	kafkaSend(t, another.to(t, server), destination.Unavailable, "not from an authority that the sender trusts")
	kafkaSend(t, another.to(t, another.serve(t)), destination.Unavailable, "issued for another name")
	kafkaSend(t, kafkaTo(t, destination.Endpoint{Settings: kafkaSettings(server)}), destination.Unavailable, "set tls to true")

	// What Kafka's own listeners do with the wrong protocol: one with TLS sends an alert, and a plain one hangs up.
	for useTLS, c := range map[string]struct{ answer, words string }{
		"false": {"\x15\x03\x03\x00\x02\x02\x50", "expects TLS; set tls to true"},
		"true":  {"", "did not answer in TLS"},
	} {
		settings := kafkaSettingsAt("kafka.example")
		settings.Config["tls"] = useTLS
		to := kafkaTo(t, destination.Endpoint{Settings: settings, Dial: func(context.Context, string, string) (net.Conn, error) {
			ours, theirs := net.Pipe()
			go func() {
				_, _ = theirs.Read(make([]byte, 64<<10))
				_, _ = theirs.Write([]byte(c.answer))
				_ = theirs.Close()
			}()
			return ours, nil
		}})
		kafkaSend(t, to, destination.Unavailable, c.words)
	}
}

func TestKafkaSourceShowsAClientCertificate(t *testing.T) {
	t.Parallel()
	certificate, client := kafkaNewCertificate(t, "127.0.0.1"), kafkaNewCertificate(t, "127.0.0.1")
	demanding := &tls.Config{Certificates: []tls.Certificate{certificate.pair}, ClientAuth: tls.RequireAnyClientCert}
	server := certificate.serve(t, kfake.TLS(demanding))
	options := kafkasource.Options{Brokers: []string{server.Brokers()}, Topic: kafkaTopic, CAFile: certificate.certFile}
	if _, err := kafkaTrySource(t, options); err == nil {
		t.Error("the source got in without a certificate")
	}
	options.CertFile, options.KeyFile = client.certFile, client.keyFile
	if _, err := kafkaTrySource(t, options); err != nil {
		t.Error(err)
	}
	options.Topic = "missing"
	if _, err := kafkaTrySource(t, options); err == nil || !strings.Contains(err.Error(), "no topic missing; create it") {
		t.Errorf("without its topic, the source says %v", err)
	}
}
