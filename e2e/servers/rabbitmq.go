package servers

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	amqp "github.com/rabbitmq/amqp091-go"
)

// The users of a RabbitMQ, who share one password. A client certificate logs in as RabbitMQAdmin.
const (
	RabbitMQAdmin    = "all-rights" // in the vhost / alone
	RabbitMQWriter   = "only-writes"
	RabbitMQReader   = "only-reads"
	RabbitMQNewcomer = "no-rights"
	RabbitMQPassword = "p@ss/w0rd#of the tests"
)

// RabbitMQLargestMessage is the broker's max_message_size.
const RabbitMQLargestMessage = 1 << 20

// RabbitMQWriter may write only to exchanges whose names start with "open", and to amq.topic with such routing keys.
const rabbitMQDefinitions = `{
	"vhosts": [{"name": "/"}],
	"users": [
		{"name": %[1]q, "password": %[5]q, "tags": ""},
		{"name": %[2]q, "password": %[5]q, "tags": ""},
		{"name": %[3]q, "password": %[5]q, "tags": ""},
		{"name": %[4]q, "password": %[5]q, "tags": ""}
	],
	"permissions": [
		{"user": %[1]q, "vhost": "/", "configure": ".*", "write": ".*", "read": ".*"},
		{"user": %[2]q, "vhost": "/", "configure": "^$", "write": "^(open|amq.topic)", "read": "^$"},
		{"user": %[3]q, "vhost": "/", "configure": "^$", "write": "^$", "read": ".*"}
	],
	"topic_permissions": [{"user": %[2]q, "vhost": "/", "exchange": "amq.topic", "write": "^open", "read": "^$"}]
}`

// The settings are Erlang terms, which start sooner than rabbitmq.conf does.
const rabbitMQConfig = `[{rabbit, [
	{tcp_listeners, [{"127.0.0.1", %d}]},
	{ssl_listeners, [{"127.0.0.1", %d}]},
	{ssl_options, [{cacertfile, %q}, {certfile, %q}, {keyfile, %q}, {verify, verify_peer}, {fail_if_no_peer_cert, false}]},
	{auth_mechanisms, ['PLAIN', 'EXTERNAL']},
	{ssl_cert_login_from, common_name},
	{max_message_size, %d},
	{vm_memory_calculation_strategy, erlang},
	{load_definitions, %q}
]}].`

// RabbitMQ is one node, with an epmd of its own.
type RabbitMQ struct {
	// Address and TLSAddress are each a host:port.
	Address, TLSAddress string
	// Certificates has signed the server's, which is for 127.0.0.1 and rabbit.example.
	Certificates RabbitMQCertificates

	node             Process
	home             string // of RabbitMQ's own files
	distributionPort int
}

var sharedRabbitMQ Shared[*RabbitMQ]

// SharedRabbitMQ returns the broker of the tests that do not stop it.
func SharedRabbitMQ(tb testing.TB) *RabbitMQ { return sharedRabbitMQ.Get(tb, StartRabbitMQ) }

// StartRabbitMQ starts a broker that lasts as long as the test.
func StartRabbitMQ(tb testing.TB) *RabbitMQ {
	tb.Helper()
	home := rabbitMQHome(tb)
	plugins := filepath.Join(home, "plugins")
	dir := tb.TempDir()
	port, tlsPort, epmdPort, distributionPort := FreePort(tb), FreePort(tb), FreePort(tb), FreePort(tb)
	r := &RabbitMQ{
		Address: Address(port), TLSAddress: Address(tlsPort), Certificates: newRabbitMQCertificates(tb, dir),
		home: home, distributionPort: distributionPort,
	}
	definitions := writeFile(tb, dir, "definitions.json",
		fmt.Sprintf(rabbitMQDefinitions, RabbitMQAdmin, RabbitMQWriter, RabbitMQReader, RabbitMQNewcomer, RabbitMQPassword))
	config := writeFile(tb, dir, "rabbitmq.config", fmt.Sprintf(rabbitMQConfig, port, tlsPort,
		r.Certificates.CAFile, r.Certificates.serverCertFile, r.Certificates.serverKeyFile, RabbitMQLargestMessage, definitions))
	writeFile(tb, dir, ".erlang.cookie", rand.Text())

	epmd := &Process{
		File:  Find(tb, "epmd"),
		Args:  []string{"-address", "127.0.0.1", "-port", strconv.Itoa(epmdPort)},
		Dir:   tb.TempDir(),
		Ready: func() bool { return Listens(epmdPort) },
	}
	tb.Cleanup(epmd.Kill)
	epmd.Start(tb)

	// The script rabbitmq-server would leave Erlang running when it is killed. A node that is named here also skips
	// RabbitMQ's trial of the distribution port, which listens on every interface.
	r.node = Process{
		File: Find(tb, "erl"),
		Args: strings.Fields(fmt.Sprintf("-noinput -boot start_sasl -s rabbit boot -sname rabbit@localhost "+
			"-kernel inet_dist_listen_min %d inet_dist_listen_max %[1]d", distributionPort)),
		Env: []string{
			"HOME=" + dir,
			"ERL_LIBS=" + plugins,
			"ERL_EPMD_ADDRESS=127.0.0.1",
			"ERL_EPMD_PORT=" + strconv.Itoa(epmdPort),
			"ERL_CRASH_DUMP_SECONDS=0",
			// These reach every Erlang that the node or rabbitmqctl starts, too.
			"ERL_FLAGS=+S 2:2 +SDcpu 1 +sbwt none +sbwtdcpu none +sbwtdio none -start_epmd false -kernel inet_dist_use_interface {127,0,0,1}",
			"RABBITMQ_NODENAME=rabbit@localhost",
			"RABBITMQ_CONF_ENV_FILE=" + filepath.Join(dir, "none"),
			"RABBITMQ_ADVANCED_CONFIG_FILE=" + filepath.Join(dir, "none.config"),
			"RABBITMQ_CONFIG_FILE=" + config,
			"RABBITMQ_ENABLED_PLUGINS_FILE=" + writeFile(tb, dir, "plugins", "[rabbitmq_auth_mechanism_ssl]."),
			"RABBITMQ_PLUGINS_DIR=" + plugins,
			"RABBITMQ_MNESIA_BASE=" + filepath.Join(dir, "data"),
			"RABBITMQ_LOG_BASE=" + dir,
			"RABBITMQ_LOGS=-",
		},
		Dir:   dir,
		Ready: func() bool { return Listens(tlsPort) && r.takesLogins() },
	}
	tb.Cleanup(r.Kill)
	r.Start(tb)
	return r
}

