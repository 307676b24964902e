package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/recording"
	"example.com/wgslbench/internal/result"
)

// RecordedVariant is the variant of a recording's call that runs the page's own shader.
const RecordedVariant = "recorded"

// replayPlan is a recording made ready for a device, with a user's variant in place of the shaders that have one.
type replayPlan struct {
	protocol.Replay
	// variant is result.ModelVariant if every shader is the page's own. Replaced counts the dispatches that are not.
	variant  string
	replaced int
	calls    []result.ModelCall
	// dropped are the extensions that shaders enabled for nothing, and that the device lacks.
	dropped map[string]bool
	err     error
}

// runRecording gives a recording an entry with the page's shaders, and one more for each name that users' variants of those have.
func (s *Session) runRecording(ctx context.Context, call *op.Call) ([]result.Entry, error) {
	r, task := call.Recording(), s.newTask(call)
	task.Recording, task.URLs = r, s.recordingURLs(r, call.Graph.Model.Folder)
	entries, err := s.enter(ctx, task, lists.Map(s.replayVariants(r), func(variant string) entrant {
		p := s.planReplay(r, variant)
		return entrant{protocol.Candidate{Replay: &p.Replay}, p.err, func(o protocol.Outcome) result.Entry { return s.replayEntry(call, p, o) }}
	}))
	return s.record(call, nil, entries), err
}

func (s *Session) recordingURLs(r *recording.Recording, folder string) map[string]string {
	urls := map[string]string{}
	for _, name := range r.Files() {
		if s.DataURL != nil {
			urls[name] = s.DataURL(filepath.Join(folder, filepath.FromSlash(name)))
		}
	}
	return urls
}

// operatorOf is the user's operator that is named after a dispatch's shader, or nil.
func (s *Session) operatorOf(c *recording.Command) *library.Operator {
	if o := s.Library.Find(recording.Stem(c.Shader)); c.IsDispatch() && o != nil && !o.IsBuiltin() {
		return o
	}
	return nil
}

func (s *Session) replayVariants(r *recording.Recording) []string {
	if result.IsOneVariant(s.Variant) {
		return []string{s.Variant}
	}
	names := []string{result.ModelVariant}
	for i := range r.Commands {
		if o := s.operatorOf(&r.Commands[i]); o != nil {
			for _, v := range o.Variants {
				if !v.IsPlain() && !slices.Contains(names, v.Name) {
					names = append(names, v.Name)
				}
			}
		}
	}
	return names
}

func (s *Session) planReplay(r *recording.Recording, variant string) *replayPlan {
	p := &replayPlan{variant: variant, dropped: map[string]bool{}}
	d, shaders := s.device(), recording.Shaders{}
	for _, b := range r.Buffers {
		if limit := d.Limits["maxBufferSize"]; b.Bytes > limit {
			p.err = plan.UnfitError(fmt.Sprintf("%s has %d bytes, above the device's maxBufferSize of %d", cmp.Or(b.Label, b.Name), b.Bytes, limit))
		}
	}
	for i := 0; i < len(r.Commands) && p.err == nil; i++ {
		c := &r.Commands[i]
		if !c.IsDispatch() {
			p.Steps, p.Calls = append(p.Steps, []program.Command{c.Command}), append(p.Calls, -1)
			continue
		}
		planned, err := s.planDispatch(p, c, shaders)
		if err != nil {
			p.err = fmt.Errorf("%s: %w", c.Shader, err)
			break
		}
		call := slices.IndexFunc(p.calls, func(call result.ModelCall) bool {
			return call.Case.Name == c.Shader && call.Variant == planned.Variant
		})
		if call < 0 {
			call = len(p.calls)
			p.calls = append(p.calls, result.ModelCall{Case: &casefile.Case{Op: recording.Stem(c.Shader), Name: c.Shader}, Variant: planned.Variant, Plan: planned, ShaderHash: planned.Hash()})
			if s.sanitizesReplay(planned.Variant) {
				p.Sanitize = append(p.Sanitize, i)
			}
		}
		p.calls[call].Count++
		p.Steps, p.Calls = append(p.Steps, planned.Steps), append(p.Calls, call)
	}
	if p.err == nil && variant != result.ModelVariant && p.replaced == 0 {
		p.err = plan.UnfitError("no dispatch of the recording can take the variant " + variant)
	}
	return p
}

// sanitizesReplay spares a timed run the page's own shaders, of which there may be many.
func (s *Session) sanitizesReplay(variant string) bool {
	return s.Sanitize != result.SanitizeOff && (!s.Timed || variant != RecordedVariant || s.Sanitize == result.SanitizeAll)
}

// planDispatch gives what runs in a dispatch's place, on the recording's buffers.
func (s *Session) planDispatch(p *replayPlan, c *recording.Command, shaders recording.Shaders) (*plan.Plan, error) {
	d := s.device()
	if o := s.operatorOf(c); o != nil {
		if v, has := o.Variant(p.variant); has {
			planned, err := p.planEdit(o, v, &c.Command, shaders.Operands(&c.Command), d)
			if !plan.IsUnfit(err) {
				return planned, err
			}
		}
	}
	step, planned := c.Command, &plan.Plan{Variant: RecordedVariant}
	var dropped []string
	step.Code, planned.Features, dropped = recording.ForDevice(c.Code, d)
	for _, extension := range dropped {
		p.dropped[extension] = true
	}
	if missing := d.Lacks(planned.Features); missing != nil {
		return nil, plan.UnfitError("it needs the feature " + missing[0])
	}
	planned.Steps = []program.Command{step}
	return planned, nil
}

func (p *replayPlan) planEdit(o *library.Operator, v library.Variant, c *program.Command, operands []recording.Operand, d device.Info) (*plan.Plan, error) {
	call, faults := o.Bind(recording.CaseOf(c, operands))
	if call == nil {
		return nil, fmt.Errorf("the operator %s does not fit this shader; was it imported from another recording? %s", o.Name, faults[0].Message)
	}
	planned, err := plan.Build(plan.Request{Call: call, Variant: v, Device: d})
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(planned.Start, func(s program.Start) bool { return s.From != s.Tensor+recording.BeforeSuffix }) {
		return nil, errors.New(`in a recording, a variant's "start" can only be what an output held before; give it a "clear" or a "copy" step`)
	}
	inReplay := func(name string) string { return fmt.Sprintf("%s of command %d", name, len(p.Steps)) }
	for _, t := range planned.Scratch {
		t.Name = inReplay(t.Name)
		p.Scratch = append(p.Scratch, t)
	}
	steps, err := recording.InPlace(&planned.Program, operands, inReplay)
	planned.Program = program.Program{Steps: steps}
	p.replaced++
	return planned, err
}

// Trace finds what a recording's dispatches write, from one of its commands on. It gives as many as fit one answer.
func (s *Session) Trace(ctx context.Context, r *recording.Recording, folder string, from int) ([]protocol.Traced, error) {
	response, err := s.call(ctx, s.Timeout, protocol.Request{Trace: &protocol.Trace{Recording: r, URLs: s.recordingURLs(r, folder), From: from}})
	if err == nil && len(response.Traced) == 0 {
		err = errors.New("the engine's answer is empty: is it of another version?")
	}
	return response.Traced, err
}
