#pragma once

#include <cstdio>
#include <mutex>
#include <string_view>

namespace texelview::io {

/// Unless it was built with NDEBUG, which Debian's is not, libjxl prints a trace of every failure, and
/// has no switch for that. While one of these lives, `stderr` drops those lines. Closing the descriptor
/// instead would lose what other threads have to say.
class QuietJxl {
public:
    QuietJxl() {
        const std::lock_guard lock(mutex_);
        if (users_++ > 0)
            return;
        original_ = stderr;
        static std::FILE* const filter = openFilter();
        stderr = filter ? filter : original_;
    }
    QuietJxl(const QuietJxl&) = delete;
    QuietJxl& operator=(const QuietJxl&) = delete;
    ~QuietJxl() {
        const std::lock_guard lock(mutex_);
        if (--users_ == 0)
            stderr = original_;
    }

private:
    static std::FILE* openFilter() {
        const auto write = [](void* to, const char* text, std::size_t size) {
            // Newer C libraries hand a long line over in pieces. The stream's lock guards this.
            static bool isInTrace = false;
            const std::string_view piece(text, size);
            const bool isTrace = isInTrace || piece.find("lib/jxl/") != std::string_view::npos;
            isInTrace = isTrace && !piece.ends_with('\n');
            return ssize_t(isTrace ? size : std::fwrite(text, 1, size, static_cast<std::FILE*>(to)));
        };
        std::FILE* filter = fopencookie(original_, "w", {.write = write});
        if (filter)
            std::setvbuf(filter, nullptr, _IONBF, 0);
        return filter;
    }

    static inline std::mutex mutex_;
    static inline int users_ = 0;
    static inline std::FILE* original_ = nullptr;
};

} // namespace texelview::io
