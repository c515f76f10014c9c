package settings

import (
	"errors"
	"maps"
	"math/big"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/broker/kafka"
	"github.com/ulak-webhooks/ulak/internal/broker/rabbitmq"
	"github.com/ulak-webhooks/ulak/internal/egress"
	"github.com/ulak-webhooks/ulak/internal/mail"
	"github.com/ulak-webhooks/ulak/internal/pgurl"
)

// password stands in seeds where a secret would. No error may repeat it.
const password = "hunter2hunter2"

// FuzzSettings reads sizes, the config file and servers' URLs. The first argument chooses which.
func FuzzSettings(f *testing.F) {
	known := Defaults().settings()
	parsers := []struct {
		check func(t *testing.T, text string)
		seeds []string
	}{
		{checkSize, []string{"64 KiB", "1000", "2147483647gb"}},
		{func(t *testing.T, text string) { checkConfigFile(t, text, known) }, []string{
			"Max_In_Flight = 5\ndestination = ['sqs', \"s3\"]\n[profiles.a]\nb = 1\n",
			"admin-key = “" + password + "”\r\n",
		}},
		{checkDatabaseURL, []string{
			"'postgresql+psycopg://u:" + password + "@db.example:5432/app?ssl=true&schema=public&hostaddr=127.0.0.1'",
			"host=db.example password='" + password + "' ssl_min_protocol_version=TLSv1.3",
		}},
		{checkServerURLs, []string{"smtps://u:" + password + "@mail.example/", "amqps://u:" + password + "@[::1]:5671/%2F", "a:p@ss/#? %"}},
		{checkBrokerList, []string{`"SASL_SSL://A.example:9093/"; [::1] b.example,b.example:09092`, "u:" + password + "@a.example"}},
	}
	for i, parser := range parsers {
		for _, seed := range parser.seeds {
			f.Add(uint8(i), seed)
		}
	}
	f.Fuzz(func(t *testing.T, choice uint8, text string) { parsers[int(choice)%len(parsers)].check(t, text) })
}

func wantNoPassword(t *testing.T, err error) {
	t.Helper()
	if err != nil && strings.Contains(err.Error(), password) {
		t.Errorf("the error repeats the password: %v", err)
	}
}

func checkSize(t *testing.T, text string) {
	got, err := parseSize(text)
	if err != nil {
		return
	}
	amount, _ := new(big.Int).SetString(strings.TrimSpace(strings.TrimRightFunc(text, unicode.IsLetter)), 10)
	unit, rest := new(big.Int).QuoRem(big.NewInt(int64(got)), amount, new(big.Int))
	if rest.Sign() != 0 || !slices.Contains([]int64{1, 1e3, 1e6, 1e9, 1 << 10, 1 << 20, 1 << 30}, unit.Int64()) {
		t.Errorf("%d is not %s of any unit", got, amount)
	}
	if again, err := parseSize(FormatSize(got)); err != nil || again != got {
		t.Errorf("%d reads back as %d, %v", got, again, err)
	}
}

// checkConfigFile wants the same entries from the file as from a clean copy of it.
func checkConfigFile(t *testing.T, text string, known []setting) {
	entries, err := parseConfig([]byte(text), known)
	if err != nil {
		if !strings.HasPrefix(err.Error(), "unknown key") {
			wantNoPassword(t, err)
		}
		return
	}
	clean := map[string]any{}
	for name, entry := range entries {
		clean[name] = entry.items
		if len(entry.items) == 1 {
			clean[name] = entry.items[0]
		}
	}
	written, _ := toml.Marshal(clean)
	again, err := parseConfig(written, known)
	for name, entry := range entries {
		if err != nil || !slices.Equal(again[name].items, entry.items) {
			t.Errorf("%s was %q, and reads back as %q, %v", name, entry.items, again[name].items, err)
		}
	}
}

// namesFile finds the parameters that make the driver read a file, and escapes, which could hide them.
var namesFile = regexp.MustCompile(`(?i)cert|key|file|service|%`)

