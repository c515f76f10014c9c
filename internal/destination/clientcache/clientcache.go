// Package clientcache keeps the clients of a destination kind: one for each endpoint and its settings, a bounded number,
// and none for long once it is idle.
package clientcache

import (
	"container/list"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/ulak-webhooks/ulak/destination"
)

const (
	// mostIdle bounds the clients that nobody is using. Those in use are bounded by the node's attempts in flight.
	mostIdle = 256
	// longestIdle is also how long a client outlives a change or the deletion of its endpoint.
	longestIdle = 30 * time.Second
)

// ErrClosed is what Use returns after Close.
var ErrClosed = errors.New("the destination kind is closed")

// Key stands for an endpoint with its settings. Tenants never share a client.
type Key [sha256.Size]byte

// KeyOf returns the key of an endpoint.
func KeyOf(endpoint destination.Endpoint) Key {
	// Maps are printed in the order of their keys.
	return sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", endpoint.TenantID, endpoint.ID, endpoint.ExternalID, endpoint.Settings))
}

// Cache holds clients. It is safe for concurrent use, and starts no goroutine.
type Cache[Client any] struct {
	closeClient func(Client)

	mu      sync.Mutex
	entries map[Key]*entry[Client]
	idle    list.List // of *entry[Client], the longest idle first
	sweeper *time.Timer
	closed  bool
	closing sync.WaitGroup
}

type entry[Client any] struct {
	key       Key
	client    Client
	users     int
	idleSince time.Time
	inIdle    *list.Element
}

// New returns an empty Cache. closeClient is called once for each client, in a goroutine of its own, and must return
// even if the other side hangs.
func New[Client any](closeClient func(Client)) *Cache[Client] {
	return &Cache[Client]{closeClient: closeClient, entries: map[Key]*entry[Client]{}}
}

// Use returns the client for a key, and keeps it open until release is called. newClient makes one that is missing. It
// must not block or connect.
func (c *Cache[Client]) Use(key Key, newClient func() Client) (client Client, release func(), err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return client, nil, ErrClosed
	}
	e := c.entries[key]
	if e == nil {
		e = &entry[Client]{key: key, client: newClient()}
		c.entries[key] = e
	}
	if e.inIdle != nil {
		c.idle.Remove(e.inIdle)
		e.inIdle = nil
	}
	e.users++
	return e.client, func() { c.release(e) }, nil
}

func (c *Cache[Client]) release(e *entry[Client]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e.users--
	if e.users > 0 || c.closed {
		return
	}
	e.idleSince = time.Now()
	e.inIdle = c.idle.PushBack(e)
	if c.idle.Len() > mostIdle {
		c.drop(c.longestIdle())
	}
	if c.sweeper == nil {
		c.sweeper = time.AfterFunc(longestIdle, c.sweep)
	}
}

// longestIdle returns nil if every client is in use.
func (c *Cache[Client]) longestIdle() *entry[Client] {
	if c.idle.Len() == 0 {
		return nil
	}
	e, _ := c.idle.Front().Value.(*entry[Client])
	return e
}

func (c *Cache[Client]) sweep() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sweeper = nil
	for e := c.longestIdle(); e != nil; e = c.longestIdle() {
		if left := longestIdle - time.Since(e.idleSince); left > 0 {
			c.sweeper = time.AfterFunc(left, c.sweep)
			return
		}
		c.drop(e)
	}
}

func (c *Cache[Client]) drop(e *entry[Client]) {
	if e.inIdle != nil {
		c.idle.Remove(e.inIdle)
	}
	delete(c.entries, e.key)
	c.closing.Go(func() { c.closeClient(e.client) })
}

// Close closes every client, also those in use, and waits for that.
func (c *Cache[Client]) Close() {
	c.mu.Lock()
	c.closed = true
	if c.sweeper != nil {
		c.sweeper.Stop()
	}
	for _, e := range c.entries {
		c.drop(e)
	}
	c.mu.Unlock()
	c.closing.Wait()
}
