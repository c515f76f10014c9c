// Package seal encrypts the values that must not be readable from the store or its backups.
//
// A sealed value is a 12-byte random nonce, the AES-256-GCM ciphertext and the 16-byte tag.
package seal

import (
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"sync"
)

// Keyring seals with its first key and opens with any of them. It is safe for concurrent use.
type Keyring struct {
	mu   sync.RWMutex
	keys []key // replaced, never changed
}

// NewKeyring parses keys of 32 bytes in any base64 alphabet, padded or not. Its errors never contain a key.
func NewKeyring(keys []string) (*Keyring, error) {
	if len(keys) == 0 {
		return nil, errors.New("--encryption-key is missing; make one with: openssl rand -base64 32")
	}
	ring := &Keyring{}
	for i, text := range keys {
		parsed, err := parseKey(text)
		if err != nil {
			return nil, fmt.Errorf("--encryption-key %d of %d is not usable: %w; make one with: openssl rand -base64 32", i+1, len(keys), err)
		}
		if _, repeated := ring.find(parsed.id); !repeated {
			ring.keys = append(ring.keys, parsed)
		}
	}
	return ring, nil
}

// Promote makes a key the one that seals. The others go on opening.
func (k *Keyring) Promote(text string) error {
	first, err := parseKey(text)
	if err != nil {
		return err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.keys = append([]key{first}, slices.DeleteFunc(slices.Clone(k.keys), func(each key) bool { return each.id == first.id })...)
	return nil
}

func (k *Keyring) all() []key {
	k.mu.RLock()
	defer k.mu.RUnlock()
	return k.keys
}

// Seal encrypts plain so that it opens only with the same boundTo: a value copied to another row is useless there.
func (k *Keyring) Seal(plain, boundTo []byte) (keyID string, sealed []byte) {
	first := k.all()[0]
	return first.id, first.aead.Seal(nil, nil, plain, boundTo)
}

// Open decrypts what Seal returned.
func (k *Keyring) Open(keyID string, sealed, boundTo []byte) ([]byte, error) {
	found, ok := k.find(keyID)
	if !ok {
		return nil, fmt.Errorf("a value was sealed with the encryption key whose id is %q, and no --encryption-key has that id; add that key",
			keyID)
	}
	plain, err := found.aead.Open(nil, nil, sealed, boundTo)
	if err != nil {
		return nil, fmt.Errorf("a value sealed with encryption key %s is damaged or belongs to something else", keyID)
	}
	return plain, nil
}

// Digests returns an HMAC of a value under each key, the sealing key first. Without a key, one says nothing of the value.
func (k *Keyring) Digests(value []byte) [][]byte {
	var digests [][]byte
	for _, each := range k.all() {
		mac := hmac.New(sha256.New, each.forDigests)
		mac.Write(value)
		digests = append(digests, mac.Sum(nil))
	}
	return digests
}

// IDs returns the id of each key, the sealing key first. An id reveals nothing of its key.
func (k *Keyring) IDs() []string {
	keys := k.all()
	ids := make([]string, len(keys))
	for i, each := range keys {
		ids[i] = each.id
	}
	return ids
}

func (k *Keyring) find(id string) (key, bool) {
	for _, each := range k.all() {
		if each.id == id {
			return each, true
		}
	}
	return key{}, false
}
