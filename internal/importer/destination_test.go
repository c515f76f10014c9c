package importer

import (
	"regexp"
	"slices"
	"testing"
)

func TestADestinationWithoutAnIDKeepsTheSameOneWhereverItsRowIs(t *testing.T) {
	const (
		orders   = `{"tenantId":"a","kind":"kafka","config":{"brokers":"b:1","topic":"orders"}}` + "\n"
		respelt  = `{"tenantId":"a","kind":"Kafka","config":{"topic": "orders", "brokers": "b:1"}}` + "\n"
		invoices = `{"tenantId":"a","kind":"kafka","config":{"brokers":"b:1","topic":"invoices"}}` + "\n"
	)
	ids := func(text string) []string {
		return regexp.MustCompile(`ep_\w+`).FindAllString(outcome(text, Options{}), -1)
	}
	first, second := ids(orders+invoices), ids(invoices+respelt)
	slices.Reverse(second)
	if len(first) != 2 || first[0] == first[1] || !slices.Equal(first, second) {
		t.Errorf("the ids were %q, and then %q", first, second)
	}
}
