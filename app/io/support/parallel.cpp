#include "io/support/parallel.h"

#include <texel/memory.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace texelview::io {
namespace {

std::atomic<int> extraThreads = 0;

bool claimThread() {
    int busy = extraThreads;
    while (busy < threadCount() - 1)
        if (extraThreads.compare_exchange_weak(busy, busy + 1))
            return true;
    return false;
}

} // namespace

int threadCount() {
    // Codecs stop gaining beyond this, and every thread reserves address space.
    static const int count = std::clamp(texel::usableCores(), 1, 16);
    return count;
}

void parallelFor(int count, const std::function<void(int, int)>& work) {
    std::atomic<int> next = 0;
    std::mutex mutex;
    std::exception_ptr failure;
    int failedIndex = count;
    const auto run = [&](int worker) {
        for (int index = next++; index < count; index = next++) {
            try {
                work(index, worker);
            } catch (...) {
                next = count;
                const std::lock_guard lock(mutex);
                if (index < failedIndex) {
                    failedIndex = index;
                    failure = std::current_exception();
                }
            }
        }
    };
    std::vector<std::jthread> threads;
    for (int worker = 1; worker < std::min(count, threadCount()) && claimThread(); ++worker) {
        try {
            threads.emplace_back([&run, worker] {
                run(worker);
                --extraThreads;
            });
        } catch (const std::exception&) {
            // The system has no thread to spare: those that we have do the work.
            --extraThreads;
            break;
        }
    }
    run(0);
    threads.clear();
    if (failure)
        std::rethrow_exception(failure);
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
