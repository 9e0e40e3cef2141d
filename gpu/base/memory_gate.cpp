#include "base/pixel_memory.h"
#include "texel/error.h"
#include "texel/memory.h"

#include <condition_variable>
#include <mutex>

namespace texel {
namespace {

struct Gate {
    std::mutex mutex;
    std::condition_variable_any changed;
    /// Half of what was free when the gate was last empty; the rest covers estimates that are too low.
    std::size_t share = 0;
    std::size_t promised = 0;
    int inside = 0;
    /// Waiting to run alone, or doing so.
    int loners = 0;
};

thread_local bool isInside = false;

/// One piece of work's stay inside the gate.
class Ticket {
public:
    Ticket(std::size_t bytes, bool alone, const std::stop_token& stop) : bytes_(bytes), alone_(alone) {
        std::unique_lock lock(gate_.mutex);
        gate_.loners += alone;
        const auto hasRoom = [&] {
            const bool yields = !alone && gate_.loners > 0;
            return !yields && (gate_.inside == 0 || (!alone && gate_.promised + bytes <= gate_.share));
        };
        if (!gate_.changed.wait(lock, stop, hasRoom)) {
            gate_.loners -= alone;
            gate_.changed.notify_all();
            throw Cancelled();
        }
        if (gate_.inside == 0)
            gate_.share = (availableMemory() + detail::releasableBytes()) / 2;
        ++gate_.inside;
        gate_.promised += bytes;
        isInside = true;
    }
    Ticket(const Ticket&) = delete;
    Ticket& operator=(const Ticket&) = delete;

    ~Ticket() {
        const std::scoped_lock lock(gate_.mutex);
        --gate_.inside;
        gate_.loners -= alone_;
        gate_.promised -= bytes_;
        isInside = false;
        gate_.changed.notify_all();
    }

private:
    static Gate& theGate() {
        static Gate gate;
        return gate;
    }

    Gate& gate_ = theGate();
    std::size_t bytes_;
    bool alone_;
};

} // namespace

void withHostMemory(std::size_t bytes, const std::stop_token& stop, const std::function<void()>& work) {
    constexpr std::size_t negligible = 4 << 20;
    if (bytes < negligible)
        return work();
    if (isInside) {
        detail::makeRoom(bytes);
        return work();
    }
    try {
        const Ticket ticket(bytes, false, stop);
        detail::makeRoom(bytes);
        return work();
    } catch (const Cancelled&) {
        throw;
    } catch (const OutOfMemory&) {    // Tried again below, alone.
    } catch (const std::bad_alloc&) { // Likewise.
    } catch (const std::exception&) {
        // Codecs report a failed allocation in words of their own, and only under a cap does one fail.
        if (!addressSpaceIsCapped())
            throw;
    }
    const Ticket ticket(bytes, true, stop);
    detail::makeRoom(SIZE_MAX / 2);
    work();
}

} // namespace texel
