package timing

import "math"

// RoughRatio is the time of subject 0 over that of subject 1, good to about a tenth. It needs no calibrated clock.
// Other work on the device can only add time, so the shortest of a few turns counts.
func RoughRatio(bench Bench) (float64, error) {
	const longEnough, turns = 12e6, 3
	latency, err := leastWall(bench, Pass{Calls: 1}, turns)
	if err != nil {
		return 0, err
	}
	calls := 1
	for ; calls < maxCalls; calls *= 4 {
		wall, err := leastWall(bench, Pass{Calls: calls}, 1)
		if err != nil {
			return 0, err
		}
		if wall > max(longEnough, 4*latency) {
			break
		}
	}
	shortest := [2]float64{math.Inf(1), math.Inf(1)}
	for turn := range 2 * turns {
		wall, err := leastWall(bench, Pass{Subject: turn % 2, Calls: calls}, 1)
		if err != nil {
			return 0, err
		}
		shortest[turn%2] = min(shortest[turn%2], max(wall-latency, 1))
	}
	return shortest[0] / shortest[1], nil
}

func leastWall(bench Bench, pass Pass, times int) (float64, error) {
	least := math.Inf(1)
	for range times {
		batch, err := bench.Run([]Pass{pass})
		if err != nil {
			return 0, err
		}
		least = min(least, ns(batch.Wall))
	}
	return least, nil
}
