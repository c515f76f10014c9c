//go:build unix

package brokers

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"
)

const natsSecret = "s3cr3t-of-nats"

func TestNATSLoginsInTheURLStayOutOfTheLog(t *testing.T) {
	t.Parallel()
	for user, b := range map[string]*natsBroker{
		"ulak:": startNATSWith(t, server.Options{Username: "ulak", Password: natsSecret + "/,"}, nats.UserInfo("ulak", natsSecret+"/,")),
		"":      startNATSWith(t, server.Options{Authorization: natsSecret + "/,"}, nats.Token(natsSecret+"/,")),
	} {
		node := b.startNode("--log-level=debug", "--nats-url="+b.URL(user+natsSecret+"-wrong@"))
		receiver := receiveBareData(t, node)
		awaitLogged(t, node, "Authorization Violation")
		node.Stop()

		node.Restart("--nats-url=" + b.URL(user+natsSecret+"%2F%2C@"))
		b.publish(numberedMessages(0, 1)...)
		b.expectOneEventEach(node, receiver, 1)
		b.Stop()
		awaitLogged(t, node, "fetch messages")
		node.Stop()

		node.Restart()
		awaitLogged(t, node, "no servers available")
		node.Stop()
		expectUnsaid(t, node.Output(), natsSecret)
	}
}

func TestNATSSettingsAreRefusedWithoutRepeatingASecret(t *testing.T) {
	t.Parallel()
	const good = "--nats-url=nats://ulak:" + natsSecret + "@127.0.0.1:1"
	for _, c := range []struct{ cause, flag string }{
		{"nats-url cannot be read", "--nats-url=nats://ulak:" + natsSecret + "%@127.0.0.1:1"},
		{"nats-url cannot be read", "--nats-url=nats://127.0.0.1:1/" + natsSecret + "@127.0.0.1:1"},
		{"nats-url cannot be read", "--nats-url=nats://127.0.0.1:1," + natsSecret + "@127.0.0.1:1"},
		{"nats-url cannot be read", "--nats-url=http://" + natsSecret + "@127.0.0.1:1"},
		{"nats-url is required", "--nats-url="},
		{"nats-stream is required", "--nats-stream="},
		{"a subject goes in nats-subject", "--nats-stream=events.>"},
		{"is not a subject", "--nats-subject=events..paid"},
		{"path of a .creds file", "--nats-credentials=" + natsSecret},
	} {
		expectUnsaid(t, expectServeRefuses(t, c.cause, good, "--nats-stream="+natsStream, c.flag), natsSecret)
	}
}

func TestNATSCredentialsFile(t *testing.T) {
	t.Parallel()
	must := func(text string, err error) string {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	newKey := func(kind nkeys.PrefixByte) (nkeys.KeyPair, string) {
		pair, err := nkeys.CreatePair(kind)
		must("", err)
		return pair, must(pair.PublicKey())
	}
	operator, operatorID := newKey(nkeys.PrefixByteOperator)
	account, accountID := newKey(nkeys.PrefixByteAccount)
	_, systemID := newKey(nkeys.PrefixByteAccount)
	user, userID := newKey(nkeys.PrefixByteUser)

	accounts, claims := &server.MemAccResolver{}, jwt.NewAccountClaims(accountID)
	claims.Limits.DiskStorage = jwt.NoLimit
	must("", accounts.Store(accountID, must(claims.Encode(operator))))
	must("", accounts.Store(systemID, must(jwt.NewAccountClaims(systemID).Encode(operator))))
	token := must(jwt.NewUserClaims(userID).Encode(account))
	seed, err := user.Seed()
	must("", err)
	credentials, err := jwt.FormatUserConfig(token, seed)
	must("", err)
	file := filepath.Join(t.TempDir(), "ulak.creds")
	must("", os.WriteFile(file, []byte(strings.ReplaceAll(string(credentials), "\n", "\r\n")), 0o600))

	b := startNATSWith(t, server.Options{TrustedKeys: []string{operatorID}, AccountResolver: accounts, SystemAccount: systemID},
		nats.UserCredentials(file))
	node := b.startNode("--log-level=debug", "--nats-credentials="+file)
	receiver := receiveBareData(t, node)
	b.publish(numberedMessages(0, 1)...)
	b.expectOneEventEach(node, receiver, 1)
	node.Stop()
	expectUnsaid(t, node.Output(), token, string(seed))
}
