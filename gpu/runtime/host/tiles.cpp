#include "runtime/host/tiles.h"

#include "texel/error.h"
#include "texel/memory.h"

#include <opencv2/core/utility.hpp>

#include <atomic>
#include <mutex>
#include <thread>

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

/// OpenCV's pool ends the program when it cannot start a thread, as happens under a cap on memory. And
/// ThreadSanitizer cannot see its locks.
bool mayUsePool() {
#ifdef __SANITIZE_THREAD__
    return false;
#else
    static const bool isCapped = addressSpaceIsCapped();
    return !isCapped;
#endif
}

/// `work` must do all that is left to do, however few threads run it.
void onThreads(int count, const std::function<void()>& work) {
    if (mayUsePool())
        return cv::parallel_for_(cv::Range(0, count), [&](const cv::Range&) { work(); });
    std::vector<std::jthread> helpers;
    try {
        while (std::ssize(helpers) + 1 < count)
            helpers.emplace_back(work);
    } catch (const std::system_error&) {
    }
    work();
}

} // namespace

void forEachTile(Rect area, Size tile, const std::stop_token& stop, const std::function<void(Rect)>& work) {
    const int across = (area.width + tile.width - 1) / tile.width;
    const int count = across * ((area.height + tile.height - 1) / tile.height);
    std::atomic<int> next = 0;
    std::mutex failureMutex;
    std::exception_ptr failure;
    // Tiles are handed out in order, so that threads stay close together in memory and finish together.
    onThreads(std::min({count, usableCores(), cv::getNumThreads()}), [&] {
        [[maybe_unused]] const FlushDenormals flush;
        try {
            for (int i = next++; i < count && !stop.stop_requested(); i = next++) {
                const Point corner{area.x + i % across * tile.width, area.y + i / across * tile.height};
                work(intersection({corner.x, corner.y, tile.width, tile.height}, area));
            }
        } catch (...) {
            const std::scoped_lock lock(failureMutex);
            failure = std::current_exception();
            next = count;
        }
    });
    if (failure)
        std::rethrow_exception(failure);
    if (stop.stop_requested())
        throw Cancelled();
}

Size stripFor(Rect area) {
    const int width = std::min(area.width, 1024);
    return {width, 32768 / width};
}

} // namespace texel::host
