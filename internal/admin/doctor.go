package admin

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/ulak-webhooks/ulak/internal/settings"
)

// Verdict is how grave a finding is.
type Verdict string

// The verdicts.
const (
	Fine    Verdict = "ok"
	Warning Verdict = "warning"
	Problem Verdict = "problem"
)

// Finding is one line of the doctor's report.
type Finding struct {
	Check  string  `json:"check"`
	Status Verdict `json:"status"`
	Detail string  `json:"detail"`
	Remedy string  `json:"remedy,omitzero"`
}

// Examine checks an installation's settings, store, keys, clock, backlog, mail server and brokers. It changes nothing.
// If thorough, it looks for damage in a SQLite store of any size.
func Examine(ctx context.Context, o *settings.Options, thorough bool) []Finding {
	served := *o
	served.PublicURL = cmp.Or(o.PublicURL, o.DefaultPublicURL())
	c := &checkup{Options: &served, thorough: thorough}
	keyIDs := c.checkSettings(ctx)
	c.checkStore(ctx, keyIDs)
	c.checkMailServer(ctx)
	c.checkSources(ctx)
	return c.findings
}

// UnreadableSettings is the whole report if the settings cannot be loaded.
func UnreadableSettings(err error) []Finding {
	var c checkup
	c.noteError("settings", err, "mend it, and run this again for the other checks")
	return c.findings
}

// checkup gathers the findings on one installation.
type checkup struct {
	*settings.Options
	thorough bool
	findings []Finding
}

func (c *checkup) note(check string, status Verdict, remedy, format string, args ...any) {
	c.findings = append(c.findings, Finding{check, status, fmt.Sprintf(format, args...), remedy})
}

// noteError prefers the error's own remedy, which Ulak's errors give after a semicolon.
func (c *checkup) noteError(check string, err error, remedy string) {
	detail, own, found := strings.Cut(err.Error(), "; ")
	if found {
		remedy = own
	}
	c.note(check, Problem, remedy, "%s", detail)
}
