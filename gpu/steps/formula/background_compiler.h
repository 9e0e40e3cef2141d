#pragma once

#include "base/recent_cache.h"
#include "runtime/jit/helper.h"

#include <mutex>

namespace texel::detail {

/// Has a helper compile kernels while their callers go on without them. No thread waits for it: whoever comes
/// next collects what is ready.
class BackgroundCompiler {
public:
    using Prepare = jit::Compilation (*)(const std::string& text);

    explicit BackgroundCompiler(int capability) : capability_(capability) {}

    static BackgroundCompiler& forCapability(int capability);
    static void endAll();

    /// The machine code, or null. Work starts at the second call for a text, as one that is run once gains
    /// nothing.
    std::shared_ptr<const std::string> codeIfReady(const std::string& text, Prepare prepare);
    /// Waits for it, and throws an Error if it cannot be had.
    std::shared_ptr<const std::string> code(const std::string& text, Prepare prepare);

private:
    struct Entry {
        int calls = 0;
        bool isSettled = false;
        std::shared_ptr<const std::string> code;
        std::string log;
    };

    std::shared_ptr<Entry> entryFor(const std::string& text);
    jit::Helper& helper();
    void collect();

    int capability_;
    std::mutex mutex_;
    std::unique_ptr<jit::Helper> helper_;
    /// As without NVRTC. The program does the work then.
    bool hasGivenUp_ = false;
    std::shared_ptr<Entry> awaited_;
    RecentCache<std::string, std::shared_ptr<Entry>> entries_{64};
};

} // namespace texel::detail
