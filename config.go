package ulak

import (
	"cmp"
	"fmt"
	"log/slog"
	"net/netip"
	"time"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/source/nats"
	"github.com/ulak-webhooks/ulak/internal/webhook"
	"github.com/ulak-webhooks/ulak/source"
)

// Config configures Ulak. A zero field means its default; docs/settings.md describes each under its flag's name.
type Config struct {
	// DataDir holds the SQLite store and the generated keys. It is unused if DatabaseURL is set.
	DataDir string
	// DatabaseURL selects PostgreSQL. AdminKey and EncryptionKeys are then required.
	DatabaseURL string
	// NoMigrate refuses a store in an older format instead of migrating it.
	NoMigrate bool

	// OutboxURL is an application's PostgreSQL database, prepared by InstallOutbox, whose calls of ulak.publish become
	// events. The database of DatabaseURL has an outbox without it.
	OutboxURL string
	NATS      NATSConfig
	// Sources are the other brokers to take events from, each made by a package below source.
	Sources []source.Broker

	// AdminKey is the operator's bearer token.
	AdminKey string
	// OtherAdminKeys work too, so that AdminKey can be rotated.
	OtherAdminKeys []string
	// EncryptionKeys are 32 bytes each, in base64. The first seals secrets, and all open them.
	EncryptionKeys []string
	JWT            JWTConfig

	// PublicURL is where browsers reach the Handler; it may carry a path. If it is empty, a portal link starts with the
	// address at which it was asked for.
	PublicURL string
	Portal    PortalConfig
	// CORSOrigins are the origins whose pages may call the API with a bearer token, such as "https://app.example.com".
	CORSOrigins []string

	// Profile is the profile of new endpoints.
	Profile string
	// ProfilesTOML holds [profiles.NAME] tables, which are added to the built-in ones.
	ProfilesTOML []byte

	// AllowNetworks are networks that endpoints may reach although they are not public.
	AllowNetworks []netip.Prefix
	Egress        EgressConfig
	// Destinations are the kinds of endpoint that tenants may create beside push and pull. Every node of a cluster needs
	// the same. Close closes them, and so does an Open that fails.
	Destinations []destination.Kind
	// BlockedPrefixes start the event types that never leave. Nil leaves that to the profiles; an empty list blocks nothing.
	BlockedPrefixes []string

	// Transformations says who may give an endpoint a script: "operator", or "tenants" too.
	Transformations string

	// Catalog is "open", which takes events of any type, or "strict", which refuses those that the catalog lacks.
	Catalog string

	// Retention is how long finished events are kept.
	Retention time.Duration
	// AuditRetention is how long the records of the audit log are kept.
	AuditRetention time.Duration
	// PauseHold is how long a stopped endpoint's deliveries wait.
	PauseHold time.Duration
	// NotifyAfter is how long an endpoint fails before that is announced, and how long a tenant's news is gathered for one mail.
	NotifyAfter time.Duration
	// DrainTimeout is how long Run waits for attempts under way once its context has ended.
	DrainTimeout time.Duration

	Limits Limits
	Logger *slog.Logger

	Monitoring MonitoringConfig
	Mail       MailConfig
}

// JWTConfig makes Ulak accept the application's own JWTs, if Secret or JWKSURL is set.
type JWTConfig struct {
	Secret           string
	JWKSURL          string
	Issuer           string
	Audience         string
	TenantClaim      string
	PermissionsClaim string
	RoleClaim        string
	// Roles grants permissions to roles, each written as "ADMIN=webhooks:manage".
	Roles []string
}

// PortalConfig says how the tenants' portal looks, and who may embed it.
type PortalConfig struct {
	// Name is the application's, as its customers know it.
	Name string
	// LogoFile is the path of an SVG, PNG, JPEG or WebP image.
	LogoFile string
	// Accent is the colour of links and buttons, such as "#0a7d55".
	Accent string
	// FrameOrigins may show the portal in an iframe, such as "https://app.example.com".
	FrameOrigins []string
}

// NATSConfig makes Ulak take in events from a JetStream stream, if URL and Stream are set.
type NATSConfig struct {
	URL    string
	Stream string
	// Consumer names the durable consumer that all nodes share.
	Consumer string
	// Subject, if set, selects which of the stream's messages are events.
	Subject         string
	CredentialsFile string
}

// Limits bounds what callers may ask for, and what a node has in flight.
type Limits struct {
	EndpointsPerTenant   int
	DataBytes            int
	BatchEvents          int
	BatchBytes           int
	URLLength            int
	EventTypeLength      int
	Tags                 int
	TagLength            int
	ResponseReadBytes    int
	ResponseKeptBytes    int
	ManualSendsPerMinute int
	AttemptsInFlight     int // lowered to what the limit on open files allows
	BytesInFlight        int
	// PublishRate is events per second for each tenant, on each node. Zero means no limit.
	PublishRate int
}

