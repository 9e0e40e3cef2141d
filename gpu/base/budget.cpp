#include "texel/memory.h"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <list>
#include <mutex>

namespace texel {

struct detail::KeptList {
    struct Item {
        std::shared_ptr<const void> value;
        std::size_t bytes;

        bool isIdle() const { return value.use_count() == 1; }
    };

    std::size_t idleBytes() const {
        std::size_t total = 0;
        for (const Item& item : items)
            total += item.isIdle() ? item.bytes : 0;
        return total;
    }

    /// Values are destroyed outside the lock, as one may hold others that are kept.
    std::shared_ptr<const void> takeOldestBeyond(std::size_t most) {
        const std::scoped_lock lock(mutex);
        const auto oldest = std::ranges::find_if(items, &Item::isIdle);
        return oldest != items.end() && idleBytes() >= most ? std::move(oldest->value) : nullptr;
    }

    void trim() {
        while (takeOldestBeyond(limit + 1)) {
        }
    }

    std::atomic<std::size_t> limit;
    std::mutex mutex;
    /// Most recently used last.
    std::list<Item> items;
};

class detail::KeptEntry {
public:
    KeptEntry(MemoryBudget& budget, std::shared_ptr<const void> value, std::size_t bytes)
        : list_(budget.list_) {
        // First, so that the newest stays even if it is larger than the limit.
        list_->trim();
        const std::scoped_lock lock(list_->mutex);
        item_ = list_->items.insert(list_->items.end(), {std::move(value), bytes});
    }
    KeptEntry(const KeptEntry&) = delete;
    KeptEntry& operator=(const KeptEntry&) = delete;

    ~KeptEntry() {
        std::list<KeptList::Item> leaving;
        const std::scoped_lock lock(list_->mutex);
        leaving.splice(leaving.end(), list_->items, item_);
    }

    std::shared_ptr<const void> use() {
        const std::scoped_lock lock(list_->mutex);
        list_->items.splice(list_->items.end(), list_->items, item_);
        return item_->value;
    }

private:
    std::shared_ptr<KeptList> list_;
    std::list<KeptList::Item>::iterator item_;
};

std::shared_ptr<detail::KeptEntry> detail::keep(MemoryBudget& budget, std::shared_ptr<const void> value,
                                                std::size_t bytes) {
    return std::make_shared<KeptEntry>(budget, std::move(value), bytes);
}

std::shared_ptr<const void> detail::valueOf(KeptEntry& entry) {
    return entry.use();
}

MemoryBudget::MemoryBudget(std::size_t limitBytes) : list_(std::make_shared<detail::KeptList>()) {
    setLimit(limitBytes);
}

std::size_t MemoryBudget::limit() const {
    return list_->limit;
}

void MemoryBudget::setLimit(std::size_t bytes) {
    list_->limit = std::min(bytes, SIZE_MAX - 1);
    list_->trim();
}

std::size_t MemoryBudget::keptBytes() const {
    const std::scoped_lock lock(list_->mutex);
    return list_->idleBytes();
}

bool MemoryBudget::releaseOldest() {
    return list_->takeOldestBeyond(0) != nullptr;
}

MemoryBudget& hostBudget() {
    // Never destroyed, as images may outlive any static.
    static auto* const budget = new MemoryBudget(std::min(availableMemory() / 4, std::size_t{3} << 30));
    return *budget;
}

} // namespace texel
