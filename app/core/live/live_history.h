#pragma once

#include "core/live/live_update.h"

#include <texel/memory.h>

namespace texelview {

/// The earlier updates of one image, in their engine's budget. When its share is used up, the past is thinned
/// out, most where it is oldest, so that it always reaches back to the start. For one thread at a time.
class LiveHistory {
public:
    void add(const std::shared_ptr<LiveUpdate>& update);
    /// Rising.
    std::vector<std::int64_t> numbers() const;
    /// That one, or the nearest that is left; null if none is.
    std::shared_ptr<LiveUpdate> near(std::int64_t number) const;

    /// The number of the one that was made nearest to then; 0 if there is none.
    std::int64_t numberAt(const QDateTime& time) const;

private:
    struct Entry {
        std::int64_t number;
        QDateTime made;
        std::size_t bytes;
        /// Looking at it does not make it any younger in the budget.
        std::weak_ptr<LiveUpdate> update;
        texel::Kept<LiveUpdate> kept;
    };

    /// False if none can go.
    bool dropOne();

    std::vector<Entry> entries_;
};

} // namespace texelview
