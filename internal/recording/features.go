package recording

import (
	"cmp"
	"regexp"
	"strings"

	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/wgsl/syntax"
)

var enableDirective = regexp.MustCompile(`(?m)^[ \t]*enable\s+([\w\s,]+);`)

// usedBy tells, for an extension of WGSL, the words that need it.
var usedBy = map[string]*regexp.Regexp{
	"f16":       regexp.MustCompile(`^(f16|(vec\d|mat\dx\d)h|\.?\d.*h)$`),
	"subgroups": regexp.MustCompile(`^(subgroup[A-Z]|quad(Broadcast|Swap)|subgroup_(size|id|invocation_id)$|num_subgroups$)`),
}

// featureOf takes the feature of an unknown extension to have its name.
func featureOf(extension string) string {
	return cmp.Or(device.FeatureOf[extension], strings.ReplaceAll(extension, "_", "-"))
}

// ForDevice drops the extensions that a shader enables but does not use, if the device lacks them: libraries enable all that
// their own device has. Features lists those that the shader then enables. Lines keep their numbers.
func ForDevice(code string, d device.Info) (fitted string, features, dropped []string) {
	if !d.Has(device.Subgroups) {
		code = withoutIdleSubgroupInputs(code)
	}
	body := enableDirective.ReplaceAllString(code, "")
	isUsed := func(extension string) bool {
		for word := range syntax.Words(body) {
			if usedBy[extension] == nil || usedBy[extension].MatchString(word.Text) {
				return true
			}
		}
		return false
	}
	fitted = enableDirective.ReplaceAllStringFunc(code, func(directive string) string {
		kept := ""
		for extension := range strings.FieldsSeq(strings.ReplaceAll(enableDirective.FindStringSubmatch(directive)[1], ",", " ")) {
			if feature := featureOf(extension); d.Has(feature) || isUsed(extension) {
				kept, features = kept+"enable "+extension+";", append(features, feature)
			} else {
				dropped = append(dropped, extension)
			}
		}
		return kept + strings.Repeat("\n", strings.Count(directive, "\n"))
	})
	return fitted, features, dropped
}

var subgroupInput = regexp.MustCompile(`@builtin\( *(?:subgroup_\w+|num_subgroups) *\) *(\w+) *: *u32 *,?`)

// withoutIdleSubgroupInputs drops those that nothing reads. ONNX Runtime gives every shader two.
func withoutIdleSubgroupInputs(code string) string {
	mentions := map[string]int{}
	for word := range syntax.Words(code) {
		mentions[word.Text]++
	}
	return subgroupInput.ReplaceAllStringFunc(code, func(input string) string {
		if mentions[subgroupInput.FindStringSubmatch(input)[1]] > 1 {
			return input
		}
		return ""
	})
}
