// Command mksite does the parts of the Makefile that need Go.
//
//	mksite editor FILE        bundles the editor
//	mksite site OUT DIR...    writes the files of each DIR as one static site
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"example.com/wgslbench/headless/internal/editor"
	"example.com/wgslbench/headless/internal/site"
	"example.com/wgslbench/internal/lists"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "mksite:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 2 && args[0] == "editor":
		script, err := editor.Bundle(context.Background(), os.Stderr)
		if err != nil {
			return err
		}
		return os.WriteFile(args[1], script, 0o644)
	case len(args) > 2 && args[0] == "site":
		files, err := site.Assemble(lists.Map(args[2:], os.DirFS)...)
		if err != nil {
			return err
		}
		return os.CopyFS(args[1], files)
	}
	return errors.New("usage: mksite site OUT DIR..., or mksite editor FILE")
}
