// Package settings reads the settings of a node from flags, variables and a config file.
package settings

import (
	"fmt"
	"log/slog"
	"net"
	"strings"

	"github.com/ulak-webhooks/ulak"
)

// Options is where the settings end up.
type Options struct {
	ulak.Config
	Brokers       Brokers
	Listen        string
	MetricsListen string
	TLSCert       string
	TLSKey        string
	LogLevel      slog.Level
	LogFormat     LogFormat

	// Origins says where each setting that was given came from, by its name.
	Origins map[string]string
}

// Defaults returns the options of a node that is given no setting.
func Defaults() *Options {
	return &Options{
		Config: ulak.DefaultConfig(), Brokers: defaultBrokers(),
		Listen: "127.0.0.1:8470", LogFormat: textLogs, Origins: map[string]string{},
	}
}

// Scheme returns "http://" or "https://".
func (o *Options) Scheme() string {
	if o.TLSCert != "" {
		return "https://"
	}
	return "http://"
}

// LocalURL returns where this machine reaches a server with these options that listens on the address.
func (o *Options) LocalURL(address string) string {
	host, port, _ := net.SplitHostPort(address)
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return o.Scheme() + net.JoinHostPort(host, port)
}

// WithOrigin adds where a setting came from to an error that starts with its name, as those of ulak.Open do.
func (o *Options) WithOrigin(err error) error {
	first, _, _ := strings.Cut(err.Error(), " ")
	if origin, given := o.Origins[strings.Trim(first, "-:")]; given {
		return fmt.Errorf("%w (set by %s)", err, origin)
	}
	return err
}

// setting is a flag, a variable and a key of the config file.
type setting struct {
	name  string
	value value
	usage string
}

// Variable returns the name of a setting's environment variable.
func Variable(name string) string {
	return variablePrefix + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
}

