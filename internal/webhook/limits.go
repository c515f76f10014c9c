package webhook

// Limits bounds what callers may ask for. Each is a setting.
type Limits struct {
	EndpointsPerTenant   int
	DataBytes            int
	BatchEvents          int
	BatchBytes           int
	URLLength            int
	EventTypeLength      int
	Labels               int // tags, and channels, per event
	LabelLength          int
	ResponseReadBytes    int
	ResponseKeptBytes    int
	ManualSendsPerMinute int // test sends and manual retries, per tenant
}

// DefaultLimits returns the limits that apply unless the operator sets others.
func DefaultLimits() Limits {
	return Limits{
		EndpointsPerTenant:   20,
		DataBytes:            1 << 20,
		BatchEvents:          1000,
		BatchBytes:           16 << 20,
		URLLength:            2048,
		EventTypeLength:      256,
		Labels:               10,
		LabelLength:          128,
		ResponseReadBytes:    64 << 10,
		ResponseKeptBytes:    4 << 10,
		ManualSendsPerMinute: 60,
	}
}
