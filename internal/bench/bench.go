// Package bench measures real Ulak processes on loopback, beside a relay that stores nothing.
package bench

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Options says what to measure.
type Options struct {
	Program      string // the ulak binary
	OtherProgram string // another release's, to compare with; may be empty
	DatabaseURL  string // a PostgreSQL server on which to make scratch databases; SQLite if empty
	Folder       string // where scratch SQLite stores go; the system's temporary folder if empty
	Scenarios    []string
	Runs         int
	Scale        float64 // multiplies the amount of work
	Progress     io.Writer
}

// Figure is one measurement: the median of the runs. Ratio is the median of each run's own Value to Baseline.
type Figure struct {
	Scenario string  `json:"scenario"`
	Name     string  `json:"name"`
	Value    float64 `json:"value"`
	Unit     string  `json:"unit"`
	Against  string  `json:"against,omitzero"`
	Baseline float64 `json:"baseline,omitzero"`
	Ratio    float64 `json:"ratio,omitzero"`
}

// Faults counts deliveries that went wrong, in every run of Ulak and of the relay.
type Faults struct {
	Deliveries    int `json:"deliveries"`
	Lost          int `json:"lost"`
	Duplicate     int `json:"duplicate"`
	WronglySigned int `json:"wronglySigned"`
}

// Report is the outcome of a benchmark.
type Report struct {
	Store   string   `json:"store"`
	Runs    int      `json:"runs"`
	Figures []Figure `json:"figures"`
	Faults  Faults   `json:"faults"`
}

type bench struct {
	Options
	report   Report
	scenario string
}

// Run runs the chosen scenarios, one after another.
func Run(ctx context.Context, options Options) (Report, error) {
	chosen, err := choose(options)
	if err != nil {
		return Report{}, err
	}
	b := &bench{Options: options, report: Report{Store: "SQLite", Runs: options.Runs}}
	if options.DatabaseURL != "" {
		b.report.Store = "PostgreSQL"
	}
	for _, s := range chosen {
		b.scenario = s.name
		fmt.Fprintf(b.Progress, "%s: %s\n", s.name, s.about)
		if err := s.run(ctx, b); err != nil {
			return b.report, fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return b.report, nil
}

func choose(options Options) (chosen []scenario, err error) {
	names := []string{"all"}
	for _, s := range scenarios {
		names = append(names, s.name)
		named, usable := slices.Contains(options.Scenarios, s.name), !s.needsCluster || options.DatabaseURL != ""
		if named && !usable {
			return nil, fmt.Errorf("the scenario %s needs --database-url", s.name)
		}
		inGroup := slices.Contains(options.Scenarios, "all") || s.group != "" && slices.Contains(options.Scenarios, s.group)
		byDefault := len(options.Scenarios) == 0 && !s.long && s.group == ""
		if named || usable && (inGroup || byDefault) {
			chosen = append(chosen, s)
		}
	}
	names = append(names, "neighbours")
	for _, name := range options.Scenarios {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("there is no scenario %q; choose from %s", name, strings.Join(names, ", "))
		}
	}
	return chosen, nil
}

// Scenarios describes the scenarios, one to a line.
func Scenarios() string {
	var text strings.Builder
	for _, s := range scenarios {
		fmt.Fprintf(&text, "  %-12s %s", s.name, s.about)
		if s.long {
			text.WriteString(" (takes minutes; only by name or with all)")
		}
		if s.group != "" {
			text.WriteString(" (with " + s.group + ")")
		}
		text.WriteByte('\n')
	}
	return text.String()
}

func (b *bench) scaled(n int) int { return max(int(float64(n)*b.Scale), 1) }

// alternate runs the loads in turn, b.Runs times over, so that a change in the machine's speed falls on all of them.
func (b *bench) alternate(ctx context.Context, loads ...load) ([][]sample, error) {
	samples := make([][]sample, len(loads))
	for range b.Runs {
		for i, l := range loads {
			s, err := b.measure(ctx, l)
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], s)
		}
	}
	return samples, nil
}

// metric is something to read from a sample.
type metric struct {
	unit string
	of   func(sample) float64
}

func (b *bench) note(name string, value float64, unit string) {
	b.report.Figures = append(b.report.Figures, Figure{Scenario: b.scenario, Name: name, Value: value, Unit: unit})
}

func (b *bench) show(name string, m metric, samples []sample) {
	b.note(name, m.median(samples), m.unit)
}

func (b *bench) compare(name string, m metric, samples []sample, against string, baseline []sample) {
	ratios := make([]float64, len(samples))
	for run := range samples {
		if base := m.of(baseline[run]); base > 0 {
			ratios[run] = m.of(samples[run]) / base
		}
	}
	b.report.Figures = append(b.report.Figures, Figure{
		b.scenario, name, m.median(samples), m.unit, against, m.median(baseline), percentile(ratios, 50),
	})
}

func (m metric) median(samples []sample) float64 {
	values := make([]float64, len(samples))
	for i, s := range samples {
		values[i] = m.of(s)
	}
	return percentile(values, 50)
}

// percentile is the nearest rank. It sorts values.
func percentile(values []float64, p int) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[(len(values)*p+99)/100-1]
}
