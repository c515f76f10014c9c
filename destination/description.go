package destination

import "context"

// Description is what the API, the portal and the command line know of a kind.
type Description struct {
	// Name is the endpoints' "kind": lower-case letters, digits and hyphens. "push" and "pull" are taken.
	Name string
	// Title is the name that people know, such as "Amazon SQS". Empty means Name.
	Title string
	// Config lists the fields of an endpoint's "config", which anyone who may read the endpoint sees.
	Config []Field
	// Credentials lists the fields of its "credentials", which are sealed at rest and never shown again.
	Credentials []Field
	// Ports are the protocol's own, such as 5672 for AMQP. The address guard refuses the ports of other well-known services.
	Ports []uint16
	// BatchSize is the most messages that one Send is given. Zero means one. While a Send is under way, Ulak gathers the
	// endpoint's further messages for a few milliseconds.
	BatchSize int
	// Translations holds the kind's labels and help in other languages: by language, such as "tr", then by the English text.
	Translations map[string]map[string]string
}

// Field is one setting of a kind. Every value is text.
type Field struct {
	// Name is the field's key, such as "queueUrl".
	Name string
	// Label is what a form calls it, such as "Queue URL". Empty means Name.
	Label string
	// Help says in one sentence what to enter.
	Help string
	// Example is shown in an empty field.
	Example string
	// Choices, if any, are the only values. Ulak takes them in any letter case, and stores them as they are spelled here.
	Choices  []string
	Required bool
	// Address marks a config field that decides where the credentials are sent. Changing it needs them again.
	Address bool
	// Plain marks a credential that is no secret by itself, such as a user name. A form does not hide it as it is typed.
	Plain bool
}

// Locator is a Kind that can say where an endpoint's messages go. Ulak then refuses a forbidden address when the endpoint
// is saved, names the place in lists and in the log, and groups failures by host.
type Locator interface {
	// Locate is given a config that Check has accepted. It does not use the network.
	Locate(config map[string]string) Location
}

// Location is where an endpoint's messages go.
type Location struct {
	// Addresses are those that the kind dials first, each as host:port.
	Addresses []string
	// Name is the queue, bucket or topic there.
	Name string
	// Plaintext is set if the connection has no TLS. Ulak allows that wherever it allows plain http.
	Plaintext bool
}

// Advisor is a Kind that can say what a tenant must allow on the other side.
type Advisor interface {
	// Permissions returns the least that the endpoint needs. Its config may be unchecked, partial or empty, and it has no
	// ID and no credentials: a placeholder stands for what is missing.
	Permissions(ctx context.Context, endpoint Endpoint) []Permission
}

// Permission is one thing to set up on the other side.
type Permission struct {
	// Help says in one sentence where Text goes. It is looked up in Description.Translations.
	Help string
	// Text is for copying: a policy or a command.
	Text string
}