func checkDatabaseURL(t *testing.T, text string) {
	if !namesFile.MatchString(text) {
		_, err := pgurl.Parse(text)
		wantNoPassword(t, err)
	}
	if text == "" || strings.Contains(text, "\x00") {
		return
	}
	address := "postgres://" + url.UserPassword("u", text).String() + "@db.example/app?ssl=true"
	config, err := pgurl.Parse(address)
	if err != nil {
		t.Fatalf("%s: %v", address, err)
	}
	if got := config.ConnConfig; got.Password != text || got.Host != "db.example" || got.TLSConfig == nil || len(got.Fallbacks) > 0 {
		t.Errorf("%s gave the password %q at %s, with TLS %v", address, got.Password, got.Host, got.TLSConfig != nil)
	}
}

// checkServerURLs takes the text as a whole URL, and then as the password in one.
func checkServerURLs(t *testing.T, text string) {
	_, mailErr := mail.NewServer(text, "a@example.com")
	_, proxyErr := egress.ParseProxy(text)
	_, rabbitErr := rabbitmq.ParseURL(text)
	wantNoPassword(t, errors.Join(mailErr, proxyErr, rabbitErr))

	login := url.UserPassword("u", "p"+text).String()
	if server, err := mail.NewServer("smtp://"+login+"@localhost", "a@example.com"); err != nil || !server.IsLoopback() {
		t.Errorf("the mail server for %s is %v, %v", login, server, err)
	}
	if proxy, err := egress.ParseProxy("http://" + login + "@localhost"); err != nil || proxy.User.String() != login {
		t.Errorf("the proxy for %s is %v, %v", login, proxy, err)
	}
	if broker, err := rabbitmq.ParseURL("amqp://" + login + "@localhost"); err != nil || broker.User.String() != login {
		t.Errorf("the broker for %s is %v, %v", login, broker, err)
	}
}

func checkBrokerList(t *testing.T, text string) {
	got, err := kafka.ParseBrokers(text)
	wantNoPassword(t, err)
	if err != nil {
		return
	}
	if again, err := kafka.ParseBrokers(strings.Join(got.Addresses, ",")); err != nil || !slices.Equal(again.Addresses, got.Addresses) {
		t.Errorf("%q reads back as %q, %v", got.Addresses, again.Addresses, err)
	}
}

// FuzzDestinationConfig puts the text in one field of a built-in kind's example. What a kind accepts must have addresses
// that the guard can judge, and what it refuses must name a field.
func FuzzDestinationConfig(f *testing.F) {
	type place struct {
		kind    destination.Kind
		example destination.Settings
		field   string
	}
	examples := map[string]map[string]string{
		"kafka":    nil,
		"rabbitmq": {"username": "u", "password": password},
	}
	var places []place
	for _, kind := range builtInKinds() {
		description := kind.Describe()
		credentials, listed := examples[description.Name]
		if !listed {
			credentials = map[string]string{"accessKeyId": "AKIAEXAMPLEEXAMPLE00", "secretAccessKey": password}
		}
		example := destination.Settings{Config: map[string]string{}, Credentials: credentials}
		for _, field := range description.Config {
			example.Config[field.Name] = field.Example
			f.Add(uint8(len(places)), field.Example)
			if field.Address || field.Name == "bucket" || field.Name == "eventBus" {
				f.Add(uint8(len(places)), "http://[::1]:9000/111122223333/events")
				f.Add(uint8(len(places)), "arn:aws:sqs:eu-central-1:111122223333:events.fifo")
			}
			places = append(places, place{kind, example, field.Name})
		}
		if err := kind.Check(example); err != nil {
			f.Fatalf("%s refuses its own example: %v", description.Name, err)
		}
	}
	f.Fuzz(func(t *testing.T, choice uint8, text string) {
		if !utf8.ValidString(text) {
			return // JSON cannot carry it
		}
		at := places[int(choice)%len(places)]
		given := destination.Settings{Config: maps.Clone(at.example.Config), Credentials: at.example.Credentials}
		given.Config[at.field] = text
		if err := at.kind.Check(given); err != nil {
			if _, namesField := errors.AsType[*destination.FieldError](err); !namesField {
				t.Errorf("the refusal of %s names no field: %v", at.field, err)
			}
			return
		}
		locator, _ := at.kind.(destination.Locator)
		location := locator.Locate(given.Config)
		if len(location.Addresses) == 0 || location.Name == "" {
			t.Errorf("%s gave %+v", at.field, location)
		}
		for _, address := range location.Addresses {
			host, port, _ := net.SplitHostPort(address)
			if number, err := strconv.ParseUint(port, 10, 16); host == "" || err != nil || number == 0 {
				t.Errorf("%s gave the address %q", at.field, address)
			}
		}
	})
}
