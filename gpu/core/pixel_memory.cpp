#include "core/pixel_memory.h"

#include "texel/memory.h"

#include <algorithm>
#include <cstdlib>
#include <list>
#include <mutex>
#include <string>

#include <sys/mman.h>

namespace texel::detail {
namespace {

constexpr std::size_t cacheLine = 64;
constexpr std::size_t hugePage = std::size_t{2} << 20;

std::size_t roundedUp(std::size_t bytes, std::size_t unit) {
    return (bytes + unit - 1) / unit * unit;
}

/// The kernel takes about as long to clear fresh pages as a filter takes to fill them, so large blocks
/// are reused. A new block first releases as much as it takes, so that keeping them never raises the peak.
class LargeBlocks {
public:
    struct Block {
        void* memory;
        std::size_t bytes;
    };

    Block take(std::size_t bytes) {
        const std::scoped_lock lock(mutex_);
        const auto fits = [&](Block block) {
            return block.bytes >= bytes && block.bytes <= bytes + bytes / 3;
        };
        if (const auto found = std::ranges::find_if(idle_, fits); found != idle_.end()) {
            const Block block = *found;
            idle_.erase(found);
            idleBytes_ -= block.bytes;
            return block;
        }
        trim(idleBytes_ - std::min(idleBytes_, bytes));
        void* memory = map(bytes);
        if (!memory) {
            trim(0);
            memory = map(bytes);
        }
        return {memory, bytes};
    }

    void giveBack(Block block) {
        constexpr std::size_t mostIdle = std::size_t{3} << 29;
        const std::scoped_lock lock(mutex_);
        idle_.push_front(block);
        idleBytes_ += block.bytes;
        trim(mostIdle);
    }

private:
    static void* map(std::size_t bytes) {
        // Linux grants memory that it does not have, and kills the program that then uses it. So ask first.
        void* memory = bytes < 16 * hugePage || bytes < availableMemory()
                           ? std::aligned_alloc(hugePage, bytes)
                           : nullptr;
#ifdef MADV_HUGEPAGE
        if (memory)
            madvise(memory, bytes, MADV_HUGEPAGE);
#endif
        return memory;
    }

    void trim(std::size_t most) {
        for (; idleBytes_ > most; idle_.pop_back()) {
            idleBytes_ -= idle_.back().bytes;
            std::free(idle_.back().memory);
        }
    }

    std::mutex mutex_;
    /// Most recently used first.
    std::list<Block> idle_;
    std::size_t idleBytes_ = 0;
};

} // namespace

std::shared_ptr<std::byte> allocatePixels(std::size_t bytes) {
    if (bytes < 2 * hugePage)
        return {static_cast<std::byte*>(std::aligned_alloc(cacheLine, roundedUp(bytes, cacheLine))),
                [](std::byte* memory) { std::free(memory); }};
    // Never destroyed, as images may outlive any static.
    static auto* const blocks = new LargeBlocks;
    const LargeBlocks::Block block = blocks->take(roundedUp(bytes, hugePage));
    if (!block.memory)
        return nullptr;
    return {static_cast<std::byte*>(block.memory), [block](std::byte*) { blocks->giveBack(block); }};
}

} // namespace texel::detail
