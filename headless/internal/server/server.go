// Package server is the local web server. It listens on loopback, answers only
// requests that are meant for it, and serves only what it was given.
package server

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"example.com/wgslbench/headless/internal/module"
	"example.com/wgslbench/web"
)

// Server is listening until it is closed.
type Server struct {
	// URL ends in a slash.
	URL string

	http *http.Server
	mux  *http.ServeMux
	port string

	// secret goes into the name of each data file.
	secret string
	links  sync.Map // each *Link, by its token
	files  sync.Map // the path of each data file, by its name
}

// Start serves the site and the built files on a port, or on a free one if that is 0.
func Start(built fs.FS, port int) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return nil, fmt.Errorf("starting the local server: %w", err)
	}
	s := &Server{URL: "http://" + listener.Addr().String() + "/", mux: http.NewServeMux(), secret: rand.Text()}
	_, s.port, _ = net.SplitHostPort(listener.Addr().String())
	site, _ := fs.Sub(web.Site, "site") // the name is valid
	s.mux.Handle("GET /", http.FileServerFS(site))
	for _, name := range module.Names {
		s.mux.Handle("GET /"+name, http.FileServerFS(built))
	}
	s.mux.HandleFunc("GET /data/{name}", s.serveData)
	s.mux.HandleFunc("POST /engine/{action}", s.serveLink)
	s.http = &http.Server{Handler: s, ReadHeaderTimeout: time.Minute}
	go func() { _ = s.http.Serve(listener) }() // it returns when the server is closed
	return s, nil
}

// Close stops the server and ends its connections.
func (s *Server) Close() { _ = s.http.Close() }

// Handle adds a route, which is guarded like the others.
func (s *Server) Handle(pattern string, handler http.Handler) { s.mux.Handle(pattern, handler) }

// ServeHTTP refuses a foreign Host, which a rebound DNS name would have, and a foreign Origin.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ours := r.Host == "127.0.0.1:"+s.port || r.Host == "localhost:"+s.port
	if origin := r.Header.Get("Origin"); !ours || origin != "" && origin != "http://"+r.Host {
		http.Error(w, "this server answers only its own pages", http.StatusForbidden)
		return
	}
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
	w.Header().Set("Cache-Control", "no-cache")
	s.mux.ServeHTTP(w, r)
}

// DataURL makes one file available, under a name that cannot be guessed. The URL is relative to the site.
func (s *Server) DataURL(path string) string {
	name := fmt.Sprintf("%.16x", sha256.Sum256([]byte(s.secret+path)))
	s.files.Store(name, path)
	return "data/" + name
}

func (s *Server) serveData(w http.ResponseWriter, r *http.Request) {
	path, ok := s.files.Load(r.PathValue("name"))
	if !ok {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	http.ServeFile(w, r, path.(string))
}
