package cli

import (
	"context"

	"github.com/spf13/cobra"

	"example.com/wgslbench/headless/internal/ortweb"
	"example.com/wgslbench/internal/run/runner"
)

// speedFlags set tuned choices in place of the defaults, and the peer beside them.
type speedFlags struct {
	tuning, peer, peerDir string
}

const ortPeer = "ort"

func (f *speedFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.tuning, "tuning", "", "use the variants and tunables that tune wrote to `FILE`")
	flags.Var(choice{&f.peer, []string{ortPeer}}, "peer", "run ONNX Runtime Web "+ortweb.Version+" beside each case")
	flags.StringVar(&f.peerDir, "peer-dir", "", "take the peer's npm package from `DIR`, in place of fetching it")
	complete(cmd, "peer", ortPeer)
}

// loadTuningAndPeer reads the tuning file and finds the peer, before any browser starts.
func (a *app) loadTuningAndPeer(ctx context.Context, f *speedFlags, options *runner.Options) (err error) {
	if f.tuning != "" {
		if options.Tuning, err = readTuning(f.tuning); err != nil {
			return err
		}
	}
	var runtime ortweb.Runtime
	switch {
	case f.peerDir != "":
		runtime, err = ortweb.In(f.peerDir)
	case f.peer != "":
		runtime, err = ortweb.Cached(ctx, a.stderr)
	default:
		return nil
	}
	if err != nil {
		return err
	}
	if f.peerDir != "" {
		a.runtime.Chosen.Store(&runtime)
	}
	options.Peer, options.PeerURL = "onnxruntime-web "+runtime.Version, runner.RuntimePath
	return nil
}
