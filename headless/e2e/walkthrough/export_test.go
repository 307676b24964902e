package walkthrough

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"example.com/wgslbench/headless/internal/browser"
	"example.com/wgslbench/headless/internal/clitest"
	"example.com/wgslbench/headless/internal/module"
	"example.com/wgslbench/headless/internal/server"
	"example.com/wgslbench/internal/result"
)

// pageOpener starts Chrome, and returns a function that gives an exported page's verdict and details.
func pageOpener(t *testing.T) func(dir string) string {
	path, err := browser.Choice{Kind: browser.Chrome}.Find()
	must(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, chromedp.ExecPath(path), chromedp.Flag("headless", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("enable-unsafe-webgpu", true), chromedp.Flag("disable-dev-shm-usage", true), chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-first-run", true))
	t.Cleanup(cancel)
	ctx, _ = chromedp.NewContext(ctx)
	return func(dir string) string {
		// The page is opened alone, away from the files that were written with it.
		alone := filepath.Join(t.TempDir(), "kernel.html")
		write(t, alone, read(t, filepath.Join(dir, "index.html")))
		must(t, chromedp.Do(ctx, chromedp.Navigate("file://"+filepath.ToSlash(alone)), chromedp.WaitReady(chromedp.CSS("#verdict[class]"))))
		text, err := chromedp.Run(ctx, chromedp.Evaluate[string](`verdict.textContent + "\n" + details.textContent`))
		must(t, err)
		return text
	}
}

func TestExportedPages(t *testing.T) {
	inEmptyFolder(t, testdata+"/eye", examples, testdata+"/../../trust/testdata/faults/all-nan-reference", testdata+"/../../trust/testdata/faults/in-place",
		testdata+"/../../trust/testdata/faults/low-precision-defined", testdata+"/diagonal")
	writeRealData(t)
	wgslbench(t, 0, "new matmul --from MatMulBnb4/plain")
	edit(t, "matmul/cases.json", `"shape": [65536]`, `"shape": [65536], "dist": "linearMod", "mod": 256`)
	edit(t, "matmul/plain.wgsl", "load_bT(f >> 1)", "load_bT(f % K / 2)") // always the first row
	// Equal terms round alike, so that a right kernel with one running sum needs the worst-case bound.
	wgslbench(t, 0, "new serial --from MatMulBnb4/plain")
	edit(t, "serial/plain.wgsl", "addPieces(fourRows(firstRow), column);", "Sums(); for (var j = 0u; j < depth; j++) { sums += piece(fourRows(firstRow), column, j); }")
	edit(t, "serial/plain.wgsl", "let sums", "var sums")
	write(t, "constant.json", `{"op": "MatMulBnb4", "cases": [{"name": "constant", "attrs": {"K": 4096, "N": 2, "block_size": 64, "quant_type": 1}, "inputs": {
		"aT": {"dtype": "float32", "shape": [1, 4096], "dist": "constant", "value": 0.1},
		"bT": {"dtype": "uint8", "shape": [4096], "dist": "constant", "value": 255},
		"absmaxT": {"dtype": "float32", "shape": [128], "dist": "constant", "value": 1}}}]}`)
	write(t, "one.json", `{"op": "Sort", "cases": [{"name": "one", "inputs": {"keys": {"dtype": "uint32", "shape": [1]}}}]}`)
	open := pageOpener(t)
	for _, c := range []struct{ export, want string }{
		{"EyeLike/small eye --kernels eye --variant as-it-is", `^PASS \d.* [µm]?s\n(?s:.*)35 elements of output agree with float64`},
		{"EyeLike/large eye", `^PASS (?s:.*)agree with float64\n360600 elements of output agree with the reference`},
		{"EyeLike/small eye --kernels eye --variant last-is-wrong", `^FAIL: 1 of 35 (?s:.*)output\[4, 6\]: got 1, wanted 0`},
		{"EyeLike/large eye --kernels eye --variant one-is-wrong", `^FAIL: 1 of 360600 (?s:.*)output\[129, 248\]`},
		{"EyeLike/small eye --kernels eye --variant misspelt", `^FAIL: (?s:.*)nowhere`},
		{"MatMulBnb4/many-rows-f16 matmul", `^PASS `},
		{"MatMulBnb4/constant constant.json --kernels serial", `^PASS (?s:.*)random data too`},
		{"MatMulBnb4/one-row matmul --kernels matmul", `^FAIL: on random data`},
		{"Q4MatVec/odd-67x1120 examples --kernels examples --variant repacked", `^PASS (?s:.*)Declared accuracy: float16 scales`},
		{"Add/real data --kernels examples", `^PASS (?s:.*)agree with expected data`},
		{"RootSum/default all-nan-reference --kernels all-nan-reference --variant wrong", `^FAIL: on values between 0 and 1`},
		{"Dot/K14336 low-precision-defined --kernels low-precision-defined --variant tf32", `^FAIL: on sums with few terms`},
		{"Dot/K14336 low-precision-defined --kernels low-precision-defined --variant backwards", `^PASS (?s:.*)sums with few terms`},
		{"Sort/odd-length examples --kernels examples --variant bitonic", `^PASS `},
		{"Sort/one one.json --kernels examples --variant bitonic", `^PASS: the case needs no dispatch`},
		{"EyeLike/wide diagonal --kernels diagonal --variant indirect", `^PASS `},
		{"Double/default in-place --kernels in-place --variant double", `^PASS `},
		{"Add/channels examples --kernels examples --variant plain", `^UNCHECKED`},
	} {
		must(t, os.RemoveAll("out"))
		wgslbench(t, 0, "export --out out "+c.export)
		if got := open("out"); !regexp.MustCompile(c.want).MatchString(got) {
			t.Errorf("export %s: the page says\n%s\nwant %s", c.export, got, c.want)
		}
	}
}

// verdictLog is a browser's log, which passes on the first verdict that a page writes to the console.
type verdictLog chan string

func (l verdictLog) Write(text []byte) (int, error) {
	if verdict := regexp.MustCompile(`"(PASS|FAIL|SKIP|UNCHECKED)\b.*`).Find(text); verdict != nil && len(l) == 0 {
		l <- string(verdict)
	}
	return len(text), nil
}

// Firefox lacks a limit that Chrome has.
func TestAnExportedPageRunsInFirefox(t *testing.T) {
	inEmptyFolder(t, testdata+"/diagonal")
	wgslbench(t, 0, "export EyeLike/wide diagonal --kernels diagonal --variant indirect --out out")
	page, err := filepath.Abs("out/index.html")
	must(t, err)
	files, err := module.Files(t.Context(), io.Discard)
	must(t, err)
	site, err := server.Start(files, 0)
	must(t, err)
	defer site.Close()
	log := make(verdictLog, 1)
	config := browser.Config{Choice: browser.Choice{Kind: browser.Firefox}, Adapter: browser.Software, Args: []string{page}, Log: log}
	firefox, err := browser.Start(t.Context(), site, config, func(*browser.Engine) error { return nil })
	must(t, err)
	defer firefox.Close()
	select {
	case verdict := <-log:
		clitest.Contains(t, verdict, `"PASS `)
	case <-time.After(3 * time.Minute):
		t.Error("the page gave no verdict")
	}
}

// A result of the interpreter has shaders for subgroups of 32, which the software adapter lacks.
func TestOtherSizesOfSubgroupAreNamed(t *testing.T) {
	inEmptyFolder(t)
	write(t, "rows.json", `{"op": "Softmax", "cases": [{"name": "rows", "inputs": {"input": {"dtype": "float32", "shape": [4, 512]}}}]}`)
	wgslbench(t, 0, "test rows.json --adapter interpreter --variant= --json ran.json")
	const want = "planned for subgroups of 32 to 32 threads"
	clitest.Contains(t, wgslbench(t, 1, "test --replay ran.json --adapter software"), want)
	wgslbench(t, 0, "export Softmax/rows --from ran.json --out out")
	clitest.Contains(t, pageOpener(t)("out"), want)
}

func TestExportWhatRan(t *testing.T) {
	inEmptyFolder(t)
	wgslbench(t, 0, "new my-op")
	wgslbench(t, 0, "test --random 0 --kernels my-op my-op --json ran.json")
	ran := expect(t, results(t, "ran.json"), "MyOp/known-values", "fast", result.Pass)
	edit(t, "my-op/fast.wgsl", "alpha * values", "values")

	wgslbench(t, 0, "export MyOp/known-values --from ran.json --kernels my-op")
	const dir = "MyOp-known-values-fast/"
	var described struct {
		Format     int
		ShaderHash string
		Steps      []struct {
			Shader string
			Groups [3]int
		}
	}
	must(t, json.Unmarshal([]byte(read(t, dir+"plan.json")), &described))
	step := described.Steps[0]
	if described.Format != 1 || described.ShaderHash != ran.ShaderHash || step.Groups != ran.Plan.Steps[0].Groups || read(t, dir+step.Shader) != ran.Plan.Steps[0].Code {
		t.Errorf("this is not what ran: %+v", described)
	}
	page := read(t, dir+"index.html")
	clitest.Contains(t, page, "default-src 'none'")
	for _, word := range []string{"WebAssembly", "fetch(", "http:", "https:", " src="} {
		if strings.Contains(page, word) {
			t.Errorf("the page has %q", word)
		}
	}

	for line, want := range map[string]string{
		"MyOp/known-values --from ran.json --kernels my-op":               "never overwritten",
		"MyOp/known-values --from ran.json":                               "defines it with --kernels",
		"MyOp/known-value --from ran.json --kernels my-op":                `did you mean "MyOp/known-values"`,
		"MyOp/known-values --from ran.json --kernels my-op --variant odd": "fast, plain",
		"MyOp/known-values --from my-op/cases.json":                       "not a result file",
		"MyOp/known-values my-op --kernels my-op --variant odd":           "fast, plain",
		"MyOp/known-values": "there is no case",
		"":                  "needs a case",
	} {
		clitest.Contains(t, wgslbench(t, 2, "export "+line), want)
	}

	// A result from someone else cannot put just any file into the page.
	secret := filepath.ToSlash(filepath.Join(t.TempDir(), "secret"))
	write(t, secret, strings.Repeat("x", 20))
	write(t, "foreign.json", regexp.MustCompile(`"kind":\s*"values"`).ReplaceAllString(read(t, "ran.json"), `"kind": "file", "path": "`+secret+`"`))
	clitest.Contains(t, wgslbench(t, 2, "export MyOp/known-values --from foreign.json --kernels my-op --out foreign"), "--allow-outside")
	write(t, "damaged.json", regexp.MustCompile(`"packed":\s*"[^"]*"`).ReplaceAllString(read(t, "ran.json"), `"packed": ""`))
	clitest.Contains(t, wgslbench(t, 2, "export MyOp/known-values --from damaged.json --kernels my-op --out damaged"), "damaged")
}
