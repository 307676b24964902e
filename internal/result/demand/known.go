package demand

import (
	"fmt"
	"regexp"
	"strings"

	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/text/jsondoc"
)

// Format is the newest version of the file of known failures.
const Format = 1

// Known is one item of a file of known failures.
type Known struct {
	// Place is the item's file and line.
	Place string

	browser     string
	id, variant *regexp.Regexp
	manyCases   bool
	skip        bool
	reason      string
}

// ReadKnown reads a file of known failures.
func ReadKnown(name string, data []byte) ([]Known, jsondoc.Problems) {
	doc := jsondoc.Parse(name, data)
	if doc.Faults() > 0 {
		return nil, doc.Problems
	}
	root := doc.Root()
	root.OnlyKeys("format", "browsers")
	root.Get("format").Required().Version(Format)
	var list []Known
	for _, browser := range root.Get("browsers").Required().Members() {
		for _, item := range browser.Items() {
			item.OnlyKeys("case", "variant", "status", "reason")
			id := item.Get("case").Required().Text()
			known := Known{
				Place: fmt.Sprintf("%s:%d", name, item.Where().Line), browser: browser.Name,
				id: pattern(id), manyCases: strings.Contains(id, "*"), variant: pattern("*"), reason: item.Get("reason").Required().Text(),
			}
			if variant := item.Get("variant"); variant.Present() {
				known.variant = pattern(variant.Text())
			}
			if status := item.Get("status"); status.Present() {
				known.skip = status.Choice("status", string(result.Fail), string(result.Skip)) == string(result.Skip)
			}
			if reason := item.Get("reason"); reason.IsText() && known.reason == "" {
				reason.Errorf("say why it fails, or where that is tracked")
			}
			list = append(list, known)
		}
	}
	return list, doc.Problems
}

// pattern matches the whole of a text, with * for any part of it.
func pattern(text string) *regexp.Regexp {
	return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(text, "?")), `\*`, ".*") + "$")
}

// appliesTo takes "firefox" and "Firefox 153" for Firefox 153.1, but not "Firefox 15".
func (k *Known) appliesTo(f *result.File) bool {
	rest, ok := strings.CutPrefix(strings.ToLower(f.Environment.Browser), strings.ToLower(k.browser))
	return k.browser == "*" || f.Label != "" && k.browser == f.Label || ok && (rest == "" || rest[0] == ' ' || rest[0] == '.')
}

// excuse marks the entries that the item expects. If there are none, it returns one that passed instead.
func (k *Known) excuse(f *result.File) (passed *result.Entry) {
	if !k.appliesTo(f) {
		return nil
	}
	needed := false
	for _, e := range f.Entries() {
		switch {
		case e.Peer || !k.id.MatchString(e.ID()) || !k.variant.MatchString(e.Variant):
		case k.skip && e.Status == result.Skip || !k.skip && e.Broken():
			e.KnownFailure, needed = k.reason, true
		case e.Status == result.Pass && passed == nil:
			passed = e
		}
	}
	if needed || k.manyCases && !f.Whole() { // another shard may have its failure
		return nil
	}
	return passed
}
