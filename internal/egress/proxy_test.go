package egress

import (
	"strings"
	"testing"
)

func TestParseProxyRefusesWithoutRepeating(t *testing.T) {
	for _, text := range []string{
		"socks5://u:hunter2@p:1080", "http://u:hunter2@", "http://u:hunter2@p:99999", "http://u:hunter2@p/path", "http://u:hunter2#@p",
	} {
		if _, err := ParseProxy(text); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", text, err)
		}
	}
}
