#include "model/view/arrangements.h"

#include "base/messages.h"

#include <texel/error.h>

#include <QElapsedTimer>

namespace texelview {

using namespace texel;

Arrangements::Arrangements() {
    for (Slot& slot : slots_) {
        include({&slot.job});
        connect(&slot.job, &JobQueue::failed, this, [this, &slot](const std::exception_ptr& failure) {
            slot.state = {.problem = capitalized(messageOf(failure)) + '.'};
            if (isA<DeviceError>(failure))
                emit failed(failure);
            emit changed();
        });
    }
}

void Arrangements::want(const std::optional<Engine>& engine, const std::vector<PaneWish>& wishes) {
    const bool isOtherEngine = engine != engine_;
    engine_ = engine;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        Slot& slot = slots_[i];
        const auto wish =
            engine && i < wishes.size() && !wishes[i].isPlain() ? std::optional(wishes[i]) : std::nullopt;
        if (wish == slot.wish && !isOtherEngine)
            continue;
        if (!wish || !slot.wish || isOtherEngine || wish->view != slot.wish->view) {
            slot.state = {};
            slot.closeup.reset();
            slot.arranger = wish ? std::make_shared<Arranger>(*engine) : nullptr;
        }
        slot.wish = wish;
        slot.state.isCurrent = !wish;
        wish ? start(slot) : slot.job.cancel();
    }
}

void Arrangements::lookAt(int pane, SheetPlan closeup) {
    Slot& slot = slots_.at(pane);
    const Arrangement& now = slot.state.arrangement;
    const auto isReduced = [](const Sheet& sheet) { return sheet.whole && !sheet.whole.isExact; };
    const bool hasMoreDetail =
        isReduced(now.tiles) ||
        std::ranges::any_of(now.overlays, [&](const auto& each) { return isReduced(each->sheet); });
    if (!slot.state.isCurrent || !hasMoreDetail || slot.closeup == closeup)
        return;
    slot.closeup = closeup;
    start(slot);
}

void Arrangements::start(Slot& slot) {
    if (!slot.job.isRunning() && slot.arranger->isInstant(*slot.wish)) {
        try {
            slot.state = {slot.arranger->arrange(*slot.wish, {slot.closeup})};
            return;
        } catch (const Error&) {
            // The job meets it again, and reports it.
        }
    }
    slot.job.start([this, &slot, arranger = slot.arranger, wish = *slot.wish,
                    closeup = slot.closeup](const JobContext& context) {
        QElapsedTimer clock;
        clock.start();
        const auto report = [&](int done, int count) {
            if (clock.elapsed() < 500)
                return;
            clock.start();
            context.deliver([=, this, &slot] {
                slot.state.progress = tr("Reading tile %1 of %2…").arg(done + 1).arg(count);
                emit changed();
            });
        };
        context.deliver(
            [this, &slot, arrangement = arranger->arrange(wish, {closeup, context.stop, report})] {
                slot.state = {arrangement};
                emit changed();
            });
    });
}

} // namespace texelview
