#include "texel/parallel.h"

#include "texel/memory.h"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include <unistd.h>

namespace texel {
namespace {

/// oneTBB ends the program when it cannot start a thread, so under a cap on memory it gets few.
int poolSize() {
    static const int size = [] {
        if (!addressSpaceIsCapped())
            return usableCores();
        const int affordable = int(std::clamp<std::size_t>(availableMemory() >> 27, 1, usableCores()));
        static const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, affordable);
        return affordable;
    }();
    return size;
}

const pid_t firstProcess = getpid();

/// A forked process has lost the pool's threads, and ThreadSanitizer cannot see its locks.
bool mayUsePool() {
#ifdef __SANITIZE_THREAD__
    return false;
#else
    return getpid() == firstProcess;
#endif
}

void onThreads(int count, const std::function<void(int worker)>& work) {
    if (!mayUsePool()) {
        // Without a pool, nested loops would multiply the threads.
        static thread_local bool isNested = false;
        const auto nested = [&work](int worker) {
            const bool was = std::exchange(isNested, true);
            work(worker);
            isNested = was;
        };
        std::vector<std::jthread> helpers;
        for (int worker = 1; worker < count && !isNested; ++worker)
            helpers.emplace_back(nested, worker);
        return nested(0);
    }
    // Isolated, a thread that waits here takes up no other caller's work, which might wait for this.
    tbb::this_task_arena::isolate([&] {
        tbb::task_group helpers;
        for (int worker = 1; worker < count; ++worker)
            helpers.run([&work, worker] { work(worker); });
        work(0);
        helpers.wait();
    });
}

} // namespace

void parallelFor(int count, const std::function<void(int, int)>& work, int mostWorkers) {
    std::atomic<int> next = 0;
    std::mutex mutex;
    std::exception_ptr failure;
    int failedIndex = count;
    const auto serve = [&](int worker) {
        for (int index = next++; index < count; index = next++) {
            try {
                work(index, worker);
            } catch (...) {
                next = count;
                const std::scoped_lock lock(mutex);
                failure = index < failedIndex ? std::current_exception() : failure;
                failedIndex = std::min(index, failedIndex);
            }
        }
    };
    if (const int workers = std::min({count, mostWorkers, poolSize()}); workers > 1)
        onThreads(workers, serve);
    else
        serve(0);
    if (failure)
        std::rethrow_exception(failure);
}

} // namespace texel
