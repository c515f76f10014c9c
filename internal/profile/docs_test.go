package profile_test

import (
	"bytes"
	"crypto/sha512"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// codeBlock returns the first block in the given language on a page of the docs.
func codeBlock(t *testing.T, page, language string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("..", "..", "docs", page))
	if err != nil {
		t.Fatal(err)
	}
	_, rest, found := strings.Cut(strings.ReplaceAll(string(text), "\r\n", "\n"), "```"+language+"\n")
	if !found {
		t.Fatalf("%s has no %s block", page, language)
	}
	block, _, _ := strings.Cut(rest, "```")
	return block
}

func TestDocumentedProfileSendsTheDocumentedRequest(t *testing.T) {
	p := get(t, load(t, codeBlock(t, "profiles.md", "toml")), "shop")
	secret := p.NewSecret()
	headers, body := request(t, p, message(`{"total":1250}`), secret)
	var sent strings.Builder
	if err := headers.Write(&sent); err != nil {
		t.Fatal(err)
	}
	got := strings.ReplaceAll(sent.String(), "\r\n", "\n") + "\n" + string(body) + "\n"
	signature := fmt.Sprintf("%x", mac(sha512.New, secret, "1767225600:"+string(body)))
	if want := strings.Replace(codeBlock(t, "profiles.md", "http"), "…", signature, 1); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// verifierCase is a request that the programs in testdata pass to a documented verify function.
type verifierCase struct {
	Secret  string            `json:"secret"`
	Headers map[string]string `json:"headers"`
	Body    string            `json:"body"`
	name    string
	valid   bool
}

func verifierCases(t *testing.T) []verifierCase {
	p := builtin(t, "standard")
	secret, other := p.NewSecret(), p.NewSecret()
	signed := func(name string, valid bool, age time.Duration, change func(*verifierCase), secrets ...string) verifierCase {
		m := message(`{"s": "<b>&é İıŞğ 🎉"}`)
		m.SentAt = time.Now().Add(-age)
		headers, body := request(t, p, m, secrets...)
		c := verifierCase{Secret: secret, Headers: map[string]string{}, Body: string(body), name: name, valid: valid}
		for header := range headers {
			c.Headers[strings.ToLower(header)] = headers.Get(header)
		}
		if change != nil {
			change(&c)
		}
		return c
	}
	return []verifierCase{
		signed("as sent", true, 0, nil, secret),
		signed("new secret in an overlap", true, 0, nil, secret, other),
		signed("old secret in an overlap", true, 0, nil, other, secret),
		signed("unpadded secret", true, 0, func(c *verifierCase) { c.Secret = strings.TrimRight(secret, "=") }, secret),
		signed("another secret", false, 0, nil, other),
		signed("too old", false, time.Hour, nil, secret),
		signed("from the future", false, -time.Hour, nil, secret),
		signed("changed body", false, 0, func(c *verifierCase) { c.Body += "\n" }, secret),
		signed("changed id", false, 0, func(c *verifierCase) { c.Headers["webhook-id"] = "evt_2" }, secret),
		signed("garbled signature", false, 0, func(c *verifierCase) { c.Headers["webhook-signature"] = "v1,é" }, secret),
		signed("garbled timestamp", false, 0, func(c *verifierCase) { c.Headers["webhook-timestamp"] = "now" }, secret),
		signed("no headers", false, 0, func(c *verifierCase) { clear(c.Headers) }, secret),
		signed("unset secret", false, 0, func(c *verifierCase) { c.Secret = "" }, "AAAAAAAA"), // HMAC pads keys with zeros
	}
}

func TestDocumentedVerifiers(t *testing.T) {
	for _, c := range []struct {
		language, file string
		command        []string
	}{
		{"go", "verify.go", []string{"go", "run", "main.go", "verify.go"}},
		{"js", "verify.mjs", []string{"node", "main.mjs"}},
		{"python", "verify.py", []string{"python3", "main.py"}},
	} {
		t.Run(c.language, func(t *testing.T) {
			requireProgram(t, c.command[0])
			dir := t.TempDir()
			if err := os.CopyFS(dir, os.DirFS("testdata/verifiers")); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(filepath.Join(dir, c.file), []byte(codeBlock(t, "verifying.md", c.language)), 0o600); err != nil {
				t.Fatal(err)
			}
			cases := verifierCases(t)
			for i, valid := range runVerifier(t, dir, c.command, cases) {
				if valid != cases[i].valid {
					t.Errorf("%s: verify returned %v", cases[i].name, valid)
				}
			}
		})
	}
}

func requireProgram(t *testing.T, name string) {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatalf("install %s: CI must check every documented verifier", name)
		}
		t.Skipf("install %s to check its documented verifier", name)
	}
}

func runVerifier(t *testing.T, dir string, command []string, cases []verifierCase) []bool {
	t.Helper()
	input, err := json.Marshal(cases)
	if err != nil {
		t.Fatal(err)
	}
	var complaints bytes.Buffer
	program := exec.CommandContext(t.Context(), command[0], command[1:]...)
	program.Dir, program.Stdin, program.Stderr = dir, bytes.NewReader(input), &complaints
	output, err := program.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &complaints)
	}
	var verdicts []bool
	if err := json.Unmarshal(output, &verdicts); err != nil || len(verdicts) != len(cases) {
		t.Fatalf("want %d verdicts, got %s (%v)", len(cases), output, err)
	}
	return verdicts
}
