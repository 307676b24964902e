//go:build js && wasm

package page

import (
	"cmp"
	"errors"
	"syscall/js"
	"time"

	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/page/app"
	"example.com/wgslbench/internal/page/storage"
	"example.com/wgslbench/internal/page/workspace"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/wasm/internal/fetch"
	"example.com/wgslbench/wasm/internal/promise"
	"example.com/wgslbench/wasm/internal/webgpu"
)

// host implements app.Host.
type host struct{ engine }

func (*host) Describe(software bool) (*result.Environment, error) {
	device, err := webgpu.Open(gpu.Options{Software: software})
	if err != nil {
		return nil, err
	}
	defer device.Close()
	agent := window.Get("navigator").Get("userAgent").String()
	return &result.Environment{Info: device.Describe(), UserAgent: agent, Browser: result.BrowserOf(agent)}, nil
}

func (*host) Storage() (storage.Storage, storage.Storage) { return local{}, database{} }

func (*host) Fetch(url string, offset, n int) ([]byte, error) { return fetch.Bytes(url, offset, n) }

func (*host) SetQuery(query string, step bool) {
	method := "replaceState"
	if step {
		method = "pushState"
	}
	url := window.Get("location").Get("pathname").String()
	if query != "" {
		url += "?" + query
	}
	_, _ = try(window.Get("history"), method, nil, "", url) // a browser may ration these
}

func (*host) Site() string {
	return window.Get("location").Get("origin").String() + window.Get("location").Get("pathname").String()
}

// address is the URL's query and fragment.
func address() string {
	return window.Get("location").Get("search").String() + window.Get("location").Get("hash").String()
}

func (*host) URLOf(data []byte) string {
	return objectURL(window.Get("Blob").New([]any{promise.Array(data)}))
}

func (h *host) Download(name string, data []byte) {
	url := h.URLOf(data)
	saveAs(name, url)
	time.AfterFunc(time.Minute, func() { window.Get("URL").Call("revokeObjectURL", url) })
}

func (*host) Copy(text string) error {
	clipboard := window.Get("navigator").Get("clipboard")
	if !clipboard.Truthy() {
		return errors.New("there is no clipboard")
	}
	_, err := promise.Await(clipboard.Call("writeText", text))
	return err
}

func objectURL(blob js.Value) string { return window.Get("URL").Call("createObjectURL", blob).String() }

// drop gives the app File objects, and all that lies in FileSystemDirectoryEntry objects. Each file gets a URL, from which the engine too can read it.
func drop(a *app.App, folders, files []js.Value) {
	var found []workspace.DataFile
	add := func(path string, file js.Value) {
		found = append(found, workspace.DataFile{Path: path, URL: objectURL(file), Size: file.Get("size").Int()})
	}
	for _, file := range files {
		add(cmp.Or(text(file.Get("webkitRelativePath")), file.Get("name").String()), file)
	}
	for ; len(folders) > 0; folders = folders[1:] {
		reader := folders[0].Call("createReader")
		for {
			batch, err := callback(reader, "readEntries")
			if err != nil || batch.Length() == 0 {
				break // whatever needs a file that cannot be read says that it is missing
			}
			for _, entry := range promise.Items(batch) {
				if entry.Get("name").String()[0] == '.' {
					continue
				} else if entry.Get("isDirectory").Bool() {
					folders = append(folders, entry)
				} else if file, err := callback(entry, "file"); err == nil {
					add(entry.Get("fullPath").String()[1:], file)
				}
			}
		}
	}
	a.Drop(found)
}
