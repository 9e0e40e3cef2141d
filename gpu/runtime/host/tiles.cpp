#include "runtime/host/tiles.h"

#include "texel/error.h"
#include "texel/parallel.h"

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

namespace texel::host {
namespace {

/// The far tails of a blur are denormal, and some processors take a hundred times as long over those.
class FlushDenormals {
#ifdef __SSE2__
public:
    FlushDenormals() {
        _mm_setcsr(saved_ | 0x8040);
    }
    ~FlushDenormals() {
        _mm_setcsr(saved_);
    }

private:
    unsigned saved_ = _mm_getcsr();
#endif
};

} // namespace

void forEachTile(Rect area, Size tile, const std::stop_token& stop, const std::function<void(Rect)>& work) {
    const int across = (area.width + tile.width - 1) / tile.width;
    const int count = across * ((area.height + tile.height - 1) / tile.height);
    // Tiles are handed out in order, so that threads stay close together in memory and finish together.
    parallelFor(count, [&](int i, int) {
        if (stop.stop_requested())
            throw Cancelled();
        [[maybe_unused]] const FlushDenormals flush;
        work(intersection(
            {area.x + i % across * tile.width, area.y + i / across * tile.height, tile.width, tile.height},
            area));
    });
}

Size stripFor(Rect area) {
    const int width = std::min(area.width, 1024);
    return {width, 32768 / width};
}

} // namespace texel::host
