package webhook

import (
	"cmp"
	"slices"
	"time"
)

const (
	// MostListedEndpoints bounds the size of a mail. Further endpoints are only counted.
	MostListedEndpoints = 20
	// MostCountedDeadLetters is where a mail stops counting an endpoint's dead letters.
	MostCountedDeadLetters = 10_000

	remindAfter = 24 * time.Hour
)

// NewsKind is what a mail says of an endpoint.
type NewsKind string

// The kinds of news.
const (
	NewsDisabled    NewsKind = "disabled"
	NewsPaused      NewsKind = "paused"
	NewsFailing     NewsKind = "failing"
	NewsDeadLetters NewsKind = "dead_letters"
	NewsRecovered   NewsKind = "recovered" // an attempt has succeeded
	NewsResumed     NewsKind = "resumed"   // it was made active, and has not failed since; either it never did, or nothing has been sent
)

// NewsKinds lists the gravest first.
var NewsKinds = []NewsKind{NewsDisabled, NewsPaused, NewsFailing, NewsDeadLetters, NewsRecovered, NewsResumed}

// TenantNews is what one mail tells a tenant's contacts. Its JSON form is stored.
type TenantNews struct {
	Tenant    string           `json:"tenant"` // its name, or else its id
	Endpoints []EndpointNews   `json:"endpoints"`
	Counts    map[NewsKind]int `json:"counts"` // of all endpoints, listed or not
}

// EndpointNews is one endpoint in a mail. Of its URL it has only the host, since the rest can hold a token.
type EndpointNews struct {
	Key         Key          `json:"-"`
	ID          string       `json:"id"`
	Host        string       `json:"host,omitzero"`
	Kind        NewsKind     `json:"kind"`
	Since       time.Time    `json:"since"`
	Reason      StatusReason `json:"reason,omitzero"`
	Failure     Failure      `json:"failure,omitzero"`
	StatusCode  int          `json:"statusCode,omitzero"`
	DeadLetters int          `json:"deadLetters,omitzero"` // one more than MostCountedDeadLetters stands for more

	IsDestination bool `json:"isDestination,omitzero"` // it is of a registered kind
}

// Told is what contacts last heard of an endpoint. Its JSON form is stored.
type Told struct {
	At            time.Time `json:"at,omitzero"`
	Trouble       NewsKind  `json:"trouble,omitzero"`  // failing, paused, disabled or none
	Failures      int       `json:"failures,omitzero"` // in a row
	DeadLettersAt time.Time `json:"deadLettersAt,omitzero"`
}

// Standing is how an endpoint is doing, and what its tenant's contacts know of that.
type Standing struct {
	Key          Key
	ID, URL      string
	Status       EndpointStatus
	StatusReason StatusReason
	StatusSince  time.Time
	Health       Health
	RecoveredAt  time.Time
	WorksSince   time.Time // to the minute, the first success since the last resume; zero if none is known

	Telling
}

// Telling is the part of a Standing that GatherNews changes.
type Telling struct {
	FailedFor        time.Duration // the longest trouble that has ended unheard of
	DeadLettersSince time.Time     // the first that contacts have not heard of
	Told             Told
	LookAt           time.Time // when GatherNews is to be called next; zero if only a change calls for that
}

// GatherNews returns the mail that is due about a tenant's endpoints, or nil, and brings their Telling up to date.
//
// What is new waits for one period, and takes along whatever else is new by then. What goes on is repeated after a day at the
// earliest: in a mail that goes anyway, or else a day after the tenant's last.
func GatherNews(endpoints []*Standing, period time.Duration, now time.Time) *TenantNews {
	g := gathering{period: period, now: now}
	for _, e := range endpoints {
		g.lastMail = latest(g.lastMail, e.Told.At)
		g.forgetStale(e)
	}
	var news *TenantNews
	if slices.ContainsFunc(endpoints, g.callsForMail) {
		news = g.tell(endpoints)
		g.lastMail = now
	}
	for _, e := range endpoints {
		e.LookAt = earliest(g.mailDue(e), g.mayChange(e))
	}
	return news
}

type gathering struct {
	period        time.Duration
	now, lastMail time.Time
}

func (g *gathering) forgetStale(e *Standing) {
	if e.FailedFor < g.period {
		e.FailedFor = 0
	}
	if e.isTurnedOff() {
		e.Telling = Telling{Told: Told{At: e.Told.At}}
	}
	if e.Told.Trouble == "" && e.DeadLettersSince.IsZero() && g.now.Sub(e.Told.At) > remindAfter {
		e.Told = Told{}
	}
}

// isTurnedOff reports whether a person has disabled the endpoint, after which nobody needs to hear of it.
func (e *Standing) isTurnedOff() bool {
	return e.Status == EndpointDisabled && e.StatusReason != ReasonPauseExpired
}

// trouble returns what is wrong with the endpoint now, if anything, and since when that has been worth a mail.
func (g *gathering) trouble(e *Standing) (NewsKind, time.Time) {
	switch {
	case e.isTurnedOff():
		return "", time.Time{}
	case e.Status == EndpointDisabled:
		return NewsDisabled, e.StatusSince
	case e.Status == EndpointPaused:
		return NewsPaused, e.StatusSince
	case e.Health.HasFailedSince(g.now.Add(-g.period)):
		return NewsFailing, e.Health.FailingSince.Add(g.period)
	}
	return "", time.Time{}
}

