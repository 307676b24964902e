package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.com/wgslbench/headless/internal/userfiles"
	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/page/workspace"
)

func (a *app) serveCommand() *cobra.Command {
	var flags inputFlags
	var port int
	cmd := &cobra.Command{
		Use:   "serve [PATH...]",
		Short: "Serve the page on loopback and print its URL",
		Long: `Serve the page on loopback and print its URL.

The page gets the cases, models and recordings in each PATH, their data files, and the folders of --kernels.
When one of these is saved, the page runs again and shows the change.

A browser keeps saved runs by port, so give --port to find them again next time.`,
		Example: `  wgslbench serve
  wgslbench serve --port 8080 --kernels my-kernel my-kernel/cases.json`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if port < 0 || port > 65535 {
				return fmt.Errorf("--port %d: must be from 1 to 65535", port)
			}
			if _, err := a.load(&flags, paths); err != nil {
				return err
			}
			ctx := cmd.Context()
			if err := a.startServer(ctx, port); err != nil {
				return err
			}
			if len(paths)+len(flags.kernels) > 0 {
				a.server.Handle("GET /"+workspace.Route, userfiles.Start(ctx, userfiles.Sources{
					Paths: paths, Kernels: flags.kernels, Op: flags.op, AllowOutside: flags.allowOutside, DataURL: a.server.DataURL,
				}))
			}
			if _, err := fmt.Fprintln(a.stdout, a.server.URL+pageQuery(&flags)); err != nil {
				return err
			}
			a.say("Open that in a browser with WebGPU. Ctrl-C stops the server.")
			<-ctx.Done()
			return ctx.Err()
		},
	}
	flags.register(cmd)
	cmd.Flags().IntVar(&port, "port", 0, "listen on this `PORT`, in place of a free one")
	return cmd
}

// pageQuery makes the page start with the command line's selection.
func pageQuery(f *inputFlags) string {
	q := query.Query{Filter: f.Filter, Primary: f.Primary, Steps: f.steps, Dims: f.dims}
	if f.Preset == suite.ModelPreset {
		q.View = query.ModelsView
	} else if f.Preset != "" {
		q.Presets = strings.Split(f.Preset, ",")
	}
	return strings.TrimSuffix("?"+q.String(), "?")
}
