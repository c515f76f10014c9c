package egress

import (
	"errors"
	"maps"
	"strconv"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

func TestCheckHeadersTrimsAndKeepsSpelling(t *testing.T) {
	got, err := CheckHeaders(map[string]string{" x-API-key ": " a b\n", "X-Empty": ""}, nil)
	if want := map[string]string{"x-API-key": "a b", "X-Empty": ""}; err != nil || !maps.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestCheckHeadersRefuses(t *testing.T) {
	const secret = "hunter2"
	tooMany := map[string]string{}
	for i := range maxHeaders + 1 {
		tooMany["X-"+strconv.Itoa(i)] = secret
	}
	for code, cases := range map[string][]map[string]string{
		"invalid_header": {
			{"": secret}, {"Authorization: " + secret: ""}, {"Ü": secret}, {"X": secret + "\r\nHost: h"}, {"X": secret + "\x00"},
			{"X": secret + "\xff"}, {"X-Key": secret, "x-key ": secret},
		},
		"reserved_header": {
			{"HOST": secret}, {"content-type": secret}, {"Content-Length": secret}, {"Connection": secret}, {"TE": secret},
			{"Transfer-Encoding": secret}, {"Upgrade": secret}, {"Proxy-Authorization": secret}, {"Webhook-Id": secret},
		},
		"limit_exceeded": {tooMany, {"X": strings.Repeat(secret, 1200)}},
	} {
		for _, headers := range cases {
			_, err := CheckHeaders(headers, func(name string) bool { return name == "Webhook-Id" })
			refused, ok := errors.AsType[*webhook.Error](err)
			if !ok || refused.Code != code || refused.Field != "headers" || strings.Contains(refused.Detail, secret) {
				t.Errorf("%.30q gave %v, want %s", headers, err, code)
			}
		}
	}
}
