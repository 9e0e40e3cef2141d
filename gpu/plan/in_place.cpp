#include "texel/in_place.h"

#include "plan/backend.h"
#include "plan/careful_run.h"
#include "plan/plan.h"

#include <algorithm>
#include <utility>

namespace texel {

using detail::Access;

namespace {

/// The height of the bands in which the result can replace the source, if it can and that is worth it.
std::optional<int> bandHeight(const Image& source, std::span<const Step> steps, const RunOptions& options) {
    constexpr std::size_t leastBytes = 32 << 20;
    if (!source.isSoleOwner() || source.bytes() < leastBytes || options.region)
        return {};

    const detail::PassPlan plan = detail::makePlan(source.size(), source.format(), {}, steps, options);
    const std::optional<int> reach = detail::totalReach(steps);
    if (!reach)
        return {};
    // A band's margins are computed again for its neighbours, so they must be a small part of it.
    const int height = std::max(source.height() / 16, 6 * *reach);
    const bool isStoredAlike =
        plan.format.depth == source.format().depth && plan.format.channels == source.format().channels;
    if (!isStoredAlike || plan.passes.empty() || height == 0 || height > source.height() / 6)
        return {};
    const bool isPlain =
        !detail::needsCare(source.format(), plan, steps, [&] { return detail::hazardsOf(source); });
    return isPlain ? std::optional(height) : std::nullopt;
}

} // namespace

InPlaceRun::InPlaceRun(const Engine& engine, Image&& source, std::span<const Step> steps,
                       const RunOptions& options)
    : engine_(engine), steps_(steps.begin(), steps.end()), options_(options), pipeline_(engine, 0) {
    const std::optional<int> rows =
        engine.capabilities().hasOwnMemory ? std::nullopt : bandHeight(source, steps, options);
    if (!rows) {
        image_ = engine.process(std::as_const(source), steps, options);
        finished_ = image_.height();
        return;
    }
    bandHeight_ = *rows;
    const Image pixels = std::move(source).thawed();
    source_ = Access::surface(engine, Access::backend(engine).begin()->upload(pixels), pixels.format(),
                              pixels.origin());
    Access::shared(source_)->hazards = detail::Hazards{};
    image_ = pixels.withFormat(detail::makePlan(pixels.size(), pixels.format(), {}, steps, options).format);
}

int InPlaceRun::finishRows(int count) {
    while (finished_ < std::min(count, image_.height())) {
        const int top = finished_ + waiting_.height();
        Image next;
        if (top < image_.height()) {
            options_.region = {0, top, image_.width(), std::min(bandHeight_, image_.height() - top)};
            const Surface band = pipeline_.run(source_, steps_, options_).surface;
            next = Access::backend(engine_).begin()->download(*Access::data(engine_, band).plane,
                                                              Rect::of(band.size()), band.format());
        }
        if (waiting_)
            image_.paste(waiting_, {0, finished_});
        finished_ = top;
        waiting_ = std::move(next);
    }
    return finished_;
}

Image Engine::process(Image&& source, std::span<const Step> steps, const RunOptions& options) const {
    InPlaceRun run(*this, std::move(source), steps, options);
    run.finishRows(run.image().height());
    return run.image();
}

} // namespace texel
