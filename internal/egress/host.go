package egress

import (
	"encoding/binary"
	"net/netip"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

const (
	maxNameLength  = 253
	maxLabelLength = 63
)

// Like browsers, this takes the underscores and hyphens that real host names have and the strict rules refuse.
var punycode = idna.New(idna.MapForLookup(), idna.BidiRule(), idna.StrictDomainName(false), idna.CheckHyphens(false))

// host is a name or an address, in its one normal spelling.
type host struct {
	name string     // lower-case ASCII; an IPv6 address has no brackets
	addr netip.Addr // valid if the name is an address
}

// parseHost normalises before anything is judged, so that ①②⑦。0。0。1 and 0x7f.1 are both seen as 127.0.0.1.
func parseHost(text string) (host, bool) {
	if strings.Contains(text, ":") {
		addr, err := netip.ParseAddr(text)
		return host{name: addr.String(), addr: addr}, err == nil && addr.Zone() == ""
	}
	name, ok := toASCII(text)
	if !ok || !isHostName(name) {
		return host{}, false
	}
	undotted := strings.TrimSuffix(name, ".")
	if !isNumeral(undotted[strings.LastIndexByte(undotted, '.')+1:]) {
		return host{name: name}, true
	}
	if addr, err := netip.ParseAddr(undotted); err == nil {
		return host{name: undotted, addr: addr}, true
	}
	addr, ok := parseLooseIPv4(undotted)
	return host{name: addr.String(), addr: addr}, ok
}

func toASCII(name string) (string, bool) {
	if !isASCII(name) {
		mapped, err := punycode.ToASCII(name)
		return mapped, err == nil
	}
	return strings.ToLower(name), true
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

func isHostName(name string) bool {
	name = strings.TrimSuffix(name, ".")
	for label := range strings.SplitSeq(name, ".") {
		if label == "" || len(label) > maxLabelLength || !consistsOf(label, "abcdefghijklmnopqrstuvwxyz0123456789-_") {
			return false
		}
	}
	return len(name) <= maxNameLength
}

func isNumeral(label string) bool {
	if digits, isHex := strings.CutPrefix(label, "0x"); isHex {
		return consistsOf(digits, "0123456789abcdef")
	}
	return consistsOf(label, "0123456789")
}

func consistsOf(text, alphabet string) bool { return strings.TrimLeft(text, alphabet) == "" }

// parseLooseIPv4 reads what inet_aton does: one to four decimal, octal or hex numbers, of which the last fills the
// bytes that are left.
func parseLooseIPv4(name string) (netip.Addr, bool) {
	parts := strings.Split(name, ".")
	if len(parts) > 4 {
		return netip.Addr{}, false
	}
	var value uint64
	for i, part := range parts {
		bits := 8
		if i == len(parts)-1 {
			bits = 32 - 8*i
		}
		number, err := parseNumeral(part, bits)
		if err != nil {
			return netip.Addr{}, false
		}
		value = value<<bits | number
	}
	return netip.AddrFrom4([4]byte(binary.BigEndian.AppendUint64(nil, value)[4:])), true
}

func parseNumeral(numeral string, bits int) (uint64, error) {
	if digits, isHex := strings.CutPrefix(numeral, "0x"); isHex {
		return strconv.ParseUint("0"+digits, 16, bits)
	}
	if strings.HasPrefix(numeral, "0") {
		return strconv.ParseUint(numeral, 8, bits)
	}
	return strconv.ParseUint(numeral, 10, bits)
}

func (h host) isLocalhost() bool { return h.isUnder("localhost") }

func (h host) isLocal() bool { return h.isLocalhost() || h.isUnder("local") || h.isUnder("internal") }

func (h host) isUnder(topLevel string) bool {
	name := strings.TrimSuffix(h.name, ".")
	return name[strings.LastIndexByte(name, '.')+1:] == topLevel
}