// settings lists every setting. A new one is a line here and a row in docs/settings.md.
func (o *Options) settings() []setting {
	jwt, limits, brokers := &o.JWT, &o.Limits, &o.Brokers
	return []setting{
		{"listen", address(&o.Listen), "HTTP address; port 0 takes a free one"},
		{"tls-cert", text(&o.TLSCert), "path of a PEM certificate chain, to serve HTTPS; it is read again when it changes"},
		{"tls-key", text(&o.TLSKey), "path of its private key"},
		{"data", text(&o.DataDir), "private folder of the SQLite store and the generated keys"},
		{"database-url", text(&o.DatabaseURL), "postgres://… instead of SQLite; admin-key and encryption-key are then required"},
		{"no-migrate", toggle(&o.NoMigrate), "refuse an older schema instead of migrating it"},
		{"admin-key", lines(&o.AdminKey, &o.OtherAdminKeys), "the operator's bearer token; repeatable (default: generated, and kept in --data)"},
		{"encryption-key", texts(&o.EncryptionKeys),
			"32 bytes in base64; the first seals secrets, all open them (default: generated, and kept in --data)"},

		{"outbox-url", text(&o.OutboxURL), "postgres://… of your application's database, whose calls of ulak.publish become events"},
		{"nats-url", text(&o.NATS.URL), "take in events from NATS JetStream at these servers, separated by commas"},
		{"nats-stream", text(&o.NATS.Stream), "stream that holds the events"},
		{"nats-consumer", text(&o.NATS.Consumer), "durable consumer that all nodes share; it is created if there is none"},
		{"nats-subject", text(&o.NATS.Subject), "read only the stream's messages with this subject, which may have wildcards"},
		{"nats-credentials", text(&o.NATS.CredentialsFile), "path of a NATS .creds file"},
		{"sqs-queue-url", text(&brokers.SQS.QueueURL), "take in events from this Amazon SQS queue, with this node's own AWS credentials"},
		{"kafka-brokers", texts(&brokers.Kafka.Brokers), "take in events from Kafka at these brokers, as host:port separated by commas"},
		{"kafka-topic", text(&brokers.Kafka.Topic), "topic that holds the events"},
		{"kafka-group", text(&brokers.Kafka.Group), "consumer group that all nodes share"},
		{"kafka-tls", toggle(&brokers.Kafka.TLS), "use TLS with the brokers; kafka-ca and kafka-cert imply it"},
		{"kafka-ca", text(&brokers.Kafka.CAFile), "path of PEM certificates to trust for them, in place of the system's"},
		{"kafka-cert", text(&brokers.Kafka.CertFile), "path of a PEM client certificate for them"},
		{"kafka-key", text(&brokers.Kafka.KeyFile), "path of its private key"},
		{"kafka-mechanism", text(&brokers.Kafka.Mechanism), "SASL mechanism: PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512"},
		{"kafka-username", text(&brokers.Kafka.Username), "SASL user name"},
		{"kafka-password", text(&brokers.Kafka.Password), "SASL password"},
		{"rabbitmq-url", text(&brokers.RabbitMQ.URL), "take in events from RabbitMQ at amqp://user:password@host/vhost or amqps://…"},
		{"rabbitmq-queue", text(&brokers.RabbitMQ.Queue), "queue that holds the events"},
		{"rabbitmq-ca", text(&brokers.RabbitMQ.CAFile), "path of PEM certificates to trust for it, in place of the system's"},
		{"rabbitmq-cert", text(&brokers.RabbitMQ.CertFile), "path of a PEM client certificate for it"},
		{"rabbitmq-key", text(&brokers.RabbitMQ.KeyFile), "path of its private key"},

		{"profile", text(&o.Profile), "profile of new endpoints"},
		{"destination", kinds(&o.Destinations), "kind of queue or bucket to which tenants may send, beside URLs"},
		{"allow-network", networks(&o.AllowNetworks), "network that endpoints may reach although it is not public"},
		{"egress-proxy", text(&o.Egress.ProxyURL), "HTTP proxy through which deliveries leave, as in http://proxy.internal:3128"},
		{"egress-ca", text(&o.Egress.CAFile), "path of PEM certificates that deliveries trust beside the system's"},
		{"egress-cert", text(&o.Egress.CertFile), "path of the PEM client certificate for receivers that ask for one"},
		{"egress-key", text(&o.Egress.KeyFile), "path of its private key"},
		{"blocked-prefix", clearable(texts(&o.BlockedPrefixes)),
			"start of the event types that never leave; an empty value blocks none (default: the profiles' lists)"},
		{"transformations", text(&o.Transformations), "who may give an endpoint a script: operator, or tenants too"},
		{"catalog", text(&o.Catalog), "open, or strict to refuse event types that are not in the catalog"},
		{"retention", duration(&o.Retention), "how long finished events are kept"},
		{"audit-retention", duration(&o.AuditRetention), "how long the audit log's records are kept"},
		{"pause-hold", duration(&o.PauseHold), "how long a paused endpoint's deliveries wait"},
		{"drain-timeout", duration(&o.DrainTimeout), "how long a stop waits for requests and attempts under way"},

		{"public-url", text(&o.PublicURL),
			"where browsers reach Ulak, and so the base of portal links; may carry a path (default: from --listen)"},
		{"cors-origin", texts(&o.CORSOrigins), "origin whose pages may call the API with a bearer token, as in https://app.example.com"},
		{"portal-frame-origin", texts(&o.Portal.FrameOrigins),
			"origin that may show the portal in an iframe, as in https://app.example.com"},
		{"portal-name", text(&o.Portal.Name), "your application's name, shown at the top of the portal"},
		{"portal-logo", text(&o.Portal.LogoFile), "path of an SVG, PNG, JPEG or WebP image to show beside it"},
		{"portal-accent", text(&o.Portal.Accent), "colour of the portal's links and buttons, as in #0a7d55"},

		{"notify-after", duration(&o.NotifyAfter),
			"how long an endpoint fails before that is announced, and how long a tenant's news is gathered for one mail"},
		{"smtp-url", text(&o.Mail.SMTPURL), "send mail to tenants' contacts through smtp://user:password@host:587 or smtps://…"},
		{"smtp-from", text(&o.Mail.From), "sender of that mail, as in webhooks@example.com"},
		{"portal-return-url", text(&o.Mail.ReturnURL), "your application's own page about webhooks, to which mail links"},

		{"jwt-secret", text(&jwt.Secret), "accept the application's JWTs that this shared secret signs"},
		{"jwks-url", text(&jwt.JWKSURL), "accept the application's JWTs that the keys at this URL sign"},
		{"jwt-issuer", text(&jwt.Issuer), "the iss that a JWT must have"},
		{"jwt-audience", text(&jwt.Audience), "the aud that a JWT must have"},
		{"jwt-tenant-claim", text(&jwt.TenantClaim), "claim that names the tenant"},
		{"jwt-permissions-claim", text(&jwt.PermissionsClaim), "claim that lists permissions"},
		{"jwt-role-claim", text(&jwt.RoleClaim), "claim that lists roles"},
		{"jwt-role", withCommas(texts(&jwt.Roles)), "what a role grants, as in ADMIN=webhooks:manage"},

		{"max-endpoints", count(&limits.EndpointsPerTenant), "endpoints per tenant"},
		{"max-data-size", size(&limits.DataBytes), "size of an event's data"},
		{"max-batch-events", count(&limits.BatchEvents), "events in a batch"},
		{"max-batch-size", size(&limits.BatchBytes), "size of a batch"},
		{"max-url-length", count(&limits.URLLength), "characters in an endpoint's URL"},
		{"max-event-type-length", count(&limits.EventTypeLength), "characters in an event type"},
		{"max-tags", count(&limits.Tags), "tags on an event, and channels on an event or an endpoint"},
		{"max-tag-length", count(&limits.TagLength), "characters in a tag or a channel"},
		{"max-response-read", size(&limits.ResponseReadBytes), "how much of a receiver's response is read"},
		{"max-response-kept", size(&limits.ResponseKeptBytes), "how much of it is kept with the attempt"},
		{"max-manual-sends", count(&limits.ManualSendsPerMinute), "test sends and manual retries per tenant and minute"},
		{"max-publish-rate", optionalCount(&limits.PublishRate),
			"events per tenant and second that this node accepts (default: no limit)"},
		{"max-in-flight", count(&limits.AttemptsInFlight), "attempts under way on this node; fewer if the limit on open files is low"},
		{"max-in-flight-size", size(&limits.BytesInFlight), "size of their payloads together"},

		{"metrics-listen", address(&o.MetricsListen), "address that serves /metrics with no token, over plain HTTP"},
		{"dead-letter-window", duration(&o.Monitoring.DeadLetterWindow),
			"how long an endpoint's dead letters are gathered for one operational event"},
		{"otlp-url", text(&o.Monitoring.OTLPURL), "send traces to this OpenTelemetry collector, as in http://localhost:4318"},
		{"otlp-header", texts(&o.Monitoring.OTLPHeaders), "header for the collector, as NAME=VALUE"},
		{"trace-one-in", count(&o.Monitoring.TraceOneIn), "trace one in so many of the publishes that come without a traceparent"},

		{"log-level", choice(&o.LogLevel, slog.LevelDebug, slog.LevelInfo, slog.LevelWarn, slog.LevelError),
			"the least that is logged; debug shows every attempt"},
		{"log-format", choice(&o.LogFormat, textLogs, jsonLogs), "form of the log, which goes to standard error"},
	}
}
