package cli

import (
	"errors"
	"math/rand/v2"

	"github.com/spf13/cobra"

	"example.com/wgslbench/internal/result"
)

func (a *app) testCommand() *cobra.Command {
	f, random := &runFlags{}, &randomRun{app: a}
	cmd := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Check every variant that can run; no timing",
		Long: `Check every variant that can run; no timing.

A PATH is a case file, or a folder of them. With none, the built-in cases are used.
With --random, cases are drawn around tile and alignment boundaries instead, and a
failing one is shrunk and saved, with a command that reproduces it.`,
		Example: `  wgslbench test my-cases/
  wgslbench test --without shader-f16,subgroups --limits default
  wgslbench test --random 200 --seed 1 --op MatMulBnb4`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			switch given := cmd.Flags().Changed; {
			case given("seed") && !given("random"):
				return errors.New("--seed needs --random")
			case !given("random"):
				return a.run(cmd.Context(), f, paths)
			case len(paths) > 0 || given("preset") || given("primary"):
				return errors.New("--random draws its own cases, so it takes no PATH, --preset or --primary; --op and --filter narrow it")
			case !given("seed"):
				random.seed = rand.Uint64N(1e6)
			}
			cmd.Flags().Visit(random.keepFlag)
			return random.run(cmd.Context(), f)
		},
	}
	f.register(cmd, result.AllVariants)
	cmd.Flags().IntVar(&random.count, "random", 0, "draw `N` random cases, of the operator of --op or else of all")
	cmd.Flags().Uint64Var(&random.seed, "seed", 0, "the seed `S` of --random; without it, one is picked and printed")
	return cmd
}
