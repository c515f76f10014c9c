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

// DataTooLarge is the refusal of an event whose data is past the limit.
func (l Limits) DataTooLarge() *Error {
	return Errorf(KindTooLarge, "data_too_large",
		"an event's data can have at most %d bytes (max-data-size); send a reference to the data instead", l.DataBytes)
}

// BatchTooLarge is the refusal of a batch that is past either of its limits.
func (l Limits) BatchTooLarge() *Error {
	return Errorf(KindTooLarge, "batch_too_large",
		"a batch can have at most %d events (max-batch-events) and %d bytes (max-batch-size); split it", l.BatchEvents, l.BatchBytes)
}
