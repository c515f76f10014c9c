package webhook

// OperatorTenant holds the operator's own endpoints, which get Ulak's operational events. Nobody else can reach it.
const OperatorTenant = "ulak:operator"

// The types of operational events.
const (
	EventEndpointPaused    = "ulak.endpoint.paused"
	EventEndpointDisabled  = "ulak.endpoint.disabled"
	EventEndpointRecovered = "ulak.endpoint.recovered"
	EventDeadLetters       = "ulak.endpoint.dead_letters"
	EventReplayFinished    = "ulak.replay.finished"
)

// IsDown reports whether so many attempts in a row have failed that the next success is a recovery.
func (h Health) IsDown() bool { return h.ConsecutiveFailures >= breakerThreshold }
