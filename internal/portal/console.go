package portal

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/ulak-webhooks/ulak/internal/auth"
	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const (
	consoleRoot   = "/console"
	sessionCookie = "ulak_console"
)

var consoleTabs = []tab{
	{Name: "overview", Path: ""},
	{Name: "tenants", Path: "/tenants"},
	{Name: "failing", Path: "/failing"},
	{Name: "deadLetters", Path: "/dead-letters"},
	{Name: "outbox", Path: "/outbox"},
	{Name: "catalog", Path: "/catalog"},
	{Name: "keys", Path: "/keys"},
}

// consolePage is all that a sign-in may lead to, so that it never leaves the console.
var consolePage = regexp.MustCompile(`^/[a-z-]+(\?[!-"$-~]*)?$`)

// session is an exchange with a signed-in operator.
type session struct {
	*exchange
	principal auth.Principal
	operator  service.Operator
}

func (s *server) addConsole() {
	s.handle("POST "+consoleRoot+"/sign-in", signIn)
	for pattern, serve := range map[string]func(*session) error{
		"GET ":                     showOverview,
		"GET /sign-in":             func(c *session) error { return c.redirect("", "") },
		"POST /sign-out":           signOut,
		"GET /tenants":             listTenants,
		"POST /portal":             enterPortal,
		"GET /failing":             listFailingEndpoints,
		"GET /dead-letters":        listDeadLetters,
		"GET /outbox":              listSetAsideRows,
		"POST /outbox/{id}/retry":  retrySetAsideRow,
		"POST /outbox/{id}/delete": deleteSetAsideRow,
		"GET /catalog":             listEventTypes,
		"GET /event-type":          editEventType, // named in the query, since ".." is a name
		"POST /event-type":         saveEventType,
		"POST /event-type/delete":  deleteEventType,
		"GET /keys":                func(c *session) error { return listKeys(c, "") },
		"GET /new-key":             func(c *session) error { return showKeyForm(c, keyForm{}, nil) },
		"POST /new-key":            createKey,
		"POST /keys/{id}/revoke":   revokeKey,
		"GET /{rest...}":           func(*session) error { return errNoPage },
	} {
		method, path, _ := strings.Cut(pattern, " ")
		s.handle(method+" "+consoleRoot+path, asOperator(serve))
	}
}

// asOperator checks the session's key on every request, so revoking the key ends the session on every node.
func asOperator(serve func(*session) error) func(*exchange) error {
	return func(x *exchange) error {
		var token string
		if cookie, err := x.r.Cookie(sessionCookie); err == nil {
			token = cookie.Value
		}
		c, err := x.admit(x.server.Service.SessionKey(token))
		if isTurnedAway(err) {
			if token != "" {
				x.frame.Problem = x.text("console.sessionEnded")
				x.setSession("")
			}
			form := signInForm{}
			if _, below, _ := strings.Cut(x.r.URL.RequestURI(), consoleRoot); x.r.Method == http.MethodGet {
				form.Then = below
			}
			return showSignIn(x, form)
		}
		if err != nil {
			return err
		}
		x.frame.Tabs, x.frame.SignOut, x.frame.Account = consoleTabs, x.frame.Base+"/sign-out", x.text("console.title")
		if err := x.guardForms(token); err != nil {
			return err
		}
		return serve(c)
	}
}

func (x *exchange) admit(key string) (c *session, err error) {
	x.frame.Base = x.server.Prefix + consoleRoot
	c = &session{exchange: x}
	if c.principal, err = x.server.Auth.Authenticate(x.ctx, key); err == nil {
		c.operator, err = x.server.Service.Operator(c.principal)
	}
	return c, err
}

func isTurnedAway(err error) bool {
	return webhook.KindOf(err) == webhook.KindUnauthenticated || webhook.KindOf(err) == webhook.KindForbidden
}

type signInForm struct {
	Then    string // the path below the console that was asked for
	Refused string
}

func showSignIn(x *exchange, form signInForm) error {
	x.frame.FormToken = formToken("")
	return renderStatus(x, http.StatusUnauthorized, "", "console_sign_in", form)
}

func signIn(x *exchange) error {
	if err := x.guardForms(""); err != nil {
		return err
	}
	key, form := strings.TrimSpace(x.r.PostForm.Get("key")), signInForm{Then: x.r.PostForm.Get("then")}
	if !consolePage.MatchString(form.Then) {
		form.Then = ""
	}
	c, err := x.admit(key)
	if isTurnedAway(err) {
		if form.Refused = x.text("console.unknownKey"); webhook.KindOf(err) == webhook.KindForbidden {
			form.Refused = x.text("console.notOperator")
		}
		return showSignIn(x, form)
	}
	if err != nil {
		return err
	}
	x.setSession(c.operator.StartSession(key))
	return x.redirect(form.Then, "")
}

func signOut(c *session) error {
	c.setSession("")
	return c.redirect("", "signedOut")
}

// setSession removes the cookie if the token is empty.
func (x *exchange) setSession(token string) {
	cookie := &http.Cookie{
		Name: sessionCookie, Value: token, Path: x.frame.Base, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: x.server.HTTPS || x.r.TLS != nil || strings.HasPrefix(x.r.Header.Get("X-Forwarded-Proto"), "https"),
	}
	if token == "" {
		cookie.MaxAge = -1
	}
	http.SetCookie(x.w, cookie)
}

func (c *session) page() service.PageRequest {
	return service.PageRequest{Cursor: c.query.Get("cursor")}
}

// consoleList is a page of rows.
type consoleList[T any] struct {
	Rows   []T
	Search string
	Next   string
}

func listOf[T any](c *session, rows []T, cursor string) consoleList[T] {
	return consoleList[T]{Rows: rows, Search: c.search(), Next: c.nextPage(cursor)}
}

func (c *session) search() string { return strings.TrimSpace(c.query.Get("q")) }
