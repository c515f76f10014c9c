package nats

import (
	"net/url"
	"strings"
	"testing"
)

// FuzzNATSServers takes the text as a list of servers, and then as a password in one. No part of a password may become a
// host, since hosts are logged.
func FuzzNATSServers(f *testing.F) {
	f.Add("a.example:4222, tls://b.example,")
	f.Add("p,a/s?s#@")
	f.Fuzz(func(t *testing.T, text string) {
		escaped := "nats://u:p" + url.QueryEscape(text) + "@a.example,tls://b.example"
		if !areServers(escaped) {
			t.Errorf("%s is refused", escaped)
		}
		if strings.Contains(text, "://") || strings.Contains(text, "@") {
			return // it could be a list in its own right
		}
		typed := "nats://u:" + text + "@a.example"
		if !areServers(typed) {
			return
		}
		for server := range strings.SplitSeq(typed, ",") {
			if parsed, err := url.Parse(server); err != nil || parsed.Host != "a.example" {
				t.Errorf("%s is accepted, and names the server %s", typed, server)
			}
		}
	})
}
