package browser

import (
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// findControl gives the first visible control that starts with a text, within the open dialog if there is one.
const findControl = `(text) => [...(document.querySelector("dialog:is([open], :popover-open)") ?? document)
	.querySelectorAll("a, button, label, summary")]
	.find((control) => control.checkVisibility() && control.innerText.trim().startsWith(text))`

// Click presses the mouse on a link, a button or a label. An iframe must fill the window.
func (t *Tab) Click(text string) {
	t.tb.Helper()
	point := Await[[2]float64](t, `(text) => {
		const control = (`+findControl+`)(text);
		if (!control) return null;
		control.scrollIntoView({ block: "center" });
		const box = control.getClientRects()[0];
		return [box.x + box.width / 2, box.y + box.height / 2];
	}`, text)
	t.do(chromedp.MouseClickXY(point[0], point[1]))
}

// Fill replaces the text of the field that a selector finds.
func (t *Tab) Fill(selector, text string) {
	t.tb.Helper()
	Await[bool](t, `(selector) => {
		const field = document.querySelector(selector);
		field?.focus();
		field?.select();
		return document.activeElement === field;
	}`, selector)
	t.Type(text)
}

// Set gives a value to a field whose own widget cannot be typed into, such as a date.
func (t *Tab) Set(selector, value string) {
	t.tb.Helper()
	Await[bool](t, `(selector, value) => (document.querySelector(selector).value = value, document.querySelector(selector).value === value)`,
		selector, value)
}

// Type enters text where the focus is.
func (t *Tab) Type(text string) {
	t.tb.Helper()
	call(t, input.InsertText, input.InsertTextParams{Text: text})
}

// Press presses keys, such as kb.Enter.
func (t *Tab) Press(keys string) {
	t.tb.Helper()
	t.do(chromedp.KeyEvent(keys))
}

// TabTo presses Tab until the focus is on a control whose text or label starts with text.
func (t *Tab) TabTo(text string) {
	t.tb.Helper()
	const mostStops = 60
	for range mostStops {
		if Await[int](t, `(text) => +(document.activeElement.labels?.[0] ?? document.activeElement).innerText.trim().startsWith(text)`,
			text) == 1 {
			return
		}
		t.Press(kb.Tab)
	}
	t.tb.Fatalf("the keyboard does not reach %q", text)
}

// See waits until the page shows every text.
func (t *Tab) See(texts ...string) {
	t.tb.Helper()
	Await[bool](t, `(...texts) => texts.every((text) => document.body.innerText.includes(text))`, texts...)
}

// Text returns the text of the element that a selector finds, once there is one.
func (t *Tab) Text(selector string) string {
	t.tb.Helper()
	return Await[string](t, `(selector) => document.querySelector(selector)?.innerText`, selector)
}

// Count returns how many visible elements a selector finds now.
func (t *Tab) Count(selector string) int {
	t.tb.Helper()
	return Await[int](t, `(selector) => [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility()).length`,
		selector)
}

// Address returns where the page is.
func (t *Tab) Address() string {
	t.tb.Helper()
	return Await[string](t, `() => location.href`)
}

// Reload loads the page again, as the browser's button does, and waits for it.
func (t *Tab) Reload() {
	t.tb.Helper()
	Await[bool](t, `() => { if (!globalThis.old) setTimeout(() => location.reload()); return globalThis.old = true }`)
	Await[bool](t, `() => !globalThis.old`)
}

// PressReload is Reload for a page without scripts. It sends a form again, as a user who confirms does, and does not wait.
func (t *Tab) PressReload() {
	t.tb.Helper()
	call(t, page.Reload, page.ReloadParams{})
}
