package wgslbench

import _ "embed"

// PackageLock pins the npm packages of the page's editor, each with its hash.
//
//go:embed package-lock.json
var PackageLock []byte
