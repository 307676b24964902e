package app

import (
	"strings"

	"example.com/wgslbench/internal/report"
)

// flagsOnThePage has the page's words for the flags that messages name.
var flagsOnThePage = strings.NewReplacer(
	" or pass --op", "",
	"--kernels DIR", "a kernel folder",
	"variants in --kernels", "variants in your kernel folders",
	"--allow-outside", "wgslbench serve --allow-outside",
	"with --dim ", "under Sizes, as ",
	"--dim", "Sizes",
	"--step sets", "Steps sets",
	"--step ", "step ",
	"--variant all", "the Variant “all that can run”",
	"--without int8", "leaving out int8 under Cases",
	"--timeout raises", "timeout=10m in the page's URL raises",
	"--json", "wgslbench run --json",
)

// advice makes a message printable, and rewords what it says of the command's flags.
func advice(message string) string { return report.Printable(flagsOnThePage.Replace(message)) }
