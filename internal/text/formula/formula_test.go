package formula

import (
	"encoding/json"
	"strings"
	"testing"
)

var testScope = Scope{
	"args":   Nested(Scope{"M": Num(6), "half": Num(0.5), "on": Bool(true)}),
	"shapes": Nested(Scope{"x": Ints([]int{2, 3, 4}), "scalar": Ints(nil)}),
	"dtypes": Nested(Scope{"x": Str("float16")}),
}

func evaluate(source string) (Value, error) {
	e, err := Parse(source)
	if err != nil {
		return Value{}, err
	}
	return (&Env{Scope: testScope}).Eval(e)
}

// Each value is the one that Python gives.
var values = map[string]string{
	"1 + 2 * 3 - 4": "3", "7 / 2": "3.5", "-7 % 3": "2", "7 % -3": "-2", "5.5 % 2": "1.5", "2 ** 3 ** 2": "512", "-2 ** 2": "-4",
	"1e3 + 2.5E-1": "1000.25", ".5 * 4": "2", "4294967296 * 4096": "17592186044416", "0 * -1": "0", "args.on + 1": "2",
	"args.M * args.half": "3", "args['M']": "6", "shapes.x[-1]": "4",

	"1 if args.M > 5 else 2": "1", "1 if 0 else 2 if 0 else 3": "3", "10 + (1 if 0 else 2) * 2": "14", "1 + 1 if 0 else 5 + 5": "10",
	"max(1 if 0 else 7, 2)": "7", "1 / 0 if 0 else 4": "4", "'a if b' if 1 else 'c'": `"a if b"`,
	"not 1 == 2": "true", "not 0 and 0": "0", "0 or 5": "5", "3 and 4": "4", "0 and 1 / 0": "0", "1 or 0 and 0": "1",
	"1 < 2 < 3": "true", "(0 < 2) == (1 == 1)": "true", "1 == 1 && 2 < 3": "true", "3 > 2 > 1": "true", "dtypes.x == 'float16'": "true", "shapes.x == [2, 3, 4]": "true",
	"not False && False": "false", "not True || True": "true", "not 1 ? 2 : 3": "3", "1 ? not 1 : 3": "false",
	"3 in shapes.x": "true", "'y' not in shapes": "true", "True and not False": "true",

	"numel(shapes.x)": "24", "numel(shapes.scalar)": "1", "rank(shapes.x)": "3", "dim(shapes.x, -3)": "2", "dtypeBytes(dtypes.x)": "2",
	"dtypeBytes('int4')": "0.5", "ceil(2.1) + floor(-2.1)": "0", "ceilDiv(7, 2)": "4", "min(3, 1, 2)": "1", "pow(2, 10)": "1024",
	"[log2(1), log2(2 ** 29), ceil(log2(1025))]": "[0, 29, 11]",
	"[pow2ceil(0), pow2ceil(64), pow2ceil(65)]":  "[1, 64, 128]",
	"broadcast([3, 1], [2, 1, 4])":               "[2, 3, 4]", "strides([3, 1], [2, 3, 4])": "[0, 1, 0]",
}

var mistakes = map[string]string{
	"": "empty", "1 +": "ends too early", "(1": `")" is missing`, "1)": `unexpected ")"`, "1 if 2": `"if" has no "else"`,
	"7 // 2": "floor(a / b)", "1 / 0": "division by zero", "1 % 0": "division by zero", "ceilDiv(1, 0)": "not a finite number",
	"0 < 2 == 2": "cannot be chained", "2 != 1 != 2": "cannot be chained",
	"log2(0)": "not a finite number", "pow(10, 400)": "not a finite number", "9 ** 9 ** 9 ** 9": "not a finite number",
	"arg.M": `did you mean "args"`, "args.halve": `did you mean "half"`, "numell(shapes.x)": `did you mean "numel"`,
	"dim(shapes.x, 3)": "no axis 3", "dim(shapes.x)": "takes 2", "min()": "needs an argument", "numel(3)": "not a list",
	"dtypes.x * 2": "not a number", "dtypeBytes('real')": "not a type", "broadcast([2], [3])": "do not broadcast",
	"1 .. 1000000000": "no \"..\" operator", "len(shapes.x)": "unknown function", "{a: 1}": "not part of the expression language",
	strings.Repeat("0<(", 200) + "1" + strings.Repeat(")<2", 200): "nest deeper than the limit",
	strings.Repeat("1+", MaxLength) + "1":                         "the limit is 4096",
}

func TestValues(t *testing.T) {
	for source, want := range values {
		if got, err := evaluate(source); err != nil || got.String() != want {
			t.Errorf("%s: got %s, %v; want %s", source, got, err, want)
		}
	}
}

func TestBestSplit(t *testing.T) {
	for source, want := range map[string]string{
		"bestSplit(32, 132, 0.1, 16)":    "4",    // fills one wave
		"bestSplit(86, 132, 0.1, 16)":    "3",    // two waves of thirds
		"bestSplit(86, 132, 0.2, 16)":    "1",    // the overhead outweighs that
		"bestSplit(128, 132, 0.01, 16)":  "1",    // full already
		"bestSplit(4, 132, 0.01, 8.5)":   "8",    // no more than allowed
		"bestSplit(1, 1e9, 0, 10 ** 18)": "1024", // nor an endless search
		"bestSplit(0, 0, 0, 4)":          "1",
	} {
		if got, err := evaluate(source); err != nil || got.String() != want {
			t.Errorf("%s: got %s, %v; want %s", source, got, err, want)
		}
	}
}

func TestMistakes(t *testing.T) {
	for source, want := range mistakes {
		if got, err := evaluate(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %s, %v; want an error with %s", source, got, err, want)
		}
	}
}

// FuzzEval wants an error or a value that survives JSON, as attributes must on their way to the engine.
func FuzzEval(f *testing.F) {
	for _, seeds := range []map[string]string{values, mistakes} {
		for source := range seeds {
			f.Add(source)
		}
	}
	f.Add(strings.Repeat("(", MaxLength))
	f.Add(strings.Repeat("not ", MaxLength/4-1) + "1")
	f.Fuzz(func(t *testing.T, source string) {
		v, err := evaluate(source)
		if err != nil {
			return
		}
		var back Value
		if err := json.Unmarshal([]byte(v.String()), &back); err != nil || back.Kind != v.Kind || back.Num != v.Num {
			t.Errorf("%s came back as %s, %v", v, back, err)
		}
	})
}

func TestScopesAreEqualByTheirFields(t *testing.T) {
	with := func(n int) Value { return Nested(Scope{"a": Num(n)}) }
	if !with(1).Equal(with(1)) || with(1).Equal(with(2)) || with(1).Equal(Nested(nil)) {
		t.Error("the fields did not decide")
	}
}
