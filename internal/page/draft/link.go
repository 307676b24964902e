package draft

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// A link's fragment is fragmentKey, then the draft as JSON, compressed by zlib, in base64 for URLs.
const fragmentKey = "kernel="

// The limits of a link. Browsers take longer ones, but the programs that people send links with do not.
const (
	MaxFragment  = 32_000
	maxJSONBytes = 1 << 20
	maxFiles     = 100
)

// Fragment gives the part of a link that follows its #.
func (d *Draft) Fragment() (string, error) {
	data, err := json.Marshal(Draft{Format: Format, Name: d.Name, Files: d.Files, Data: d.Data, Case: d.Case})
	if err != nil {
		return "", err
	}
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, err = w.Write(data)
	if err := errors.Join(err, w.Close()); err != nil {
		return "", err
	}
	fragment := fragmentKey + base64.RawURLEncoding.EncodeToString(packed.Bytes())
	if len(fragment) > MaxFragment || len(data) > maxJSONBytes || len(d.Files) > maxFiles {
		return "", fmt.Errorf("the kernel is too large for a link, which may have %d characters and %d files", MaxFragment, maxFiles)
	}
	return fragment, nil
}

// FromFragment is the reverse of Fragment. It gives nil for a fragment that is about something else.
func FromFragment(fragment string) (*Draft, error) {
	encoded, ok := strings.CutPrefix(fragment, fragmentKey)
	if !ok {
		return nil, nil
	}
	var data []byte
	r, err := zlib.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(encoded)))
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(r, maxJSONBytes+1))
	}
	var sent Draft
	if err == nil {
		err = json.Unmarshal(data, &sent)
	}
	switch {
	case len(data) > maxJSONBytes || len(sent.Files) > maxFiles:
		return nil, errors.New("it holds more than a link may")
	case sent.Format > Format:
		return nil, fmt.Errorf("it has format %d, and this page reads up to format %d", sent.Format, Format)
	case err != nil || len(sent.Files) == 0:
		return nil, errors.New("it is damaged, or was cut short on its way")
	}
	files := map[string][]byte{}
	for name, text := range sent.Files {
		files[name] = []byte(text)
	}
	for _, name := range slices.Concat(slices.Collect(maps.Keys(files)), slices.Collect(maps.Keys(sent.Data))) {
		if err := CheckPath(name); err != nil {
			return nil, err
		}
	}
	d := New(sent.Name, files)
	d.Case = sent.Case
	d.Keep(sent.Data)
	return d, nil
}
