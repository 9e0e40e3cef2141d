#pragma once

#include "io/support/parallel.h"

#include <ImfThreading.h>

#include <mutex>

namespace texelview::io {

/// A multiple of every compression's block, and enough blocks for several threads.
constexpr int exrRowsAtOnce = 256;

inline void startExrThreads() {
    static std::once_flag once;
    std::call_once(once, [] { Imf::setGlobalThreadCount(threadCount()); });
}

} // namespace texelview::io