// rabbitMQHome returns the folder that holds RabbitMQ's sbin and plugins.
func rabbitMQHome(tb testing.TB) string {
	tb.Helper()
	script, err := filepath.EvalSymlinks(Find(tb, "rabbitmq-server"))
	home := filepath.Dir(filepath.Dir(script))
	if err == nil {
		_, err = os.Stat(filepath.Join(home, "plugins"))
	}
	if err != nil {
		tb.Fatalf("PATH must lead to RabbitMQ's own sbin/rabbitmq-server, as .ci/install has it, and not to a wrapper: %v", err)
	}
	return home
}

func writeFile(tb testing.TB, dir, name, text string) string {
	tb.Helper()
	file := filepath.Join(dir, name)
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
	return file
}

// Start starts a broker that was killed, with its data.
func (r *RabbitMQ) Start(tb testing.TB) {
	tb.Helper()
	r.node.Start(tb)
}

// Kill ends the broker as a crash would.
func (r *RabbitMQ) Kill() { r.node.Kill() }

// Shell runs a command line in which rabbitmqctl reaches this broker. That takes seconds.
func (r *RabbitMQ) Shell(tb testing.TB, line string) {
	tb.Helper()
	command := exec.Command("sh", "-c", line)
	command.Env = slices.Concat(os.Environ(), r.node.Env, []string{"PATH=" + filepath.Join(r.home, "sbin") + ":" + os.Getenv("PATH")})
	if output, err := command.CombinedOutput(); err != nil {
		tb.Fatalf("%s: %v\n%s", line, err, output)
	}
}

// Eval has the broker evaluate an Erlang expression, which must give ok. That takes milliseconds.
func (r *RabbitMQ) Eval(tb testing.TB, expression string) {
	tb.Helper()
	command := exec.Command(Find(tb, "erl_call"), "-address", Address(r.distributionPort), "-R", "-e")
	command.Env = append(os.Environ(), r.node.Env...)
	command.Stdin = strings.NewReader(expression + ".\n")
	if output, err := command.CombinedOutput(); err != nil || strings.TrimSpace(string(output)) != "{ok, ok}" {
		tb.Fatalf("%s: %v\n%s", expression, err, output)
	}
}

func (r *RabbitMQ) dial() (*amqp.Connection, error) {
	login := &amqp.PlainAuth{Username: RabbitMQAdmin, Password: RabbitMQPassword}
	return amqp.DialConfig("amqp://"+r.Address, amqp.Config{SASL: []amqp.Authentication{login}})
}

func (r *RabbitMQ) takesLogins() bool {
	conn, err := r.dial()
	return err == nil && conn.Close() == nil
}

// Use calls work with a channel of RabbitMQAdmin's, on a connection that lasts only that long.
func (r *RabbitMQ) Use(tb testing.TB, work func(*amqp.Channel) error) {
	tb.Helper()
	conn, err := r.dial()
	if err != nil {
		tb.Fatal(err)
	}
	defer func() { _ = conn.Close() }()
	channel, err := conn.Channel()
	if err == nil {
		err = work(channel)
	}
	if err != nil {
		tb.Fatal(err)
	}
	_ = channel.Close() // which waits for what work has sent
}
