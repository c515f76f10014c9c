package egress

import (
	"context"
	"fmt"
	"net/netip"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ulak-webhooks/ulak/internal/fakenet"
)

// slowResolver takes a second for each answer.
type slowResolver struct {
	fakenet.Network
	asked atomic.Int64
}

func (r *slowResolver) LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error) {
	r.asked.Add(1)
	time.Sleep(time.Second)
	return r.Network.LookupNetIP(ctx, network, host)
}

func TestLookUpGivesTheVerdictsOfSingleChecks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		urls := []string{
			"", "ftp://public.example", "https://10.1.2.3/", "http://localhost/", "https://unknown.example/", "https://silent-dns.example/",
			" HTTPS://Schön.example ",
		}
		for name := range testNames {
			urls = append(urls, "https://"+name+"/", "http://"+name+":6379/")
		}
		for _, allow := range [][]string{nil, {"10.0.0.0/8"}} {
			client := clientOn(&fakenet.Network{Names: testNames}, allow...)
			rules := client.LookUp(t.Context(), urls)
			for _, url := range urls {
				got, want := fmt.Sprint(rules.CheckURL(t.Context(), url, true)), fmt.Sprint(client.CheckURL(t.Context(), url, true))
				if got != want {
					t.Errorf("%q with %v allowed: %s, want %s", url, allow, got, want)
				}
			}
		}
	})
}

func TestLookUpAsksForEachNameOnceAndForFewAtATime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const names = 3 * lookupsAtOnce
		var urls []string
		for i := range names {
			urls = append(urls, fmt.Sprintf("https://h%d.example/a", i), fmt.Sprintf("http://H%d.example:8080/b", i))
		}
		resolver, began := &slowResolver{}, time.Now()
		rules := NewNetwork(Options{Resolver: resolver, Dial: resolver.Dial}).LookUp(t.Context(), urls)
		for _, url := range urls {
			if _, err := rules.CheckURL(t.Context(), url, false); err != nil {
				t.Fatal(err)
			}
		}
		if asked, took := resolver.asked.Load(), time.Since(began); asked != names || took != 3*time.Second {
			t.Errorf("%d lookups in %s, want %d in three rounds of a second", asked, took, names)
		}
	})
}
