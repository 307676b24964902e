// Package version says which wgslbench this is.
package version

import "runtime/debug"

// stamp is set by the linker, in a build from sources that have no history.
var stamp string

// String is the module's version as the Go toolchain stamped it: a tag, or a
// pseudo-version with the commit.
func String() string {
	if stamp != "" {
		return stamp
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

// LinkerFlag gives another build this one's version.
func LinkerFlag() string { return "-X example.com/wgslbench/internal/result/version.stamp=" + String() }
