package profile_test

import (
	"crypto/sha512"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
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