// recovery returns the end of a trouble, if contacts have yet to hear of one. While the endpoint fails anew, it has none.
func (e *Standing) recovery() (NewsKind, time.Time) {
	hadTrouble := e.Told.Trouble != "" || e.FailedFor > 0
	switch {
	case !hadTrouble || e.Status != EndpointActive || e.Health.ConsecutiveFailures > 0:
		return "", time.Time{}
	case e.RecoveredAt.After(e.Health.ResetAt):
		return NewsRecovered, e.RecoveredAt
	case e.Told.Failures > 0 && !e.WorksSince.IsZero():
		return NewsRecovered, latest(e.WorksSince, e.Health.ResetAt)
	}
	return NewsResumed, e.Health.ResetAt
}

// deadLettersGoOn reports whether the untold dead letters came within a day of a mail about others.
func (e *Standing) deadLettersGoOn() bool {
	return !e.DeadLettersSince.IsZero() && e.DeadLettersSince.Before(e.Told.DeadLettersAt.Add(remindAfter))
}

// newSince returns since when there has been something new to say, or zero.
func (g *gathering) newSince(e *Standing) time.Time {
	_, since := e.recovery()
	if trouble, began := g.trouble(e); trouble != "" && trouble != e.Told.Trouble {
		since = began
	}
	if e.deadLettersGoOn() {
		return since
	}
	return earliest(since, e.DeadLettersSince)
}

// repeatFrom returns when a trouble that goes on may be told again, or zero. A pause by hand is not repeated, and nor is a
// failing endpoint that nothing has been sent to since.
func (g *gathering) repeatFrom(e *Standing) (from time.Time) {
	trouble, _ := g.trouble(e)
	stillPaused := trouble == NewsPaused && e.StatusReason != ReasonManual
	stillFailing := trouble == NewsFailing && e.Health.ConsecutiveFailures != e.Told.Failures
	if trouble == e.Told.Trouble && (stillPaused || stillFailing) {
		from = e.Told.At.Add(remindAfter)
	}
	if e.deadLettersGoOn() {
		from = earliest(from, e.Told.DeadLettersAt.Add(remindAfter))
	}
	return from
}

// mailDue returns when the endpoint, as it stands, calls for a mail, or zero.
func (g *gathering) mailDue(e *Standing) (due time.Time) {
	if since := g.newSince(e); !since.IsZero() {
		due = latest(since, g.lastMail).Add(g.period)
	}
	if from := g.repeatFrom(e); !from.IsZero() {
		due = earliest(due, latest(from, g.lastMail.Add(max(remindAfter, g.period))))
	}
	return due
}

func (g *gathering) callsForMail(e *Standing) bool { return g.hasCome(g.mailDue(e)) }

func (g *gathering) hasCome(t time.Time) bool { return !t.IsZero() && !t.After(g.now) }

// mayChange returns when a failing endpoint could call for a mail through nothing but time and further failures, or zero.
func (g *gathering) mayChange(e *Standing) time.Time {
	if e.Status != EndpointActive || e.Health.ConsecutiveFailures == 0 {
		return time.Time{}
	}
	if trouble, _ := g.trouble(e); trouble == NewsFailing {
		return g.now.Add(remindAfter)
	}
	return e.Health.FailingSince.Add(2 * g.period)
}

func (g *gathering) tell(endpoints []*Standing) *TenantNews {
	news := &TenantNews{Counts: map[NewsKind]int{}}
	for _, e := range endpoints {
		if !g.newSince(e).IsZero() || g.hasCome(g.repeatFrom(e)) {
			item := g.tellOf(e)
			news.Endpoints = append(news.Endpoints, item)
			news.Counts[item.Kind]++
		}
	}
	slices.SortFunc(news.Endpoints, func(a, b EndpointNews) int {
		gravity := slices.Index(NewsKinds, a.Kind) - slices.Index(NewsKinds, b.Kind)
		return cmp.Or(gravity, a.Since.Compare(b.Since), cmp.Compare(a.ID, b.ID))
	})
	news.Endpoints = news.Endpoints[:min(len(news.Endpoints), MostListedEndpoints)]
	return news
}

// tellOf returns what is to be said of the endpoint, and takes that as told.
func (g *gathering) tellOf(e *Standing) EndpointNews {
	item := EndpointNews{
		Key: e.Key, ID: e.ID, Host: HostOf(e.URL), IsDestination: IsPlace(e.URL), Reason: e.StatusReason,
		Failure: e.Health.Cause.Failure, StatusCode: e.Health.Cause.StatusCode,
	}
	trouble, _ := g.trouble(e)
	recovery, recoveredAt := e.recovery()
	switch {
	case trouble == NewsFailing:
		item.Kind, item.Since = trouble, e.Health.FailingSince
	case trouble != "":
		item.Kind, item.Since = trouble, e.StatusSince
	case recovery != "":
		item.Kind, item.Since = recovery, recoveredAt
	default:
		item.Kind, item.Since = NewsDeadLetters, e.DeadLettersSince
	}
	if item.Kind != NewsDeadLetters {
		e.Told.Trouble = trouble
		e.FailedFor = 0
	}
	if !e.DeadLettersSince.IsZero() {
		e.Told.DeadLettersAt = g.now
		e.DeadLettersSince = time.Time{}
	}
	e.Told.At = g.now
	e.Told.Failures = e.Health.ConsecutiveFailures
	return item
}
