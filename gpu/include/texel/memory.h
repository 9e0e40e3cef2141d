#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <stop_token>

// What the machine has to offer, and how it is shared out.
namespace texel {

/// Bytes of host memory that the process could still use: the least that the machine, its container and
/// `ulimit` leave.
std::size_t availableMemory();

/// By `ulimit -v` or `ulimit -d`, which count memory that is only reserved, such as threads' stacks.
bool addressSpaceIsCapped();

/// The cores that the process may run on, or fewer if its container has a quota.
int usableCores();

namespace detail {
class KeptEntry;
struct KeptList;
} // namespace detail

/// All that is kept in one kind of memory only because it may be wanted again. Whatever was used longest ago
/// goes first: when the limit is passed, and before any allocation fails. Thread-safe.
class MemoryBudget {
public:
    explicit MemoryBudget(std::size_t limitBytes);

    std::size_t limit() const;
    void setLimit(std::size_t bytes);
    /// What releasing everything would free.
    std::size_t keptBytes() const;
    /// False if nothing is left that is not in use.
    bool releaseOldest();

private:
    friend class detail::KeptEntry;
    std::shared_ptr<detail::KeptList> list_;
};

/// The host's. Its limit starts as a quarter of the available memory, and at most 3 GB.
MemoryBudget& hostBudget();

namespace detail {
std::shared_ptr<KeptEntry> keep(MemoryBudget& budget, std::shared_ptr<const void> value, std::size_t bytes);
std::shared_ptr<const void> valueOf(KeptEntry& entry);
} // namespace detail

/// A value that its budget may take back at any time. Copies share it.
template <typename Value>
class Kept {
public:
    Kept() = default;
    Kept(MemoryBudget& budget, std::shared_ptr<const Value> value, std::size_t bytes)
        : entry_(detail::keep(budget, std::move(value), bytes)) {}

    /// Null once it has been taken back, which does not happen while the result is held.
    std::shared_ptr<const Value> get() const {
        return entry_ ? std::static_pointer_cast<const Value>(detail::valueOf(*entry_)) : nullptr;
    }

private:
    std::shared_ptr<detail::KeptEntry> entry_;
};

/// Runs work that takes about `bytes` of host memory, once the work of other threads leaves room for it; one
/// piece may always run. If it runs out of memory even so, it runs again, alone and with every cache empty.
/// A call from within `work` is part of that work, and does not wait.
void withHostMemory(std::size_t bytes, const std::stop_token& stop, const std::function<void()>& work);

} // namespace texel
