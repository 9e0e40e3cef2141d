#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>

namespace texel::detail {

/// Remembers the values of the few keys most recently asked for. Thread-safe.
template <typename Key, typename Value>
class RecentCache {
public:
    explicit RecentCache(std::size_t capacity) : capacity_(capacity) {}

    template <typename Make>
    std::shared_ptr<const Value> get(const Key& key, Make make) {
        const std::scoped_lock lock(mutex_);
        const auto found = std::find_if(entries_.begin(), entries_.end(),
                                        [&](const Entry& entry) { return entry.first == key; });
        if (found != entries_.end()) {
            entries_.splice(entries_.begin(), entries_, found);
        } else {
            entries_.emplace_front(key, std::make_shared<const Value>(make()));
            if (entries_.size() > capacity_)
                entries_.pop_back();
        }
        return entries_.front().second;
    }

private:
    using Entry = std::pair<Key, std::shared_ptr<const Value>>;
    std::size_t capacity_;
    std::mutex mutex_;
    std::list<Entry> entries_;
};

} // namespace texel::detail
