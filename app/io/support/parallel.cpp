#include "io/support/parallel.h"

#include <texel/memory.h>
#include <texel/parallel.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>

namespace texelview::io {

int threadCount() {
    // Codecs stop gaining beyond this, and every thread reserves address space.
    static const int count = std::clamp(texel::usableCores(), 1, 16);
    return count;
}

void parallelFor(int count, const std::function<void(int, int)>& work) {
    texel::parallelFor(count, work, threadCount());
}

void parallelInOrder(int count, const std::function<void(int, int)>& prepare,
                     const std::function<void(int, int)>& deliver) {
    std::mutex mutex;
    std::condition_variable changed;
    int turn = 0;
    bool failed = false;
    parallelFor(count, [&](int index, int worker) {
        try {
            prepare(index, worker);
            std::unique_lock lock(mutex);
            changed.wait(lock, [&] { return failed || turn == index; });
            if (!failed)
                deliver(index, worker);
            ++turn;
            changed.notify_all();
        } catch (...) {
            const std::lock_guard lock(mutex);
            failed = true;
            changed.notify_all();
            throw;
        }
    });
}

Bands::Bands(const texel::Image& image, int step)
    : height(image.height()), rows(int((std::size_t{1} << 20) / image.rowBytes() / step + 1) * step) {}

} // namespace texelview::io
