package metrics

import "github.com/prometheus/client_golang/prometheus"

// Broker is a source of events, as its reader last saw it.
type Broker interface {
	Name() string
	IsUp() bool
	Backlog() (messages int64, known bool)
	Settled() (taken, setAside int64)
}

var (
	sourceUp      = prometheus.NewDesc("ulak_source_up", "Whether this node can read the broker.", []string{"source"}, nil)
	sourceBacklog = prometheus.NewDesc("ulak_source_backlog_messages",
		"Messages of the broker that no node has acknowledged.", []string{"source"}, nil)
	sourceMessages = prometheus.NewDesc("ulak_source_messages_total",
		"Messages of the broker that this node has taken or set aside.", []string{"source", "outcome"}, nil)
)

func collectBrokers(brokers []Broker, out gauges) {
	for _, broker := range brokers {
		name := broker.Name()
		out <- prometheus.MustNewConstMetric(sourceUp, prometheus.GaugeValue, map[bool]float64{true: 1}[broker.IsUp()], name)
		if backlog, known := broker.Backlog(); known {
			out <- prometheus.MustNewConstMetric(sourceBacklog, prometheus.GaugeValue, float64(backlog), name)
		}
		taken, setAside := broker.Settled()
		out <- prometheus.MustNewConstMetric(sourceMessages, prometheus.CounterValue, float64(taken), name, "taken")
		out <- prometheus.MustNewConstMetric(sourceMessages, prometheus.CounterValue, float64(setAside), name, "set_aside")
	}
}
