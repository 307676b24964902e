package browser

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"example.com/wgslbench/headless/internal/server"
)

// A grid may queue a request for a session until one of its machines is free.
const sessionTimeout = 5 * time.Minute

// webDriver is a session of the W3C WebDriver protocol, of which four commands are needed.
type webDriver struct {
	url string // the endpoint's, and then the session's
}

type object = map[string]any

func startWebDriver(ctx context.Context, s *server.Server, c Config, wanted capabilities) (*instance, error) {
	t := &webDriver{url: strings.TrimRight(c.Remote.URL, "/")}
	request := object{"capabilities": object{"alwaysMatch": wanted}}
	var session struct {
		ID           string `json:"sessionId"`
		Capabilities struct{ BrowserName, BrowserVersion string }
	}
	// After an interrupt the answer is still awaited for a while, since only a known session can be ended.
	starting, cancel := context.WithTimeout(context.WithoutCancel(ctx), sessionTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(10*time.Second, cancel) })()
	if err := t.command(starting, http.MethodPost, "/session", request, &session); err != nil {
		return nil, fmt.Errorf("asking WebDriver for %s: %w", c.Kind, err)
	} else if session.ID == "" {
		return nil, fmt.Errorf("asking WebDriver for %s: the answer names no session", c.Kind)
	}
	t.url += "/session/" + url.PathEscape(session.ID)
	running := &instance{call: t.call, close: t.close}
	if name, version := session.Capabilities.BrowserName, session.Capabilities.BrowserVersion; name != "" && version != "" {
		running.version = strings.ToUpper(name[:1]) + name[1:] + " " + version
	}
	if err := t.load(ctx, driverPage(cmp.Or(c.Remote.Site, s.URL))); err != nil {
		t.close()
		return nil, err
	}
	return running, nil
}

// driverPage takes the address of the site's folder, or of one of its pages.
func driverPage(site string) string {
	u, err := url.Parse(site)
	if err != nil {
		return site
	}
	u.Fragment = ""
	if strings.HasSuffix(u.Path, ".html") {
		return u.JoinPath("..", "driver.html").String()
	}
	return u.JoinPath("driver.html").String()
}

func (t *webDriver) load(ctx context.Context, page string) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	err := t.command(ctx, http.MethodPost, "/url", object{"url": page}, nil)
	var found bool
	if err == nil {
		err = t.execute(ctx, `arguments[0](typeof beginCall === "function")`, &found)
	}
	if err != nil {
		return fmt.Errorf("loading %s: %w", page, err)
	} else if !found {
		return fmt.Errorf("the browser finds no wgslbench site at %s; --site gives the address of one that it can reach", page)
	}
	return nil
}

// call asks for the answer again and again. A session takes one command at a
// time, so a single long one would keep it from being ended.
func (t *webDriver) call(ctx context.Context, request []byte) ([]byte, error) {
	var answer *string
	err := t.execute(ctx, "beginCall(arguments[0]); pollCall().then(arguments[1])", &answer, string(request))
	for err == nil && answer == nil {
		err = t.execute(ctx, "pollCall().then(arguments[0])", &answer)
	}
	if err != nil {
		return nil, err
	}
	return []byte(*answer), nil
}

func (t *webDriver) execute(ctx context.Context, script string, value any, args ...string) error {
	return t.command(ctx, http.MethodPost, "/execute/async", object{"script": script, "args": append([]string{}, args...)}, value)
}

func (t *webDriver) close() {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	_ = t.command(ctx, http.MethodDelete, "", nil, nil) // an endpoint that does not answer is beyond help
}

// command sends body, if it is not nil, and decodes the answer's value into value, if that is not.
func (t *webDriver) command(ctx context.Context, method, path string, body, value any) error {
	var content io.Reader
	if body != nil {
		data, err := json.Marshal(body)
		if err != nil {
			return err
		}
		content = bytes.NewReader(data)
	}
	request, err := http.NewRequestWithContext(ctx, method, t.url+path, content)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json; charset=utf-8")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }() // it has been read
	var answer struct{ Value json.RawMessage }
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil {
		return fmt.Errorf("the endpoint answered %s, and not in WebDriver's protocol", response.Status)
	}
	if response.StatusCode != http.StatusOK {
		var failure struct{ Error, Message string }
		_ = json.Unmarshal(answer.Value, &failure) // the status is left to tell
		return fmt.Errorf("WebDriver: %s", cmp.Or(strings.Join(strings.Fields(failure.Message), " "), failure.Error, response.Status))
	}
	if value == nil {
		return nil
	}
	return json.Unmarshal(answer.Value, value)
}
