package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"example.com/wgslbench/headless/internal/disk"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/scaffold"
	"example.com/wgslbench/internal/text/shell"
)

func (a *app) newCommand() *cobra.Command {
	var from string
	cmd := &cobra.Command{
		Use:   "new DIR",
		Short: "Write a working kernel folder to edit; needs no browser",
		Long: `Write a kernel folder that passes as it is: a manifest, shaders and a few small cases.

With --from it is a copy of a built-in variant, which then runs beside the built-in
default. Without, it is a new operator named after DIR. No file is ever overwritten.`,
		Example: `  wgslbench new my-matmul --from MatMulBnb4/plain
  wgslbench new my-op`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" {
				return errors.New("new takes one folder, as in `wgslbench new my-op`")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			lib, _ := library.Load()
			if cmd.Flags().Changed("from") {
				files, name, err := scaffold.Variant(lib, from)
				if err != nil {
					return fmt.Errorf("--from: %w", err)
				}
				return a.writeFolder(args[0], files, "the variant "+name)
			}
			files, name := scaffold.Operator(lib, filepath.Base(disk.Absolute(args[0])))
			return a.writeFolder(args[0], files, "the operator "+name)
		},
	}
	cmd.Flags().StringVar(&from, "from", "", "copy the built-in variant `OP/VARIANT`")
	_ = cmd.RegisterFlagCompletionFunc("from", completeBuiltinVariants) // the flag exists
	return cmd
}

func (a *app) writeFolder(dir string, files map[string][]byte, what string) error {
	if err := a.create(dir, files); err != nil {
		return err
	}
	dir = shell.Quote(dir)
	a.say("That is %s. Check and time it, and add --watch to do so at each save:\n\n  wgslbench run --kernels %s %s\n", what, dir, dir)
	return nil
}

// create writes new files, and lists them.
func (a *app) create(dir string, files map[string][]byte) error {
	if err := a.gate.begin(); err != nil {
		return err
	}
	paths, err := disk.Create(dir, files)
	if err != nil {
		return err
	}
	return a.printNames(paths...)
}

func completeBuiltinVariants(*cobra.Command, []string, string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	lib, _ := library.Load()
	for _, o := range lib.Operators {
		for _, v := range o.Variants {
			names = append(names, cobra.CompletionWithDesc(o.Name+"/"+v.Name, v.Summary))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
