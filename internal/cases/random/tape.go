package random

import (
	"math/rand/v2"
	"slices"
)

// tape records the random numbers behind a case. Played again it gives the same case, and with a few of them changed a similar one.
type tape struct {
	words []uint64
	next  int
	fresh *rand.PCG // for what follows the words that were given
}

// Uint64 makes the tape a rand.Source.
func (t *tape) Uint64() uint64 {
	word := t.fresh.Uint64()
	if t.next == len(t.words) {
		t.words = append(t.words, word)
	}
	t.next++
	return t.words[t.next-1]
}

// Again begins to draw the same case anew, within the given Drawer.Limits.
func (c Case) Again(limits ...int) *Drawer {
	d := newDrawer(c.Op, c.Seed, c.Number, c.tape.words)
	d.Name, d.Limits = c.Name, limits
	return d
}

// Similar begins a case number n that repeats most of this one's choices. A kernel that accepts one is likely to accept the other.
func (c Case) Similar(n int) *Drawer {
	words := slices.Clone(c.tape.words[:c.tape.next])
	r := rand.New(rand.NewPCG(c.Seed, uint64(n)))
	for range 1 + r.IntN(len(words)/4+1) {
		words[r.IntN(len(words))] = r.Uint64()
	}
	return newDrawer(c.Op, c.Seed, n, words)
}

// apart makes one draw of the tape, however many numbers it takes, so that a change in it leaves the later choices as they were.
func (d *Drawer) apart() (end func()) {
	own := d.Rand
	d.Rand = rand.New(rand.NewPCG(own.Uint64(), 0))
	return func() { d.Rand = own }
}
