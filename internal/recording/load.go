package recording

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/wgsl"
)

// mostIndexBytes and mostBufferBytes keep a stranger's recording from taking all memory.
const mostIndexBytes, mostBufferBytes = 256 << 20, 1 << 34

// Load reads and checks a recording. The folder must not follow links out of itself, as that of an os.Root does not.
func Load(folder fs.FS) (*Recording, error) {
	data, err := readFile(folder, IndexFile, mostIndexBytes)
	if err != nil {
		return nil, err
	}
	r := &Recording{}
	err = json.Unmarshal(data, r)
	if r.Format > Format {
		return nil, fmt.Errorf("format %d is unknown; this wgslbench reads recordings up to format %d", r.Format, Format)
	}
	if err == nil && r.Format < 1 {
		err = errors.New(`it has no "format"`)
	}
	if err == nil {
		err = cmp.Or(r.Validate(), r.checkFiles(folder), r.readShaders(folder))
	}
	if err != nil {
		return nil, fmt.Errorf("the recording is damaged: %w", err)
	}
	return r, nil
}

func readFile(folder fs.FS, name string, mostBytes int64) ([]byte, error) {
	info, err := fs.Stat(folder, name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > mostBytes {
		return nil, fmt.Errorf("%s must be a file of at most %d MiB", name, mostBytes>>20)
	}
	return fs.ReadFile(folder, name)
}

func (r *Recording) readShaders(folder fs.FS) error {
	codes := map[string]string{}
	for i := range r.Commands {
		c := &r.Commands[i]
		if _, known := codes[c.Shader]; c.IsDispatch() && !known {
			code, err := readFile(folder, c.Shader, wgsl.MaxBytes)
			if err != nil {
				return err
			}
			codes[c.Shader] = string(code)
		}
		c.Code = codes[c.Shader]
	}
	return nil
}

func (r *Recording) checkFiles(folder fs.FS) error {
	for _, c := range r.contents() {
		if c.Data == "" {
			continue
		}
		info, err := fs.Stat(folder, c.Data)
		if err != nil {
			return err
		}
		if !info.Mode().IsRegular() || info.Size() != int64(c.Size) {
			return fmt.Errorf("%s has %d bytes, and not %d", c.Data, info.Size(), c.Size)
		}
	}
	return nil
}

// Validate holds every command and content to its buffer.
func (r *Recording) Validate() error {
	sizes := bufferSizes{}
	for _, b := range r.Buffers {
		if _, twice := sizes[b.Name]; twice || b.Name == "" || b.Bytes < 0 || b.Bytes > mostBufferBytes || b.Bytes%4 != 0 {
			return fmt.Errorf("the buffer %q needs a name of its own, and a size that is a multiple of 4 up to 16 GiB", b.Name)
		}
		sizes[b.Name] = b.Bytes
	}
	for i := range r.Commands {
		if err := sizes.checkCommand(&r.Commands[i]); err != nil {
			return fmt.Errorf("command %d: %w", i+1, err)
		}
	}
	for _, c := range r.contents() {
		if err := sizes.check(c.Place, c.Size); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(r.Commands, func(c Command) bool { return c.IsDispatch() }) {
		return errors.New("it has no dispatch")
	}
	return nil
}

type bufferSizes map[string]int

func (s bufferSizes) check(p program.Place, size int) error {
	bytes, known := s[p.Tensor]
	if !known {
		return fmt.Errorf("there is no buffer %q", p.Tensor)
	}
	if p.Offset < 0 || size < 0 || p.Offset%4 != 0 || size%4 != 0 || p.Offset > bytes || size > bytes-p.Offset {
		return fmt.Errorf("%d bytes at %d are not whole words within the %d of %s", size, p.Offset, bytes, p.Tensor)
	}
	return nil
}

func (s bufferSizes) checkCommand(c *Command) error {
	var errs []error
	if c.Copy != nil {
		errs = append(errs, s.check(c.Copy.From, c.Copy.Size), s.check(c.Copy.To, c.Copy.Size))
	}
	if c.Clear != nil {
		errs = append(errs, s.check(c.Clear.Place, c.Clear.Size))
	}
	if c.Indirect != nil {
		errs = append(errs, s.check(*c.Indirect, program.IndirectBytes))
	}
	const mostGroups, mostBindings = 8, 1000
	for _, b := range c.Bindings {
		if b.Group < 0 || b.Group >= mostGroups || b.Index < 0 || b.Index >= mostBindings || !slices.Contains([]program.Access{program.Read, program.ReadWrite, program.Uniform}, b.Access) {
			errs = append(errs, fmt.Errorf("WebGPU has no %q binding %d of group %d", b.Access, b.Index, b.Group))
		} else if b.Tensor != "" {
			errs = append(errs, s.check(program.Place{Tensor: b.Tensor, Offset: b.Offset}, b.Size))
		}
	}
	for _, w := range c.Writes {
		if w.Binding < 0 || w.Binding >= len(c.Bindings) || c.Bindings[w.Binding].Tensor != w.Tensor {
			errs = append(errs, fmt.Errorf("no binding %d writes %s", w.Binding, w.Tensor))
		}
	}
	if slices.Min(c.Groups[:]) < 0 {
		errs = append(errs, errors.New("it has a negative number of workgroups"))
	}
	return cmp.Or(errs...)
}
