package dispatch_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"sync/atomic"

	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

var errInjected = webhook.Unavailable(errors.New("injected fault"))

// odds gives the chance of each kind of fault.
type odds struct {
	read, write float64
	lostAnswer  float64 // the commit happens, and reports an error
}

type faults struct {
	injected atomic.Int64
	calls    atomic.Int64

	mu   sync.Mutex
	odds odds
	dice *rand.Rand
}

func (f *faults) set(o odds) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.odds = o
	if f.dice == nil {
		f.dice = rand.New(rand.NewPCG(1, 1))
	}
}

func (f *faults) strikes(chance *float64) bool {
	f.calls.Add(1)
	f.mu.Lock()
	defer f.mu.Unlock()
	if *chance == 0 || f.dice.Float64() >= *chance {
		return false
	}
	f.injected.Add(1)
	return true
}

type faultyDatabase struct {
	store.Database
	faults *faults
}

func (db faultyDatabase) Query(ctx context.Context, sql string, args ...any) (store.Rows, error) {
	if db.faults.strikes(&db.faults.odds.read) {
		return nil, errInjected
	}
	return db.Database.Query(ctx, sql, args...)
}

func (db faultyDatabase) Begin(ctx context.Context, intent *store.Intent) (store.Tx, *store.Facts, error) {
	tx, facts, err := db.Database.Begin(ctx, intent)
	return faultyTx{tx, db.faults}, facts, err
}

type faultyTx struct {
	store.Tx
	faults *faults
}

func (tx faultyTx) Commit(ctx context.Context, changes *store.Changes) ([]webhook.Key, error) {
	if tx.faults.strikes(&tx.faults.odds.write) {
		return nil, errInjected
	}
	taken, err := tx.Tx.Commit(ctx, changes)
	if err == nil && tx.faults.strikes(&tx.faults.odds.lostAnswer) {
		return nil, errInjected
	}
	return taken, err
}
