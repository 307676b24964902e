//go:build embedwasm

package module

import (
	"context"
	"embed"
	"io"
	"io/fs"
)

//go:embed built
var built embed.FS

// Files returns what `make build` put into this binary.
func Files(context.Context, io.Writer) (fs.FS, error) { return fs.Sub(built, "built") }
