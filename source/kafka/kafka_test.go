package kafka

import (
	"strings"
	"testing"
)

func TestCheckNamesTheSettingAtFault(t *testing.T) {
	brokers := []string{"a.example"}
	for want, options := range map[string]Options{
		"kafka-brokers: must":  {Topic: "events"},
		"kafka-brokers: names": {Brokers: []string{"PLAINTEXT://a.example"}, Topic: "events", TLS: true},
		"kafka-topic":          {Brokers: brokers},
		"kafka-ca":             {Brokers: brokers, Topic: "events", CAFile: t.TempDir()},
		"kafka-username":       {Brokers: brokers, Topic: "events", Password: "secret"},
		"kafka-password":       {Brokers: brokers, Topic: "events", Username: "me"},
		"kafka-mechanism":      {Brokers: brokers, Topic: "events", Username: "me", Password: "secret"},
		"kafka-tls":            {Brokers: brokers, Topic: "events", Mechanism: "plain", Username: "me", Password: "secret"},
	} {
		err := New(options).Check()
		if err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	inTheClear := Options{
		Brokers: []string{"SASL_PLAINTEXT://a.example"}, Topic: "events ", Mechanism: "PLAIN", Username: "me", Password: "x",
	}
	if err := New(inTheClear).Check(); err != nil {
		t.Error(err)
	}
}
