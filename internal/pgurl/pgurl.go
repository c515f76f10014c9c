// Package pgurl reads the address of a PostgreSQL database as people have it: copied from an application's settings, a
// hosting provider's page or an ORM, with parameters that were meant for another client.
package pgurl

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

const rightForm = "write it as postgres://user:password@host:5432/database, with special characters percent-encoded"

var (
	// SQLAlchemy puts its driver's name after a plus, and GeoDjango has a scheme of its own.
	scheme = regexp.MustCompile(`(?i)^(postgres|postgresql|postgis)(\+\w+)?://`)
	// The other form that libpq reads is "host=… dbname=…". The driver would take nearly any text with an equals sign
	// for that, find no host in it, and dial the local socket.
	keywords = regexp.MustCompile(`^[a-z_]+\s*=`)
)

// Parse returns how to connect. Its errors read on from the setting's name, and never repeat the address.
func Parse(address string) (*pgxpool.Config, error) {
	address = Tidy(address)
	isURL := scheme.MatchString(address)
	switch {
	case strings.HasPrefix(strings.ToLower(address), "jdbc:"):
		return nil, errors.New("is a JDBC URL; " + rightForm)
	case !isURL && !keywords.MatchString(address):
		return nil, errors.New("cannot be read; " + rightForm)
	}
	config, err := parse(address)
	if err != nil {
		return nil, err
	}
	if mode := impliedSSLMode(config.ConnConfig.RuntimeParams); mode != "" && !strings.Contains(address, "sslmode=verify-") {
		separator := " "
		if isURL && strings.Contains(address, "?") {
			separator = "&"
		} else if isURL {
			separator = "?"
		}
		config, err = parse(strings.TrimSuffix(address, "&") + separator + "sslmode=" + mode)
		if err != nil {
			return nil, err
		}
	}
	conn := &config.ConnConfig.Config
	if err := applyClientParameters(conn); err != nil {
		return nil, err
	}
	// A SQL_ASCII database would otherwise report that encoding, with which the driver refuses to quote arguments.
	conn.RuntimeParams["client_encoding"], conn.RuntimeParams["standard_conforming_strings"] = "UTF8", "on"
	return config, nil
}

// Tidy removes the spaces and quotes that settings files leave around an address, and spells it as the driver does.
func Tidy(address string) string {
	address = strings.TrimSpace(address)
	for _, quote := range []string{`"`, `'`} {
		if inner, quoted := strings.CutPrefix(address, quote); quoted {
			address = strings.TrimSuffix(inner, quote)
		}
	}
	address = strings.Replace(address, "sslmode=no-verify", "sslmode=require", 1) // node-postgres
	return scheme.ReplaceAllLiteralString(address, "postgres://")
}

// parse words its own errors, since the driver's can repeat the password.
func parse(address string) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(address)
	if file, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return nil, fmt.Errorf("names a certificate, key or service file that cannot be read: %w", file.Err)
	}
	if err != nil {
		return nil, errors.New("cannot be read; " + rightForm)
	}
	return config, nil
}

// impliedSSLMode translates other clients' ways to insist on TLS, which must not be dropped with the rest.
func impliedSSLMode(parameters map[string]string) string {
	switch ssl := strings.ToLower(parameters["ssl"]); {
	case parameters["sslaccept"] == "strict":
		return "verify-full"
	case ssl == "verify-ca" || ssl == "verify-full":
		return ssl
	case slices.Contains([]string{"1", "true", "on", "require", "no-verify"}, ssl) || parameters["requiressl"] == "1":
		return "require"
	}
	return ""
}

// applyClientParameters takes out of the parameters for the server those that it would not know.
func applyClientParameters(conn *pgconn.Config) error {
	for name, value := range conn.RuntimeParams {
		switch lower := strings.ToLower(name); {
		case lower == "hostaddr":
			useAddresses(conn, value)
		case lower == "ssl_min_protocol_version" || lower == "ssl_max_protocol_version":
			if err := boundTLSVersion(conn, lower, value); err != nil {
				return err
			}
		case lower == "gssencmode" && value == "require", slices.Contains(unsupportedSafeguards, lower) && value != "":
			return fmt.Errorf("has %s, a safeguard that Ulak cannot apply; remove it, and use sslmode=verify-full", lower)
		case !slices.Contains(forOtherClients, lower) && !slices.Contains(unsupportedSafeguards, lower):
			continue
		}
		delete(conn.RuntimeParams, name)
	}
	return nil
}

// useAddresses does what hostaddr does in libpq: it says where to connect, while the host is what a certificate must name.
func useAddresses(conn *pgconn.Config, addresses string) {
	if addresses == "" {
		return
	}
	list := strings.Split(addresses, ",")
	if network, _ := pgconn.NetworkAddress(conn.Host, conn.Port); network == "unix" {
		conn.Host = list[0]
	}
	conn.LookupFunc = func(context.Context, string) ([]string, error) { return list, nil }
}

func boundTLSVersion(conn *pgconn.Config, name, value string) error {
	versions := map[string]uint16{
		"": 0, "tlsv1": tls.VersionTLS10, "tlsv1.1": tls.VersionTLS11, "tlsv1.2": tls.VersionTLS12, "tlsv1.3": tls.VersionTLS13,
	}
	version, known := versions[strings.ToLower(value)]
	if !known {
		return fmt.Errorf("has an unknown %s; use TLSv1.2 or TLSv1.3", name)
	}
	configs := []*tls.Config{conn.TLSConfig}
	for _, fallback := range conn.Fallbacks {
		configs = append(configs, fallback.TLSConfig)
	}
	for _, config := range configs {
		switch {
		case config == nil:
		case name == "ssl_min_protocol_version":
			config.MinVersion = version
		default:
			config.MaxVersion = version
		}
	}
	return nil
}