// DefaultConfig returns the values that zero fields stand for.
func DefaultConfig() Config {
	limits := webhook.DefaultLimits()
	return Config{
		DataDir:         "./ulak-data",
		NATS:            NATSConfig{Consumer: nats.DefaultConsumer},
		JWT:             JWTConfig{TenantClaim: "tenantId", PermissionsClaim: "permissions", RoleClaim: "role"},
		Profile:         "standard",
		Transformations: "operator",
		Catalog:         "open",
		Retention:       30 * 24 * time.Hour,
		AuditRetention:  400 * 24 * time.Hour,
		PauseHold:       7 * 24 * time.Hour,
		NotifyAfter:     15 * time.Minute,
		DrainTimeout:    20 * time.Second,
		Limits: Limits{
			EndpointsPerTenant: limits.EndpointsPerTenant, DataBytes: limits.DataBytes,
			BatchEvents: limits.BatchEvents, BatchBytes: limits.BatchBytes,
			URLLength: limits.URLLength, EventTypeLength: limits.EventTypeLength, Tags: limits.Labels, TagLength: limits.LabelLength,
			ResponseReadBytes: limits.ResponseReadBytes, ResponseKeptBytes: limits.ResponseKeptBytes,
			ManualSendsPerMinute: limits.ManualSendsPerMinute,
			AttemptsInFlight:     4096, BytesInFlight: 64 << 20,
		},
		Logger:     slog.Default(),
		Monitoring: MonitoringConfig{DeadLetterWindow: time.Minute, TraceOneIn: 1},
	}
}

func (c Config) withDefaults() (Config, error) {
	d := DefaultConfig()
	c.DataDir, c.Profile, c.Logger = cmp.Or(c.DataDir, d.DataDir), cmp.Or(c.Profile, d.Profile), cmp.Or(c.Logger, d.Logger)
	l := &c.Limits
	return c, cmp.Or(
		orDefault("Retention", &c.Retention, d.Retention),
		orDefault("AuditRetention", &c.AuditRetention, d.AuditRetention),
		orDefault("PauseHold", &c.PauseHold, d.PauseHold),
		orDefault("NotifyAfter", &c.NotifyAfter, d.NotifyAfter),
		orDefault("DrainTimeout", &c.DrainTimeout, d.DrainTimeout),
		orDefault("Monitoring.DeadLetterWindow", &c.Monitoring.DeadLetterWindow, d.Monitoring.DeadLetterWindow),
		orDefault("Monitoring.TraceOneIn", &c.Monitoring.TraceOneIn, d.Monitoring.TraceOneIn),
		orDefault("Limits.EndpointsPerTenant", &l.EndpointsPerTenant, d.Limits.EndpointsPerTenant),
		orDefault("Limits.DataBytes", &l.DataBytes, d.Limits.DataBytes),
		orDefault("Limits.BatchEvents", &l.BatchEvents, d.Limits.BatchEvents),
		orDefault("Limits.BatchBytes", &l.BatchBytes, d.Limits.BatchBytes),
		orDefault("Limits.URLLength", &l.URLLength, d.Limits.URLLength),
		orDefault("Limits.EventTypeLength", &l.EventTypeLength, d.Limits.EventTypeLength),
		orDefault("Limits.Tags", &l.Tags, d.Limits.Tags),
		orDefault("Limits.TagLength", &l.TagLength, d.Limits.TagLength),
		orDefault("Limits.ResponseReadBytes", &l.ResponseReadBytes, d.Limits.ResponseReadBytes),
		orDefault("Limits.ResponseKeptBytes", &l.ResponseKeptBytes, d.Limits.ResponseKeptBytes),
		orDefault("Limits.ManualSendsPerMinute", &l.ManualSendsPerMinute, d.Limits.ManualSendsPerMinute),
		orDefault("Limits.AttemptsInFlight", &l.AttemptsInFlight, d.Limits.AttemptsInFlight),
		orDefault("Limits.PublishRate", &l.PublishRate, 0),
		orDefault("Limits.BytesInFlight", &l.BytesInFlight, d.Limits.BytesInFlight),
	)
}

func orDefault[N int | time.Duration](name string, value *N, standard N) error {
	*value = cmp.Or(*value, standard)
	if *value < 0 {
		return fmt.Errorf("%s cannot be negative", name)
	}
	return nil
}

func (l Limits) forCallers() webhook.Limits {
	return webhook.Limits{
		EndpointsPerTenant: l.EndpointsPerTenant, DataBytes: l.DataBytes, BatchEvents: l.BatchEvents, BatchBytes: l.BatchBytes,
		URLLength: l.URLLength, EventTypeLength: l.EventTypeLength, Labels: l.Tags, LabelLength: l.TagLength,
		ResponseReadBytes: l.ResponseReadBytes, ResponseKeptBytes: l.ResponseKeptBytes, ManualSendsPerMinute: l.ManualSendsPerMinute,
	}
}
