package record

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"example.com/wgslbench/headless/internal/browser"
	"example.com/wgslbench/headless/internal/disk"
)

// Page is what to record.
type Page struct {
	// Name is what a recording calls it. It has no query, fragment or password, in which there may be secrets.
	Name string
	URL  string
	// Local says that the page is on this machine, and so the user's own.
	Local bool

	server *http.Server
	root   *os.Root
}

// NewPage takes a URL, an HTML file, or a folder with an index.html. A file's folder is served until Close.
func NewPage(given string) (*Page, error) {
	if u, _ := url.Parse(given); browser.IsWebAddress(given) {
		return &Page{Name: (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String(), URL: given, Local: browser.IsLocal(given)}, nil
	}
	path, query, _ := strings.Cut(given, "?")
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("%s is neither an http or https URL, nor a file or a folder", given)
	}
	dir, file := filepath.Dir(path), filepath.Base(path)
	if info.IsDir() {
		dir, file = path, "index.html"
	}
	p := &Page{Name: filepath.Base(disk.Absolute(path)), Local: true}
	if p.root, err = os.OpenRoot(dir); err != nil {
		return nil, err
	}
	if _, err := p.root.Stat(file); err != nil {
		p.Close()
		return nil, fmt.Errorf("%s has no %s", dir, file)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		p.Close()
		return nil, err
	}
	p.URL = (&url.URL{Scheme: "http", Host: listener.Addr().String(), Path: "/" + file, RawQuery: query}).String()
	files := http.FileServerFS(p.root.FS())
	p.server = &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Another site could otherwise read the folder, under a name of its own that leads here.
		if r.Host != listener.Addr().String() || r.Header.Get("Sec-Fetch-Site") == "cross-site" {
			http.Error(w, "only the recorded page may read these files", http.StatusForbidden)
			return
		}
		files.ServeHTTP(w, r)
	})}
	go func() { _ = p.server.Serve(listener) }() // it ends with Close
	return p, nil
}

// Close stops serving the page.
func (p *Page) Close() {
	if p.server != nil {
		_ = p.server.Close() // nothing more is wanted of it
	}
	if p.root != nil {
		_ = p.root.Close() // nothing was written
	}
}

// open does not wait for the page to finish loading, since a script may work for long before that.
func (p *Page) open(ctx, tab context.Context, limit time.Duration) error {
	opening, cancel := context.WithTimeout(tab, limit)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	opened, err := chromedp.Call(opening, page.Navigate, page.NavigateParams{URL: p.URL})
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case opening.Err() != nil:
		return fmt.Errorf("%s did not answer within %v", p.Name, limit)
	case err != nil:
		return fmt.Errorf("%s did not load: %w", p.Name, err)
	case opened.ErrorText != "":
		return fmt.Errorf("%s did not load: %s", p.Name, opened.ErrorText)
	}
	return nil
}
