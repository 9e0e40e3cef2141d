#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>

namespace texelview {

/// Slow work that threads share by its key. The oldest entry makes room for a new one.
template <class Key, class Value, std::size_t capacity>
class RecentResults {
public:
    struct Entry {
        Key key;
        /// Held while the value is made, so that whoever comes second waits for it.
        std::mutex mutex;
        Value value;
    };

    /// A new one has an empty value.
    std::shared_ptr<Entry> entryFor(const Key& key) {
        const std::scoped_lock lock(mutex_);
        if (const auto found = std::ranges::find(entries_, key, &Entry::key); found != entries_.end())
            return *found;
        entries_.emplace_front(std::make_shared<Entry>())->key = key;
        entries_.resize(std::min(entries_.size(), capacity));
        return entries_.front();
    }

private:
    std::mutex mutex_;
    std::list<std::shared_ptr<Entry>> entries_;
};

} // namespace texelview
