package egress

import (
	"net"
	"net/url"
	"regexp"
	"strings"
	"testing"
)

// cannedConn gives one answer, whatever is written to it.
type cannedConn struct {
	net.Conn
	answer *strings.Reader
}

func (c cannedConn) Read(into []byte) (int, error) { return c.answer.Read(into) }
func (cannedConn) Write(data []byte) (int, error)  { return len(data), nil }

// FuzzProxyAnswer wants a tunnel only after a success, and none of the proxy's own words in what a tenant is shown.
func FuzzProxyAnswer(f *testing.F) {
	f.Add("HTTP/1.1 200 Connection established\r\n\r\n")
	f.Add("HTTP/1.0 407 Who?\nProxy-Authenticate: Basic\n\n")
	f.Add("HTTP/1.1 403 <proxy.internal>\r\nTransfer-Encoding: chunked\r\n\r\n")
	success := regexp.MustCompile(`^HTTP/\d\.\d +2\d\d\s`)
	ourWords := regexp.MustCompile(`^the egress proxy (gave no valid answer|answered \d+( [A-Z][A-Za-z' -]+)?)[;:] [a-z -]+$`)
	f.Fuzz(func(t *testing.T, answer string) {
		conn := cannedConn{answer: strings.NewReader(answer)}
		err := proxy{url: &url.URL{}}.ask(conn, "192.0.2.1:443")
		if err == nil && !success.MatchString(answer) || err != nil && !ourWords.MatchString(err.Error()) {
			t.Errorf("got %v", err)
		}
		if read := len(answer) - conn.answer.Len(); read > maxProxyAnswer {
			t.Errorf("%d bytes were read", read)
		}
	})
}
