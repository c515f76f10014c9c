package source

import (
	"slices"
	"testing"
)

func TestAMessageCarriesChannels(t *testing.T) {
	offer := Decode([]byte(`{"tenantId":"acme","type":"a","data":1,"channels":["eu","us"]}`))
	if offer.Refusal != nil || !slices.Equal(offer.Event.Channels, []string{"eu", "us"}) {
		t.Fatalf("channels %q, refusal %v", offer.Event.Channels, offer.Refusal)
	}
}
