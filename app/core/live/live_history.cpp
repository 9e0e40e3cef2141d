#include "core/live/live_history.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace texelview {

void LiveHistory::add(const std::shared_ptr<LiveUpdate>& update) {
    constexpr std::size_t mostUpdates = 1000;
    texel::MemoryBudget& budget = update->contents().engine.budget();
    const std::size_t bytes = update->contents().bytes();
    // A GPU is shared with the sender.
    const std::size_t share = std::min<std::size_t>(budget.limit() / 4, 1 << 30);
    std::erase_if(entries_, [](const Entry& entry) { return entry.update.expired(); });
    entries_.push_back({update->revision().update, update->made, bytes, update, {budget, update, bytes}});
    const auto isTooMuch = [&] {
        return entries_.size() > mostUpdates ||
               std::transform_reduce(entries_.begin(), entries_.end(), std::size_t{0}, std::plus{},
                                     std::mem_fn(&Entry::bytes)) > share;
    };
    while (isTooMuch() && dropOne()) {
    }
}

bool LiveHistory::dropOne() {
    std::optional<std::size_t> least;
    double leastLoss = INFINITY;
    for (std::size_t i = 0; i + 1 < entries_.size(); ++i) {
        const double loss = i == 0 ? 1e30
                                   : double(entries_[i + 1].number - entries_[i - 1].number) /
                                         double(entries_.back().number - entries_[i].number);
        // One that is being shown would not be freed.
        if (loss < leastLoss && entries_[i].update.use_count() <= 1)
            std::tie(least, leastLoss) = std::tie(i, loss);
    }
    if (least)
        entries_.erase(entries_.begin() + std::ptrdiff_t(*least));
    return least.has_value();
}

std::vector<std::int64_t> LiveHistory::numbers() const {
    std::vector<std::int64_t> all;
    for (const Entry& entry : entries_)
        if (!entry.update.expired())
            all.push_back(entry.number);
    return all;
}

std::shared_ptr<LiveUpdate> LiveHistory::near(std::int64_t number) const {
    const auto nearest = std::ranges::min_element(entries_, {}, [&](const Entry& entry) {
        return std::pair(entry.update.expired(), std::abs(entry.number - number));
    });
    return nearest == entries_.end() ? nullptr : nearest->update.lock();
}

std::int64_t LiveHistory::numberAt(const QDateTime& time) const {
    const auto nearest = std::ranges::min_element(
        entries_, {}, [&](const Entry& entry) { return std::abs(entry.made.msecsTo(time)); });
    return nearest == entries_.end() ? 0 : nearest->number;
}

} // namespace texelview
