#include "base/pixel_memory.h"

#include "texel/memory.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <list>
#include <mutex>

#include <sys/mman.h>

namespace texel::detail {
namespace {

constexpr std::size_t cacheLine = 64;
constexpr std::size_t hugePage = std::size_t{2} << 20;

std::size_t roundedUp(std::size_t bytes, std::size_t unit) {
    return (bytes + unit - 1) / unit * unit;
}

struct Block {
    void* memory;
    std::size_t bytes;
};

/// The kernel takes about as long to clear fresh pages as a filter takes to fill them, so large blocks
/// are reused.
class IdleBlocks {
public:
    /// If none fits, it releases as much as a new one will take, so that keeping them never raises the peak.
    Block take(std::size_t bytes) {
        const std::scoped_lock lock(mutex_);
        const auto found = std::ranges::find_if(
            idle_, [&](Block block) { return block.bytes >= bytes && block.bytes <= bytes + bytes / 3; });
        if (found == idle_.end()) {
            trim(bytes_ - std::min(bytes_, bytes));
            return {};
        }
        const Block block = *found;
        idle_.erase(found);
        bytes_ -= block.bytes;
        return block;
    }

    void giveBack(Block block) {
        const std::scoped_lock lock(mutex_);
        idle_.push_front(block);
        bytes_ += block.bytes;
        trim(mostIdle_);
    }

    bool releaseOldest() {
        const std::scoped_lock lock(mutex_);
        if (idle_.empty())
            return false;
        trim(bytes_ - 1);
        return true;
    }

    std::size_t bytes() {
        const std::scoped_lock lock(mutex_);
        return bytes_;
    }

private:
    void trim(std::size_t most) {
        for (; bytes_ > most; idle_.pop_back()) {
            bytes_ -= idle_.back().bytes;
            std::free(idle_.back().memory);
        }
    }

    std::size_t mostIdle_ = std::min(availableMemory() / 8, std::size_t{3} << 29);
    std::mutex mutex_;
    /// Most recently used first.
    std::list<Block> idle_;
    std::size_t bytes_ = 0;
};

IdleBlocks& idleBlocks() {
    // Never destroyed, as images may outlive any static.
    static auto* const blocks = new IdleBlocks;
    return *blocks;
}

Block newBlock(std::size_t bytes) {
    // Linux grants memory that it does not have, and kills the program that then uses it. So ask first.
    void* memory = makeRoom(bytes) ? std::aligned_alloc(hugePage, bytes) : nullptr;
    if (memory)
        madvise(memory, bytes, MADV_HUGEPAGE);
    return {memory, bytes};
}

} // namespace

bool makeRoom(std::size_t bytes) {
    constexpr std::size_t reserve = 32 << 20;
    while (availableMemory() < bytes + reserve)
        if (!idleBlocks().releaseOldest() && !hostBudget().releaseOldest())
            return false;
    return true;
}

void releaseDownTo(std::size_t keptBytes) {
    while (releasableBytes() > keptBytes && (idleBlocks().releaseOldest() || hostBudget().releaseOldest())) {
    }
}

std::size_t releasableBytes() {
    return idleBlocks().bytes() + hostBudget().keptBytes();
}

std::shared_ptr<std::byte> allocatePixels(std::size_t bytes) {
    if (bytes < 2 * hugePage) {
        // Asking takes a tenth of a millisecond, so small images ask only each time that they add up.
        static std::atomic<std::size_t> unasked = 0;
        unasked += bytes;
        if (unasked >= 2 * hugePage) {
            if (!makeRoom(bytes))
                return nullptr;
            unasked = 0;
        }
        return {static_cast<std::byte*>(std::aligned_alloc(cacheLine, roundedUp(bytes, cacheLine))),
                [](std::byte* memory) { std::free(memory); }};
    }
    Block block = idleBlocks().take(roundedUp(bytes, hugePage));
    if (!block.memory)
        block = newBlock(roundedUp(bytes, hugePage));
    if (!block.memory)
        return nullptr;
    return {static_cast<std::byte*>(block.memory), [block](std::byte*) { idleBlocks().giveBack(block); }};
}

} // namespace texel::detail
