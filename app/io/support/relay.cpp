#include "io/support/relay.h"

#include "io/support/parallel.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <numeric>

namespace texelview::io {

int relaySlots() {
    return threadCount() + 2;
}

void relay(int count, const std::function<void(int, int)>& produce,
           const std::function<void(int, int)>& consume) {
    std::mutex mutex;
    std::condition_variable changed;
    std::vector<int> freeSlots(relaySlots());
    std::iota(freeSlots.begin(), freeSlots.end(), 0);
    std::deque<std::pair<int, int>> ready;
    int produced = 0;
    bool isProducing = false;
    bool failed = false;

    const auto serve = [&] {
        std::unique_lock lock(mutex);
        while (!failed && (produced < count || !ready.empty())) {
            if (!isProducing && produced < count && !freeSlots.empty()) {
                const std::pair item{produced, freeSlots.back()};
                freeSlots.pop_back();
                isProducing = true;
                lock.unlock();
                produce(item.first, item.second);
                lock.lock();
                isProducing = false;
                ++produced;
                ready.push_back(item);
                produced < count ? changed.notify_one() : changed.notify_all();
            } else if (!ready.empty()) {
                const auto [index, slot] = ready.front();
                ready.pop_front();
                lock.unlock();
                consume(index, slot);
                lock.lock();
                freeSlots.push_back(slot);
            } else {
                changed.wait(lock);
            }
        }
    };
    parallelFor(threadCount(), [&](int, int) {
        try {
            serve();
        } catch (...) {
            const std::lock_guard lock(mutex);
            failed = true;
            changed.notify_all();
            throw;
        }
    });
}

} // namespace texelview::io
