#pragma once

#include <functional>

namespace texel {

/// Calls work(index, worker) for every index below `count` on the process's one pool of threads, starting
/// them in order. `worker` is below `mostWorkers` and usableCores(), and tells the threads apart. A call from
/// within `work` gets the threads that are idle. A failure stops the rest, and the one with the lowest index
/// is rethrown.
void parallelFor(int count, const std::function<void(int index, int worker)>& work,
                 int mostWorkers = 1 << 16);

} // namespace texel
