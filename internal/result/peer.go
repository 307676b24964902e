package result

import "math"

// PeerRatio sets a case's default variant beside the peer's kernel.
type PeerRatio struct {
	Ours, Peer *Entry
	// Ratio is the peer's time over ours, and 0 unless both passed and have a time.
	Ratio float64
}

// PeerMean is the geometric mean of the ratios of one operator, or of all if Op is empty.
type PeerMean struct {
	Op    string
	Ratio float64
	// Cases have a ratio; LeftOut have none. In LessAccurate of the Cases, the peer is.
	Cases, LeftOut, LessAccurate int
}

// PeerRatios has an item for each case that the peer was asked to run.
func (f *File) PeerRatios() []PeerRatio {
	ours := map[string]*Entry{}
	for i := range f.Results {
		if e := &f.Results[i]; !e.Peer && (ours[e.ID()] == nil || e.Default) {
			ours[e.ID()] = e
		}
	}
	var ratios []PeerRatio
	for i := range f.Results {
		r := PeerRatio{Peer: &f.Results[i], Ours: ours[f.Results[i].ID()]}
		if !r.Peer.Peer || r.Ours == nil {
			continue
		}
		if r.Ours.Status == Pass && r.Peer.Status == Pass && r.Ours.Timed() && r.Peer.Timed() {
			r.Ratio = r.Peer.MedianUs / r.Ours.MedianUs
		}
		ratios = append(ratios, r)
	}
	return ratios
}

// PeerMeans gives each operator's mean, and last that of all. It is empty if the peer did not run.
func (f *File) PeerMeans() []PeerMean {
	var order []string
	means := map[string]*PeerMean{}
	for _, r := range f.PeerRatios() {
		if means[r.Ours.Op] == nil {
			order = append(order, r.Ours.Op)
		}
		for _, op := range []string{r.Ours.Op, ""} {
			if means[op] == nil {
				means[op] = &PeerMean{Op: op}
			}
			if m := means[op]; r.Ratio > 0 {
				if m.Cases++; r.Peer.LessAccurate {
					m.LessAccurate++
				}
				m.Ratio = math.Pow(m.Ratio, 1-1/float64(m.Cases)) * math.Pow(r.Ratio, 1/float64(m.Cases))
			} else {
				m.LeftOut++
			}
		}
	}
	var list []PeerMean
	for _, op := range append(order, "") {
		if m := means[op]; m != nil {
			list = append(list, *m)
		}
	}
	return list
}
