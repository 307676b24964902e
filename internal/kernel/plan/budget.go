package plan

import (
	"fmt"
	"time"
)

// Limits on making one plan, whatever its files ask for. Expressions have their own.
const (
	maxCommands = 4096
	// maxSteps counts each turn of a repeat, and each step in it, even one that is left out.
	maxSteps = 65536
	// maxText counts files each time they are included, what templates make, and each command's code and values.
	maxText = 64 << 20
	// maxTemplateSteps also stops a loop that writes nothing.
	maxTemplateSteps = 2 << 20
	// maxTime is for work that is within every other limit, and still adds up. A plan usually takes milliseconds.
	maxTime = 10 * time.Second
)

// budget is what a plan has used so far.
type budget struct {
	started                    time.Time
	steps, text, templateSteps int
}

func (b *budget) spendStep() error {
	b.steps++
	if b.steps > maxSteps {
		return fmt.Errorf("the variant takes more than the limit of %d steps and turns", maxSteps)
	}
	return b.checkTime()
}

func (b *budget) spendText(bytes int) error {
	b.text += bytes
	if b.text > maxText {
		return fmt.Errorf("the variant's shaders and includes come to more than the limit of %d MiB of text", maxText>>20)
	}
	return b.checkTime()
}

func (b *budget) spendTemplateStep() error {
	const stepsBetweenChecks = 64
	b.templateSteps++
	if b.templateSteps > maxTemplateSteps {
		return fmt.Errorf("the template's loops take more than the limit of %d steps", maxTemplateSteps)
	}
	if b.templateSteps%stepsBetweenChecks != 0 {
		return nil
	}
	return b.checkTime()
}

func (b *budget) checkTime() error {
	if time.Since(b.started) > maxTime {
		return fmt.Errorf("the variant's plan takes more than the limit of %v to make", maxTime)
	}
	return nil
}
