package store_test

import (
	"strconv"
	"testing"

	"github.com/ulak-webhooks/ulak/internal/seal"
	"github.com/ulak-webhooks/ulak/internal/store"
)

func TestAfterARekeyOnlyTheNewKeyOpensTheStore(t *testing.T) {
	onKinds(t, func(t *testing.T, s *site) {
		n, old, fresh := s.start(), s.keys[0], seal.NewKey()
		e := n.addEndpoint("acme", "a")
		for i := range store.ResealStep {
			n.addEndpoint("t"+strconv.Itoa(i), "a")
		}
		s.keys = []string{fresh, old}
		n = n.restart()
		equal(t, "resealed", must(n.Rekey(n.ctx, ""))(t).Resealed, store.ResealStep+1)
		equal(t, "resealed by a repeat", must(n.Rekey(n.ctx, ""))(t).Resealed, 0)
		s.keys = []string{fresh}
		n = n.restart()
		equal(t, "endpoint", n.reread(e), e)
		n.stop()
		s.keys = []string{old}
		equal(t, "the old key is refused", errorOf(s.tryStart()) != nil, true)
	}, "sqlite", "postgres")
}

func TestRekeyKeepsTheOldKeyForWhatItCannotOpen(t *testing.T) {
	onKinds(t, func(t *testing.T, s *site) {
		n := s.start()
		n.addEndpoint("acme", "a")
		n.exec("UPDATE ulak.endpoints SET credentials = $1", []byte("damaged"))
		refused(t, errorOf(n.Rekey(n.ctx, "short")), "invalid_key")
		refused(t, errorOf(n.Rekey(n.ctx, seal.NewKey())), "rekey_incomplete")
		equal(t, "keys", n.count("sealing_keys"), 2)
	}, "sqlite")
}

func TestRekeyWaitsForEveryNodeToHaveTheKey(t *testing.T) {
	onClusters(t, func(t *testing.T, s *site) {
		behind := s.start()
		behind.addEndpoint("acme", "a")
		behind.join()
		s.keys = []string{seal.NewKey(), s.keys[0]}
		n := s.start()
		n.join()
		refused(t, errorOf(n.Rekey(n.ctx, "")), "nodes_disagree")
		refused(t, errorOf(n.Rekey(n.ctx, seal.NewKey())), "cluster_key")
		behind.stop()
		equal(t, "resealed", must(n.Rekey(n.ctx, ""))(t).Resealed, 1)
	})
}
