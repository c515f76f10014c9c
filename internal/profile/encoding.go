package profile

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"strings"
)

// encoding writes bytes as text. It reads either letter case of hex, and base64 with or without padding.
type encoding struct {
	name   string
	upper  bool // it writes hex in upper case
	append func(out, raw []byte) []byte
	decode func(encoded string) ([]byte, error)
}

var encodings = map[string]encoding{
	"hex":       {"hex", false, hex.AppendEncode, hex.DecodeString},
	"hex-upper": {"hex", true, appendUpperHex, hex.DecodeString},
	"base64":    {"base64", false, base64.StdEncoding.AppendEncode, ignoringPadding(base64.RawStdEncoding)},
	"base64url": {"base64url", false, base64.RawURLEncoding.AppendEncode, ignoringPadding(base64.RawURLEncoding)},
}

func appendUpperHex(out, raw []byte) []byte {
	return append(out, bytes.ToUpper(hex.AppendEncode(nil, raw))...)
}

func ignoringPadding(unpadded *base64.Encoding) func(string) ([]byte, error) {
	return func(encoded string) ([]byte, error) { return unpadded.DecodeString(strings.TrimRight(encoded, "=")) }
}
