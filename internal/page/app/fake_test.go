package app

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/page/history"
	"example.com/wgslbench/internal/page/storage"
	"example.com/wgslbench/internal/page/workspace"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/profile"
)

// fakeHost has an engine that judges plans by their text, and files and storage in memory.
type fakeHost struct {
	// onTask, if set, is called during each task, which fails if it does.
	onTask func(ctx context.Context, name string) error

	local, database storage.Memory

	mu   sync.Mutex
	disk map[string]string
	// earlier has the queries that Back would return to.
	query   string
	earlier []string
}

func newHost() *fakeHost { return &fakeHost{disk: map[string]string{}} }

func (h *fakeHost) Call(ctx context.Context, request protocol.Request) (r protocol.Response, err error) {
	r.Environment = &result.Environment{Info: device.Baseline()}
	r.Ceilings = &result.Ceilings{DispatchUs: 2, CopyGBs: 100, F32Gflops: 1000}
	if request.Task == nil {
		return r, nil
	}
	if request.Task.IsModel() {
		r.Outcomes = slices.Repeat([]protocol.Outcome{{Entry: result.Entry{Status: result.Skip, Reason: "this engine runs no model"}}}, len(request.Task.Candidates))
		return r, nil
	}
	if h.onTask != nil {
		err = h.onTask(ctx, request.Task.Call.Case.Name)
	}
	for _, c := range request.Task.Candidates {
		r.Outcomes = append(r.Outcomes, outcome(c.Plan))
	}
	return r, err
}

// outcome goes by words in the shader. A plan takes 10 µs, and half that if it is QUICK or has 64 threads.
func outcome(p *plan.Plan) protocol.Outcome {
	code, us := p.Steps[0].Code, 10.0
	if before, _, found := strings.Cut(code, "MISSPELT"); found {
		messages := []result.CompilerMessage{{CodeLine: 1 + strings.Count(before, "\n"), Text: "unresolved name"}}
		return protocol.Outcome{Entry: result.Entry{Status: result.Error, Cause: &result.Cause{Kind: result.NotCompiled, Messages: messages}}}
	}
	if strings.Contains(code, "WRONG") {
		return protocol.Outcome{Entry: result.Entry{Status: result.Fail, Reason: "an element is wrong"}}
	}
	if strings.Contains(code, "QUICK") || p.Tunables["workgroupSize"] == 64 {
		us = 5
	}
	return protocol.Outcome{Entry: result.Entry{Status: result.Pass, MedianUs: us, LowUs: 0.99 * us, HighUs: 1.01 * us}}
}

func (*fakeHost) Restart(context.Context) error { return nil }
func (*fakeHost) Site() string                  { return "https://example.com/" }
func (*fakeHost) Copy(string) error             { return nil }

func (h *fakeHost) locked(act func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	act()
}

func (h *fakeHost) Storage() (storage.Storage, storage.Storage) { return &h.local, &h.database }

func (h *fakeHost) SetQuery(query string, step bool) {
	h.locked(func() {
		if step {
			h.earlier = append(h.earlier, h.query)
		}
		h.query = query
	})
}

func (h *fakeHost) Download(name string, data []byte) {
	h.locked(func() { h.disk[name] = string(data) })
}

func (*fakeHost) Describe(bool) (*result.Environment, error) {
	return &result.Environment{Info: device.Baseline()}, nil
}

func (*fakeHost) LoadEngine(context.Context) error { return nil }

// Count takes the request through JSON, as on its way to a Worker.
func (h *fakeHost) Count(_ context.Context, r *profile.Request) (profile.Answer, error) {
	var received profile.Request
	sent, err := json.Marshal(r)
	if err == nil {
		err = json.Unmarshal(sent, &received)
	}
	if err != nil {
		return profile.Answer{}, err
	}
	return profile.Respond(&received, h.Fetch), nil
}

func (h *fakeHost) URLOf(data []byte) string {
	url := "blob:" + rand.Text()
	h.Download(url, data)
	return url
}

func (h *fakeHost) Fetch(url string, offset, n int) (data []byte, err error) {
	h.locked(func() { data = []byte(h.disk[url]) })
	if len(data) == 0 {
		return nil, errors.New("status 404")
	}
	return data[offset : offset+n], nil
}

// session is an app with a test's shorthand.
type session struct {
	*App
	*fakeHost
	t testing.TB
}

func begin(t testing.TB, h *fakeHost, query string) session {
	h.locked(func() { h.query = query })
	s := session{New(h, query), h, t}
	s.Start(t.Context())
	<-s.runs.restored
	s.sees("baseline")
	return s
}

// saved waits for the database, and gives the runs in it.
func (s session) saved() (runs []history.Run) {
	var written chan struct{}
	s.update(func() { written = s.runs.written })
	<-written
	for _, id := range s.runs.history.IDs() {
		run, _ := s.runs.history.Load(id)
		runs = append(runs, run)
	}
	return runs
}

// reloaded is the page after a reload.
func (s session) reloaded() session {
	s.saved()
	return begin(s.t, s.fakeHost, s.query)
}

func (s session) do(name, value string) { s.Handle(Event{Name: name, Value: value}) }

// downloaded waits for a file.
func (s session) downloaded(name string) (data string) {
	for {
		s.locked(func() { data = s.disk[name] })
		if data != "" {
			return data
		}
		<-s.Changed
	}
}

// lacks fails if the page now holds the text.
func (s session) lacks(text string) {
	s.t.Helper()
	if strings.Contains(s.sees(), text) {
		s.t.Errorf("the page has %q", text)
	}
}

// sees waits for the page to hold all the texts, and returns it. The editor's text and messages come after the markup.
func (s session) sees(texts ...string) string {
	s.t.Helper()
	for deadline := time.After(time.Minute); ; {
		frame, err := s.Render()
		html := frame.HTML
		if sheet := frame.Sheet; sheet != nil {
			html += fmt.Sprintf("%s%+v", sheet.Text, sheet.Messages)
		}
		if err != nil {
			s.t.Fatal(err)
		}
		if !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(html, text) }) {
			return html
		}
		select {
		case <-s.Changed:
		case <-deadline:
			s.t.Fatalf("the page never had all of %q:\n%.6000s", texts, html)
		}
	}
}

// dataFiles takes names and contents in turn.
func (h *fakeHost) dataFiles(files ...string) (list []workspace.DataFile) {
	for pair := range slices.Chunk(files, 2) {
		list = append(list, workspace.DataFile{Path: pair[0], URL: h.URLOf([]byte(pair[1])), Size: len(pair[1])})
	}
	return list
}

func (s session) drop(files ...string) { s.Drop(s.dataFiles(files...)) }

const idle = `data-do="run">`

func (s session) run() string {
	s.Handle(Event{Name: "run"})
	return s.sees(idle)
}

// cases is a file whose cases are called c0, c1 and so on.
func cases(n int) string {
	var list []string
	for i := range n {
		list = append(list, fmt.Sprintf(`{"name": "c%d", "inputs": {"input": {"dtype": "float32", "shape": [%d, 8]}}}`, i, i+1))
	}
	return `{"op": "EyeLike", "cases": [` + strings.Join(list, ",") + `]}`
}
