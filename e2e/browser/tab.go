package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// patience only bounds a test that is failing.
const patience = 30 * time.Second

// Viewer is who looks at the page. The zero value has an English desktop browser with a light theme.
type Viewer struct {
	Language  string
	Zone      string
	Dark      bool
	Phone     bool
	NoScripts bool
}

// Tab is a page with cookies of its own. If the page has an iframe, every method acts on what is inside it.
type Tab struct {
	tb  testing.TB
	ctx context.Context

	mu     sync.Mutex
	faults []string
}

// Open returns a tab that closes with the test. The test fails if a script throws or the page breaks its security policy.
func Open(tb testing.TB, viewer Viewer) *Tab {
	tb.Helper()
	need(tb, "chromium")
	browser, err := shared()
	if err != nil {
		tb.Fatal("starting Chromium:", err)
	}
	ctx, cancel := chromedp.NewContext(browser, chromedp.WithNewBrowserContext())
	t := &Tab{tb: tb, ctx: ctx}
	messages := chromedp.Console(ctx)
	go func() {
		for message := range messages {
			if text := fmt.Sprint(message); strings.Contains(text, "Content Security Policy") || strings.Contains(text, "Uncaught") {
				t.mu.Lock()
				t.faults = append(t.faults, text)
				t.mu.Unlock()
			}
		}
	}()
	tb.Cleanup(func() {
		cancel()
		for _, fault := range t.TakeFaults() {
			tb.Error("the browser reported:", fault)
		}
	})
	t.Become(viewer)
	return t
}

// TakeFaults returns what would otherwise fail the test.
func (t *Tab) TakeFaults() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	faults := slices.Clone(t.faults)
	t.faults = nil
	return faults
}

// Become changes the viewer. The theme and the width take effect at once, and the rest with the next page.
func (t *Tab) Become(viewer Viewer) {
	t.tb.Helper()
	theme, width := "light", int64(1280)
	if viewer.Dark {
		theme = "dark"
	}
	if viewer.Phone {
		width = 360
	}
	t.do(chromedp.EmulateViewport(width, 800))
	call(t, emulation.SetEmulatedMedia,
		emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: theme}}})
	call(t, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: "Chromium", AcceptLanguage: viewer.Language})
	call(t, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: viewer.Zone})
	call(t, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: viewer.NoScripts})
}

func call[P, R any](t *Tab, command cdp.Command[P, R], params P) {
	t.tb.Helper()
	if _, err := chromedp.Call(t.ctx, command, params); err != nil {
		t.tb.Fatal(err)
	}
}

func (t *Tab) do(steps ...chromedp.Action[chromedp.Void]) {
	t.tb.Helper()
	ctx, cancel := context.WithTimeout(t.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		t.tb.Fatal(err)
	}
}

// Go loads an address.
func (t *Tab) Go(url string) {
	t.tb.Helper()
	t.do(chromedp.Navigate(url))
}

// Await calls a JavaScript function on a loaded page until it returns neither null nor false, and returns that. The
// function shares the page's document, but not its scripts or its policy.
func Await[T any](t *Tab, function string, args ...string) (result T) {
	t.tb.Helper()
	list, _ := json.Marshal(append([]string{}, args...)) // strings always have a JSON form
	expression := fmt.Sprintf(`document.readyState === "complete" && (%s)(...%s)`, function, list)
	var problem error
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		// An error is usually a page that was left meanwhile.
		var value []byte
		value, problem = t.evaluate(expression)
		if problem == nil && !slices.Contains([]string{"", "null", "false"}, string(value)) {
			if err := json.Unmarshal(value, &result); err != nil {
				t.tb.Fatal(err)
			}
			return result
		}
	}
	text, _ := t.evaluate("document.body.innerText")
	t.tb.Fatalf("gave up waiting for %q in %.200s (%v); the page says %s", args, function, problem, text)
	return result
}

func (t *Tab) evaluate(expression string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(t.ctx, patience)
	defer cancel()
	frames, err := chromedp.Call(ctx, page.GetFrameTree, cdp.Empty{})
	if err != nil {
		return nil, err
	}
	innermost := frames.FrameTree
	if len(innermost.ChildFrames) > 0 {
		innermost = innermost.ChildFrames[0]
	}
	world, err := chromedp.Call(ctx, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: innermost.Frame.ID, WorldName: "test"})
	if err != nil {
		return nil, err
	}
	answer, err := chromedp.Call(ctx, runtime.Evaluate, runtime.EvaluateParams{
		Expression: expression, ContextID: world.ExecutionContextID, ReturnByValue: new(true), AwaitPromise: new(true),
	})
	if err != nil {
		return nil, err
	}
	if thrown := answer.ExceptionDetails; thrown != nil {
		return nil, fmt.Errorf("%s %s", thrown.Text, thrown.Exception.Description)
	}
	return answer.Result.Value, nil
}

// Screenshot saves the whole page as NAME.png in the folder that SCREENSHOTS names, if it is set.
func (t *Tab) Screenshot(name string) {
	t.tb.Helper()
	folder := os.Getenv("SCREENSHOTS")
	if folder == "" {
		return
	}
	image, err := chromedp.Run(t.ctx, chromedp.FullScreenshot(100))
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, name+".png"), image, 0o600)
	}
	if err != nil {
		t.tb.Fatal(err)
	}
}
