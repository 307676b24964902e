package result

import "example.com/wgslbench/internal/lists"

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
	for _, e := range f.Entries() {
		if !e.Peer && (ours[e.ID()] == nil || e.Default) {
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
	return ByOperatorAndAll(f.PeerRatios(), func(r PeerRatio) string { return r.Ours.Op }, func(op string, ratios []PeerRatio) PeerMean {
		timed := lists.Filter(ratios, func(r PeerRatio) bool { return r.Ratio > 0 })
		return PeerMean{
			Op: op, Ratio: GeometricMean(timed, func(r PeerRatio) float64 { return r.Ratio }), Cases: len(timed), LeftOut: len(ratios) - len(timed),
			LessAccurate: len(lists.Filter(timed, func(r PeerRatio) bool { return r.Peer.LessAccurate })),
		}
	})
}
