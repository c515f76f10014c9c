package portal_test

import (
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/internal/apitest"
)

func TestMain(m *testing.M) { os.Exit(apitest.Main(m)) }

// visitor asks for pages without running their scripts, and follows no redirect.
type visitor struct {
	tb     testing.TB
	web    *http.Client
	header http.Header
}

// newVisitor keeps no cookies, and sends headers given as a name and a value each.
func newVisitor(tb testing.TB, headers ...string) visitor {
	v := visitor{
		tb, &http.Client{Timeout: 30 * time.Second, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
		http.Header{},
	}
	return v.with(headers...)
}

func (v visitor) with(headers ...string) visitor {
	v.header = v.header.Clone()
	for i := 0; i < len(headers); i += 2 {
		v.header.Set(headers[i], headers[i+1])
	}
	return v
}

// signIn returns a visitor with a session of the console.
func signIn(tb testing.TB, console, key string) visitor {
	tb.Helper()
	v := newVisitor(tb)
	v.web.Jar, _ = cookiejar.New(nil) // it never fails
	v.post(console+"/sign-in", v.get(console).form("key", key)).want(http.StatusSeeOther)
	return v
}

type page struct {
	tb     testing.TB
	asked  string
	status int
	header http.Header
	body   string
}

func (v visitor) get(address string) page {
	v.tb.Helper()
	return v.do(http.MethodGet, address, "")
}

func (v visitor) post(address string, form url.Values) page {
	v.tb.Helper()
	return v.with("Content-Type", "application/x-www-form-urlencoded").do(http.MethodPost, address, form.Encode())
}

func (v visitor) do(method, address, body string) page {
	v.tb.Helper()
	request, err := http.NewRequestWithContext(v.tb.Context(), method, address, strings.NewReader(body))
	if err != nil {
		v.tb.Fatal(err)
	}
	request.Header = v.header.Clone()
	response, err := v.web.Do(request)
	if err != nil {
		v.tb.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		v.tb.Fatal(err)
	}
	return page{v.tb, method + " " + address, response.StatusCode, response.Header, string(text)}
}

func (p page) want(status int, texts ...string) page {
	p.tb.Helper()
	if p.status != status {
		p.tb.Fatalf("%s: %d, want %d\n%s", p.asked, p.status, status, p.body)
	}
	for _, text := range texts {
		if !strings.Contains(html.UnescapeString(p.body), text) {
			p.tb.Fatalf("%s does not say %q\n%s", p.asked, text, p.body)
		}
	}
	return p
}

func (p page) wantNot(texts ...string) page {
	p.tb.Helper()
	for _, text := range texts {
		if strings.Contains(html.UnescapeString(p.body), text) {
			p.tb.Errorf("%s says %q", p.asked, text)
		}
	}
	return p
}

// find returns the first group of each match.
func (p page) find(pattern string) (found []string) {
	p.tb.Helper()
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(p.body, -1) {
		found = append(found, html.UnescapeString(match[1]))
	}
	if found == nil {
		p.tb.Fatalf("%s has no %s\n%s", p.asked, pattern, p.body)
	}
	return found
}

// form returns the page's form token, and fields given as a name and a value each.
func (p page) form(fields ...string) url.Values {
	p.tb.Helper()
	form := url.Values{"csrf": p.find(`name="csrf" value="([^"]+)"`)[:1]}
	for i := 0; i < len(fields); i += 2 {
		form.Add(fields[i], fields[i+1])
	}
	return form
}

func newLink(c apitest.Client, body string) string {
	return c.Post("T/portal-links", body).Want(http.StatusCreated, "").Text("url")
}
