// Package web holds the static site, less the files that are built, and the page's templates.
package web

import "embed"

// Site is the folder site, whose files are served as they are.
//
//go:embed site
var Site embed.FS

// Editor is the folder editor: the sources of the site's editor.js.
//
//go:embed editor
var Editor embed.FS

// Templates is the folder templates, which the page and the HTML report share.
//
//go:embed templates
var Templates embed.FS

// Style is the style sheet for results, which the HTML report carries inside it.
//
//go:embed site/base.css site/model.css site/results.css
var Style embed.FS
