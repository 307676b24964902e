package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/text/spell"
)

// modelFlags size the models that have no data sets.
type modelFlags struct {
	steps, dims []string
}

func (f *modelFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.steps, "step", nil, "give a decoder `NEW:TOTAL` tokens, in place of 1:1024 and 512:512; may be repeated")
	cmd.Flags().StringArrayVar(&f.dims, "dim", nil, "give a model's free size or scalar input a value, as `NAME=N`; may be repeated")
}

func (f *modelFlags) sizes() (suite.Sizes, error) { return suite.ParseSizes(f.steps, f.dims) }

// refuseIdleSizes refuses a --step or --dim that no model used, which would otherwise seem to have taken effect.
func refuseIdleSizes(s *suite.Suite) error {
	if len(s.Steps) > 0 && !s.HasDecoder {
		return errors.New("--step is for a decoder's .onnx file, whose inputs have a free sequence_length; a data set has its own sizes, and --dim sets any other")
	}
	for _, name := range slices.Sorted(maps.Keys(s.Dims)) {
		if !slices.Contains(s.FreeSizes, name) {
			return fmt.Errorf("--dim: no model has a free size or a scalar input %q%s", name, spell.Hint(name, lists.SortedSet(s.FreeSizes)))
		}
	}
	return nil
}
