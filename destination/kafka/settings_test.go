package kafka

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak/destination"
)

func TestCheckNamesTheFieldAtFault(t *testing.T) {
	for _, c := range []struct{ brokers, topic, tls, mechanism, username, password, want string }{
		{"a", " orders ", "", "", "", "", ""},
		{"PLAINTEXT://a", "orders", "False", "plain", "me", "secret", ""},
		{"a:b", "orders", "", "", "", "", "config.brokers"},
		{",", "orders", "", "", "", "", "config.brokers"},
		{"me@a", "orders", "", "", "", "", "config.brokers"},
		{"http://a", "orders", "", "", "", "", "config.brokers"},
		{"ssl://a plaintext://b", "orders", "", "", "", "", "config.brokers"},
		{"a", "two topics", "", "", "", "", "config.topic"},
		{"a", "orders", "no", "", "", "", "config.tls"},
		{"SASL_PLAINTEXT://a", "orders", "", "", "", "", "config.tls"},
		{"SASL_SSL://a", "orders", "false", "", "", "", "config.tls"},
		{"a", "orders", "", "", "me", "secret", "credentials.mechanism"},
		{"a", "orders", "", "PLAIN", "", "secret", "credentials.username"},
		{"a", "orders", "", "PLAIN", "me", "", "credentials.password"},
	} {
		err := New().Check(destination.Settings{
			Config:      map[string]string{"brokers": c.brokers, "topic": c.topic, "tls": c.tls},
			Credentials: map[string]string{"mechanism": c.mechanism, "username": c.username, "password": c.password},
		})
		var field string
		if problem, ok := errors.AsType[*destination.FieldError](err); ok {
			field = problem.Field
			if turkish()[problem.Problem] == "" {
				t.Errorf("%q has no Turkish", problem.Problem)
			}
		}
		if field != c.want || (err == nil) != (c.want == "") {
			t.Errorf("%+v gives %v", c, err)
		}
	}
}

func TestTLSIsTheDefault(t *testing.T) {
	got := new(kind).Locate(map[string]string{"brokers": "a.example, b.example:9093", "topic": "orders"})
	if got.Plaintext || got.Name != "orders" || !slices.Equal(got.Addresses, []string{"a.example:9092", "b.example:9093"}) {
		t.Errorf("the location is %+v", got)
	}
}

func TestThePermissionsCommandHoldsOnlyWellFormedValues(t *testing.T) {
	for value, want := range map[string][2]string{
		"orders":    {"'orders:9092'", "--topic 'orders'"},
		"'; ls '$x": {"BROKER", "--topic 'TOPIC'"},
	} {
		settings := destination.Settings{Config: map[string]string{"brokers": value, "topic": value}}
		text := new(kind).Permissions(t.Context(), destination.Endpoint{Settings: settings})[0].Text
		if !strings.Contains(text, want[0]) || !strings.HasSuffix(text, "--operation Write "+want[1]) {
			t.Errorf("%q gives %s", value, text)
		}
	}
}

func TestEveryTextIsTranslated(t *testing.T) {
	description := New().Describe()
	texts := []string{aclHelp}
	for _, field := range slices.Concat(description.Config, description.Credentials) {
		texts = append(texts, field.Label, field.Help)
	}
	for _, text := range texts {
		if description.Translations["tr"][text] == "" {
			t.Errorf("%q has no Turkish", text)
		}
	}
}
