package settings

import (
	"strings"
	"testing"
)

func TestAnyOneSettingOfABrokerIsRefusedForWhatItLacks(t *testing.T) {
	if o, err := (sources{}).load(t); err != nil || len(o.Sources) > 0 {
		t.Fatalf("with no setting there are sources, or the error %v", err)
	}
	for _, s := range Defaults().settings() {
		broker, _, _ := strings.Cut(s.name, "-")
		if broker != "sqs" && broker != "kafka" && broker != "rabbitmq" {
			continue
		}
		value := "s3cr3t"
		switch s.name {
		case "kafka-tls":
			value = "true"
		case "kafka-brokers":
			value = "127.0.0.1:9092"
		}
		o, err := sources{flags: []string{"--" + s.name + "=" + value}}.load(t)
		if err != nil || len(o.Sources) != 1 {
			t.Fatalf("--%s makes no source, or the error %v", s.name, err)
		}
		err = o.Sources[0].Check()
		if err == nil || !strings.HasPrefix(err.Error(), broker+"-") || strings.Contains(err.Error(), "s3cr3t") {
			t.Errorf("--%s alone gives %v", s.name, err)
		}
	}
}
