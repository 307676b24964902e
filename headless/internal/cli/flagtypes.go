package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"example.com/wgslbench/internal/result/compare"
)

// choice is a flag that takes one of a few words.
type choice struct {
	value *string
	words []string
}

func (c choice) String() string { return *c.value }

func (c choice) Type() string { return strings.Join(c.words, "|") }

func (c choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return errors.New("must be one of " + strings.Join(c.words, ", "))
	}
	*c.value = word
	return nil
}

// choiceFlag adds a flag whose default is the first of its words.
func choiceFlag(cmd *cobra.Command, value *string, name, usage string, words ...string) {
	*value = words[0]
	cmd.Flags().Var(choice{value, words}, name, usage)
	complete(cmd, name, words...)
}

// complete offers words to a shell's completion of a flag.
func complete(cmd *cobra.Command, name string, words ...string) {
	// It fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

// registerThreshold adds the flag for a share, which is written as a percentage.
func registerThreshold(cmd *cobra.Command, share *float64) {
	*share = compare.DefaultThreshold
	cmd.Flags().Func("threshold", "the least slowdown, in `PERCENT`, that counts as a regression", func(text string) error {
		number, hasSign := strings.CutSuffix(text, "%")
		percent, err := strconv.ParseFloat(number, 64)
		switch {
		case err != nil || percent < 0 || math.IsNaN(percent) || math.IsInf(percent, 0):
			return errors.New("must be a percentage, such as 5%")
		case !hasSign && percent > 0 && percent < 1:
			return fmt.Errorf("could mean %.4g%% or %.4g%%: write one of those", percent, 100*percent)
		}
		*share = percent / 100
		return nil
	})
	cmd.Flag("threshold").DefValue = fmt.Sprintf("%.4g%%", 100**share)
}
