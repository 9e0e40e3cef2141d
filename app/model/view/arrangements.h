#pragma once

#include "base/job_queue.h"
#include "core/panes/arrangement.h"

namespace texelview {

/// Keeps each pane's mosaic, composite and overlays up to date in the background.
class Arrangements : public Activity {
    Q_OBJECT

public:
    struct State {
        /// The last that was made, which is kept while the next is.
        Arrangement arrangement;
        bool isCurrent = true;
        /// Why there is none; or how far a slow one has come.
        QString problem;
        QString progress;
    };

    Arrangements();

    void want(const std::optional<texel::Engine>& engine, const std::vector<PaneWish>& wishes);
    /// The cells of that pane's mosaic that are in view.
    void lookAt(int pane, SheetPlan closeup);
    const State& of(int pane) const { return slots_.at(pane).state; }

signals:
    /// Not for what want() has made at once.
    void changed();
    void failed(const std::exception_ptr& failure);

private:
    struct Slot {
        std::optional<PaneWish> wish;
        std::optional<SheetPlan> closeup;
        /// Only the job's thread looks inside while that runs.
        std::shared_ptr<Arranger> arranger;
        State state;
        DisposableJob job;
    };

    void start(Slot& slot);

    std::optional<texel::Engine> engine_;
    std::array<Slot, largestGrid> slots_;
};

} // namespace texelview
