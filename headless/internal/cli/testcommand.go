package cli

import (
	"errors"
	"math/rand/v2"

	"github.com/spf13/cobra"

	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/cover"
)

func (a *app) testCommand() *cobra.Command {
	f, r := &runFlags{}, &randomRun{app: a, smallest: map[*result.File]map[[2]string]random.Case{}}
	cmd := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Check every variant that can run; no timing",
		Long: `Check every variant that can run; no timing.

A PATH is a case file, or a folder of them. With none, the built-in cases are used.
Each of your variants also gets two dozen random cases that it accepts, unless --filter
is given, or --random 0. With --random N, N cases are drawn in place of all others.
A random case that fails is shrunk and saved, with a command that reproduces it.`,
		Example: `  wgslbench test my-cases/
  wgslbench test --without shader-f16,subgroups --limits default
  wgslbench test --random 200 --seed 1 --op MatMulBnb4`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			cmd.Flags().Visit(r.keepFlag)
			given := cmd.Flags().Changed
			byDefault := !given("random") && !given("filter") && !given("replay")
			switch {
			case byDefault:
				if !given("seed") {
					r.seed = cover.DefaultSeed
				}
				return r.runWithRandomCases(cmd.Context(), f, paths)
			case r.count == 0 && given("seed"):
				return errIdleSeed
			case r.count == 0:
				return a.run(cmd.Context(), f, paths)
			case len(paths) > 0 || given("preset") || given("primary"):
				return errors.New("--random draws its own cases, so it takes no PATH, --preset or --primary; --op and --filter narrow it")
			case !given("seed"):
				r.seed = rand.Uint64N(1e6)
			}
			return r.run(cmd.Context(), f)
		},
	}
	f.register(cmd, result.AllVariants)
	cmd.Flags().IntVar(&r.count, "random", 0, "draw `N` random cases, of the operator of --op or else of all; 0 draws none, not even for your variants")
	cmd.Flags().Uint64Var(&r.seed, "seed", 0, "the seed `S` of the random cases; without it, that is 1, or with --random N one is picked and printed")
	return cmd
}
