package server

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net/http"
	"sync"
	"time"
)

const maxAnswerBytes = 256 << 20

// Link carries requests to one page and its answers back. It is plain HTTP, so
// that a browser need only be given a URL. Only a page with the link's random
// token is listened to.
type Link struct {
	// URL is the page to open. The token is in its fragment, which is never sent anywhere.
	URL string

	requests, answers chan []byte
	gone              chan struct{}
	// Close ends the link, and fails any call that waits on it.
	Close func()
}

// NewLink makes a link for a page that is yet to be opened.
func (s *Server) NewLink() *Link {
	token := rand.Text()
	l := &Link{URL: s.URL + "driver.html#" + token, requests: make(chan []byte), answers: make(chan []byte), gone: make(chan struct{})}
	l.Close = sync.OnceFunc(func() {
		s.links.Delete(token)
		close(l.gone)
	})
	s.links.Store(token, l)
	return l
}

var errGone = errors.New("the browser died")

// Call sends a request and waits for its answer. After an error the link is of no more use.
func (l *Link) Call(ctx context.Context, request []byte) ([]byte, error) {
	send, receive := l.requests, chan []byte(nil)
	for {
		select {
		case send <- request:
			send, receive = nil, l.answers
		case answer := <-receive:
			return answer, nil
		case <-l.gone:
			return nil, errGone
		case <-ctx.Done():
			l.Close() // a late answer must not be taken for the next request's
			return nil, ctx.Err()
		}
	}
}

func (s *Server) serveLink(w http.ResponseWriter, r *http.Request) {
	l, ok := s.links.Load(r.Header.Get("X-Token"))
	switch {
	case !ok:
		http.Error(w, "wrong token", http.StatusForbidden)
	case r.PathValue("action") == "alive":
		l.(*Link).hold(w, r)
	case r.PathValue("action") == "exchange":
		l.(*Link).exchange(w, r)
	default:
		http.NotFound(w, r)
	}
}

// hold keeps a request open for the page's life, so that its death is noticed at once.
func (l *Link) hold(w http.ResponseWriter, r *http.Request) {
	_ = http.NewResponseController(w).Flush() // a browser gives up on headers that never come
	select {
	case <-r.Context().Done():
		l.Close()
	case <-l.gone:
	}
}

// exchange takes the answer to the last request, if there is one, and replies with the next.
func (l *Link) exchange(w http.ResponseWriter, r *http.Request) {
	answer, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxAnswerBytes))
	if err != nil {
		l.Close()
	}
	deliver, next := l.answers, chan []byte(nil)
	if len(answer) == 0 {
		deliver, next = nil, l.requests
	}
	for {
		select {
		case deliver <- answer:
			deliver, next = nil, l.requests
		case request := <-next:
			_, _ = w.Write(request) // if the page is gone, hold notices
			return
		case <-time.After(time.Minute):
			w.WriteHeader(http.StatusNoContent) // the page asks again
			return
		case <-l.gone:
			http.Error(w, "the link is closed", http.StatusGone)
			return
		}
	}
}
