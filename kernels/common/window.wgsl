// Where the taps of a sliding window lie. It is the twin of kernels/internal/window.
// There are always three axes. Those that a case lacks have size 1, and cost nothing.

const inputExtent = vec3u(inputSize[0], inputSize[1], inputSize[2]);
const outputExtent = vec3u(outputSize[0], outputSize[1], outputSize[2]);
const windowExtent = vec3u(windowSize[0], windowSize[1], windowSize[2]);
const windowStep = vec3u(windowSteps[0], windowSteps[1], windowSteps[2]);
const tapStep = vec3u(tapSteps[0], tapSteps[1], tapSteps[2]);
const padding = vec3u(padsBefore[0], padsBefore[1], padsBefore[2]);

// A number past the last pixel or tap starts again at the first.
fn pixelAt(i: u32) -> vec3u { return i / vec3(outputExtent.y * outputExtent.z, outputExtent.z, 1) % outputExtent; }
fn tapAt(i: u32) -> vec3u { return i / vec3(windowExtent.y * windowExtent.z, windowExtent.z, 1) % windowExtent; }

// Where a tap lies in the input with its padding.
fn paddedPlace(pixel: vec3u, tap: vec3u) -> vec3u { return pixel * windowStep + tap * tapStep; }

// The element that a tap meets, if it is inside the input. Else the place is one that is safe to read.
struct Source { place: u32, inside: bool }

// The channel starts at `first`. A place before the input wraps around, and so is past its end too.
fn sourceOf(first: u32, pixel: vec3u, tap: vec3u) -> Source {
  @fold if (transposed) {
    let spread = pixel + padding - tap * tapStep;
    return sourceAt(first, spread / windowStep, all(spread % windowStep == vec3u()) && all(spread < inputExtent * windowStep));
  } else {
    const staysInside = (padding == vec3u()) & ((outputExtent - 1) * windowStep + (windowExtent - 1) * tapStep < inputExtent);
    let at = paddedPlace(pixel, tap) - padding;
    return sourceAt(first, at, all(staysInside | (at < inputExtent)));
  }
}

fn sourceAt(first: u32, at: vec3u, inside: bool) -> Source {
  return Source(select(0, first + (at.x * inputExtent.y + at.y) * inputExtent.z + at.z, inside), inside);
}
