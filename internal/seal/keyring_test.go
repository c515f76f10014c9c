package seal

import (
	"bytes"
	"encoding/hex"
	"slices"
	"strings"
	"testing"
)

// The vector was made with OpenSSL. Stores hold values in this format, so it must keep opening.
const (
	vectorKey    = "4OHi4+Tl5ufo6err7O3u7/Dx8vP09fb3+Pn6+/z9/v8="
	vectorKeyID  = "04f80958774e"
	vectorSealed = "000102030405060708090a0b4fade465b48e34985c3817b9f9077a954890e73b5190a12999f1b83bc1"
)

func keyring(t *testing.T, keys ...string) *Keyring {
	t.Helper()
	ring, err := NewKeyring(keys)
	if err != nil {
		t.Fatal(err)
	}
	return ring
}

func TestStoredFormatOpensWithEverySpellingOfTheKey(t *testing.T) {
	sealed, _ := hex.DecodeString(vectorSealed)
	urlSafe := strings.NewReplacer("+", "-", "/", "_").Replace(vectorKey)
	for _, key := range []string{
		vectorKey, " \t" + vectorKey + "\r\n", strings.TrimSuffix(vectorKey, "="), urlSafe, strings.TrimSuffix(urlSafe, "="),
	} {
		plain, err := keyring(t, key).Open(vectorKeyID, sealed, []byte("acme/endpoint-1"))
		if err != nil || string(plain) != "whsec_example" {
			t.Errorf("key %q opened %q, %v", key, plain, err)
		}
	}
}

func TestFirstKeySealsAndAllOpen(t *testing.T) {
	older, newer, owner := NewKey(), NewKey(), []byte("owner")
	olderID, sealed := keyring(t, older).Seal([]byte("secret"), owner)

	rotated := keyring(t, newer, older, newer)
	if plain, err := rotated.Open(olderID, sealed, owner); err != nil || string(plain) != "secret" {
		t.Errorf("opened %q, %v", plain, err)
	}
	newerID, _ := rotated.Seal(nil, owner)
	if ids := rotated.IDs(); !slices.Equal(ids, []string{newerID, olderID}) {
		t.Errorf("IDs = %v, want %s then %s", ids, newerID, olderID)
	}
	if _, err := keyring(t, newer).Open(olderID, sealed, owner); err == nil || !strings.Contains(err.Error(), olderID) {
		t.Errorf("without the older key: %v, want an error that names its id", err)
	}
}

func TestOpenRefusesAnyChange(t *testing.T) {
	ring, owner := keyring(t, NewKey()), []byte("owner")
	id, sealed := ring.Seal([]byte("secret"), owner)
	if _, err := ring.Open(id, sealed, []byte("other")); err == nil {
		t.Error("opened for another owner")
	}
	for i := range sealed {
		changed := bytes.Clone(sealed)
		changed[i] ^= 1
		if _, err := ring.Open(id, changed, owner); err == nil {
			t.Errorf("opened with byte %d changed", i)
		}
		if _, err := ring.Open(id, sealed[:i], owner); err == nil {
			t.Errorf("opened when cut to %d bytes", i)
		}
	}
}

func TestEqualValuesSealDifferently(t *testing.T) {
	ring := keyring(t, NewKey())
	_, first := ring.Seal([]byte("secret"), nil)
	_, second := ring.Seal([]byte("secret"), nil)
	if bytes.Equal(first, second) {
		t.Errorf("both are %x", first)
	}
}

func TestBadKeysAreNamedButNotShown(t *testing.T) {
	if _, err := NewKeyring(nil); err == nil {
		t.Error("accepted no keys")
	}
	for key, want := range map[string]string{
		"not base64 at all!":     "not base64",
		vectorKey[:32]:           "24 bytes",
		strings.Repeat("ab", 32): "48 bytes",
		"\n":                     "0 bytes",
	} {
		_, err := NewKeyring([]string{NewKey(), key})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "--encryption-key 2") ||
			strings.Contains(err.Error(), key) {
			t.Errorf("key %q: %v, want %q", key, err, want)
		}
	}
}
